import { parse, stringify } from "devalue";
import type { PopulationDescription } from "../inputs/population.ts";
import type { HistoryRows } from "../kernel/history.ts";
import { People, type Attribute, type Ties } from "../kernel/people.ts";
import type { Checkpoint, Past } from "../kernel/simulation.ts";
import type { ModelIdentity } from "../minds/language-model.ts";
import type { Ledger, Recorded } from "../minds/ledger.ts";
import type { PlannedRun } from "../study/arms.ts";
import type { Study } from "../study/schema.ts";
import { commitDurably, openDatabase, type Connection } from "./database.ts";
import { RUN_FORMAT } from "./formats.ts";
import { HistoryView } from "./history-view.ts";

/** With the agents and the ledger, all that is needed to run it again. */
export interface RunHeader extends PlannedRun {
  /** The study with this arm's overrides applied. */
  study: Study;
  engineVersion: string;
  population: PopulationDescription;
  inputHashes: Record<string, string>;
  model: ModelIdentity | null;
}

export interface Cast {
  people: People;
  ties: Ties;
}

interface AgentRow {
  sourceId: string;
  name: string;
  attributes: string;
  contacts: string;
}

/** One run's SQLite file. History is committed together with a checkpoint, so it is only ever added to. */
export class RunFile {
  readonly view: HistoryView;
  readonly #database: Connection;

  constructor(path: string, options: { mustExist: boolean }) {
    this.#database = openDatabase(path, RUN_FORMAT, { fileMustExist: options.mustExist });
    this.view = new HistoryView(this.#database);
  }

  /** Nothing, if the run has not begun. */
  header(): RunHeader | undefined {
    const json = this.#database.prepare<[], string>("SELECT document FROM header").pluck().get();
    return json === undefined ? undefined : (JSON.parse(json) as RunHeader);
  }

  begin(header: RunHeader, { people, ties }: Cast): void {
    const addAgent = this.#database.prepare("INSERT INTO agents VALUES (?, ?, ?, ?, ?)");
    this.#database.transaction(() => {
      this.#database.prepare("INSERT INTO header VALUES (?)").run(JSON.stringify(header));
      for (const [agent, { sourceId, name, attributes }] of people.members.entries()) {
        addAgent.run(agent, sourceId, name, JSON.stringify(attributes), JSON.stringify(ties[agent]));
      }
    })();
  }

  cast({ population }: RunHeader): Cast {
    const sql = "SELECT source_id AS sourceId, name, attributes, contacts FROM agents ORDER BY agent";
    const rows = this.#database.prepare<[], AgentRow>(sql).all();
    const members = rows.map(({ sourceId, name, attributes }) => ({
      sourceId,
      name,
      attributes: JSON.parse(attributes) as Attribute[],
    }));
    return {
      people: new People(population.columns, members),
      ties: rows.map(({ contacts }) => JSON.parse(contacts) as number[]),
    };
  }

  /** What a run resumes from. Nothing, before its first checkpoint. */
  past(): Past | undefined {
    const sql = "SELECT state FROM checkpoints ORDER BY time DESC LIMIT 1";
    const state = this.#database.prepare<[], string>(sql).pluck().get();
    return state === undefined
      ? undefined
      : { checkpoint: parse(state) as Checkpoint, events: this.view.allEvents() };
  }

  /** Adds the history since the last checkpoint, and replaces that checkpoint. */
  commit(instants: HistoryRows[], checkpoint: Checkpoint): void {
    const database = this.#database;
    const addEvent = database.prepare("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)");
    // A value that changes twice in one instant keeps its last state.
    const addState = database.prepare("REPLACE INTO states VALUES (?, ?, ?, ?)");
    const addMetric = database.prepare("REPLACE INTO metrics VALUES (?, ?, ?)");
    commitDurably(database, () => {
      for (const { events, states, metrics } of instants) {
        for (const row of events) addEvent.run(row);
        for (const row of states) addState.run(row);
        for (const row of metrics) addMetric.run(row);
      }
      database.exec("DELETE FROM checkpoints");
      database.prepare("INSERT INTO checkpoints VALUES (?, ?)").run(checkpoint.time, stringify(checkpoint));
    });
  }

  ledger(): Ledger {
    const find = this.#database.prepare<object, { answer: string; source: Recorded["source"] }>(
      `SELECT answer, source FROM ledger
       WHERE agent = @agent AND time = @time AND question = @question AND occurrence = @occurrence`,
    );
    const add = this.#database.prepare("INSERT INTO ledger VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    return {
      find(key) {
        const row = find.get(key);
        return row && { source: row.source, answer: JSON.parse(row.answer) as Recorded["answer"] };
      },
      add({ agent, time, question, occurrence, source, answer, validMass, orderGap, ...detail }) {
        add.run(
          agent,
          time,
          question,
          occurrence,
          source,
          JSON.stringify(answer),
          validMass,
          orderGap,
          JSON.stringify(detail),
        );
      },
    };
  }

  close(): void {
    this.#database.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
