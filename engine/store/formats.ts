import type { Format } from "./database.ts";

export const WORKSPACE_FORMAT: Format = {
  name: "workspace",
  applicationId: 0x506f7057,
  shrinks: true,
  migrations: [
    `CREATE TABLE studies (
       id TEXT PRIMARY KEY,
       document TEXT NOT NULL,
       state TEXT NOT NULL,
       cause TEXT,
       created_at TEXT NOT NULL
     ) STRICT;
     CREATE TABLE runs (
       id TEXT PRIMARY KEY,
       study TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
       position INTEGER NOT NULL,
       arm TEXT NOT NULL,
       replicate INTEGER NOT NULL,
       seed INTEGER NOT NULL,
       progress TEXT,
       result TEXT
     ) STRICT;
     CREATE INDEX runs_by_study ON runs (study, position);
     CREATE TABLE interviews (
       id INTEGER PRIMARY KEY,
       run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
       agent INTEGER NOT NULL,
       time INTEGER NOT NULL,
       question TEXT NOT NULL,
       answer TEXT NOT NULL,
       prompt TEXT NOT NULL,
       model_name TEXT NOT NULL,
       model_sha256 TEXT NOT NULL,
       created_at TEXT NOT NULL
     ) STRICT;
     CREATE INDEX interviews_by_agent ON interviews (run, agent);
     CREATE TABLE inputs (
       id TEXT PRIMARY KEY,
       kind TEXT NOT NULL,
       description TEXT NOT NULL,
       content BLOB NOT NULL,
       scenery BLOB
     ) STRICT;
     CREATE TABLE answer_cache (key TEXT PRIMARY KEY, reply TEXT NOT NULL) STRICT, WITHOUT ROWID;
     CREATE TABLE models (reference TEXT PRIMARY KEY) STRICT;
     CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;`,
    `ALTER TABLE models ADD COLUMN kind TEXT NOT NULL DEFAULT 'chat';
     ALTER TABLE interviews ADD COLUMN memories TEXT NOT NULL DEFAULT '[]';
     CREATE TABLE rounds (
       id INTEGER PRIMARY KEY AUTOINCREMENT,
       study TEXT NOT NULL REFERENCES studies ON DELETE CASCADE,
       document TEXT NOT NULL,
       total INTEGER NOT NULL,
       mind TEXT NOT NULL,
       state TEXT NOT NULL,
       cause TEXT,
       created_at TEXT NOT NULL
     ) STRICT;
     CREATE TABLE round_rows (
       round INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
       kind TEXT NOT NULL,
       content TEXT NOT NULL
     ) STRICT;
     CREATE INDEX rows_by_round ON round_rows (round, kind);`,
    `CREATE TABLE drafts (id TEXT PRIMARY KEY, document TEXT NOT NULL, changed_at TEXT NOT NULL) STRICT;
     ALTER TABLE studies ADD COLUMN spent TEXT NOT NULL DEFAULT '{"seconds":0,"modelCalls":0}';`,
    // No table changes. Studies' budgets gain fields that an earlier release cannot read, so it must refuse the workspace.
    "SELECT 1",
  ],
};

export const RUN_FORMAT: Format = {
  name: "run file",
  applicationId: 0x506f7052,
  migrations: [
    `CREATE TABLE header (document TEXT NOT NULL) STRICT;
     CREATE TABLE map (content BLOB NOT NULL) STRICT;
     CREATE TABLE agents (
       agent INTEGER PRIMARY KEY,
       source_id TEXT NOT NULL,
       name TEXT NOT NULL,
       household INTEGER NOT NULL,
       occupation TEXT NOT NULL,
       attributes TEXT NOT NULL,
       contacts TEXT NOT NULL
     ) STRICT;
     CREATE TABLE events (
       sequence INTEGER PRIMARY KEY,
       time INTEGER NOT NULL,
       type TEXT NOT NULL,
       agent INTEGER NOT NULL,
       other INTEGER NOT NULL,
       data TEXT NOT NULL
     ) STRICT;
     CREATE INDEX events_by_agent ON events (agent);
     CREATE TABLE states (
       time INTEGER NOT NULL,
       variable TEXT NOT NULL,
       agent INTEGER NOT NULL,
       value REAL NOT NULL,
       PRIMARY KEY (variable, agent, time)
     ) STRICT, WITHOUT ROWID;
     CREATE TABLE metrics (
       time INTEGER NOT NULL,
       metric TEXT NOT NULL,
       value REAL NOT NULL,
       PRIMARY KEY (time, metric)
     ) STRICT, WITHOUT ROWID;
     CREATE TABLE ledger (
       sequence INTEGER PRIMARY KEY,
       agent INTEGER NOT NULL,
       time INTEGER NOT NULL,
       question TEXT NOT NULL,
       occurrence INTEGER NOT NULL,
       source TEXT NOT NULL,
       answer TEXT NOT NULL,
       valid_mass REAL,
       order_gap REAL,
       detail TEXT NOT NULL,
       UNIQUE (agent, time, question, occurrence)
     ) STRICT;
     CREATE TABLE checkpoints (time INTEGER PRIMARY KEY, state TEXT NOT NULL) STRICT;`,
    `ALTER TABLE agents ADD COLUMN character TEXT;
     CREATE TABLE by_hand (entry TEXT NOT NULL) STRICT;
     CREATE TABLE embeddings (text TEXT PRIMARY KEY, vector BLOB NOT NULL) STRICT;`,
    // Ties had no kind or strength, so they become friends in the middle of that kind's range.
    `CREATE TABLE ties (a INTEGER NOT NULL, b INTEGER NOT NULL, kind TEXT NOT NULL, strength REAL NOT NULL) STRICT;
     INSERT INTO ties SELECT agent, value, 'friend', 55 FROM agents, json_each(contacts)
       WHERE agent < value ORDER BY agent, value;
     ALTER TABLE agents DROP COLUMN contacts;
     UPDATE header SET document = json_set(document, '$.unmeasured',
       json_array('opinion.assortativity', 'opinion.bimodality', 'opinion.crossCutting'));
     CREATE TABLE journals (journal TEXT NOT NULL, time INTEGER NOT NULL, cells BLOB NOT NULL) STRICT;
     CREATE INDEX pages_by_journal ON journals (journal, time);`,
    "ALTER TABLE agents ADD COLUMN weight REAL",
    `CREATE TABLE surrogate (content TEXT NOT NULL) STRICT;
     CREATE TABLE surrogate_answers (time INTEGER PRIMARY KEY, questions TEXT NOT NULL, cells BLOB NOT NULL) STRICT;`,
  ],
};
