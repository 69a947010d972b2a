import { parse, stringify } from "devalue";
import { InputError } from "../errors.ts";
import type { CityDescription } from "../inputs/city/city.ts";
import type { PopulationDescription } from "../inputs/population.ts";
import { HOUR, hoursToSeconds } from "../kernel/calendar.ts";
import type { HistoryRows } from "../kernel/history.ts";
import { Network, type Tie } from "../kernel/network.ts";
import { People, type Attribute, type Person } from "../kernel/people.ts";
import type { Checkpoint, Past } from "../kernel/simulation.ts";
import type { TimelineEntry } from "../kernel/timeline.ts";
import type { VectorStore } from "../minds/embeddings.ts";
import type { LoadedEmbedder, ModelIdentity } from "../minds/language-model.ts";
import type { Ledger, Recorded } from "../minds/ledger.ts";
import type { AnswerPage } from "../minds/mixture/pages.ts";
import type { PlannedRun } from "../study/design/arms.ts";
import { studySchema, type Study } from "../study/design/schema.ts";
import { commitDurably, insertAll, openDatabase, type Connection } from "./database.ts";
import { RUN_FORMAT } from "./formats.ts";
import { HistoryView } from "./history-view.ts";
import { SurrogateRecords } from "./surrogate-records.ts";

const CACHE_KILOBYTES = 64_000;

/** With the agents and the ledger, all that is needed to run it again. */
export interface RunHeader extends PlannedRun {
  /** The study with this arm's overrides applied. */
  study: Study;
  engineVersion: string;
  population: PopulationDescription;
  city: CityDescription | null;
  inputHashes: Record<string, string>;
  model: ModelIdentity | null;
  embedder: LoadedEmbedder["identity"] | null;
  /** For a mixture, the hash of the frozen surrogate. */
  surrogate?: string;
  /** Metrics that are newer than the run. They stay out of it, so that it still replays to its digest. */
  unmeasured?: string[];
  /** Only a branch has one. Its file holds the shared past too, so it replays without the parent. */
  parent?: Parent;
  /** It came in a bundle without microdata, and holds the run's metrics and nothing about any one agent. */
  isWithheld?: boolean;
}

/** The run from which a branch parts, and how the past that they share was decided. */
export interface Parent {
  run: string;
  /** The last shared moment, and the digest up to it. */
  time: number;
  digest: string;
  /** In order. There are several where the parent is a branch itself. */
  eras: { until: number; salt: number; byModel: boolean; isMixed?: boolean }[];
}

/** `request` marks one that an outside program sent, with that program's id for it. */
export type HandEntry = TimelineEntry & { request?: string };

export interface Cast {
  people: People;
  /** As it is at the start. */
  network: Network;
  packedMap: Uint8Array | undefined;
}

interface AgentRow extends Omit<Person, "attributes" | "character" | "weight"> {
  weight: number | null;
  character: string | null;
  attributes: string;
}

/** One run's SQLite file. History is committed together with a checkpoint, so it is only ever added to. */
export class RunFile {
  readonly view: HistoryView;
  readonly surrogates: SurrogateRecords;
  readonly #database: Connection;

  constructor(path: string, options: { mustExist: boolean }) {
    this.#database = openDatabase(path, RUN_FORMAT, { fileMustExist: options.mustExist });
    // A commit touches pages all over the indexes by agent.
    this.#database.pragma(`cache_size = -${CACHE_KILOBYTES}`);
    this.view = new HistoryView(this.#database);
    this.surrogates = new SurrogateRecords(this.#database);
  }

  /** Nothing, if the run has not begun. */
  header(): RunHeader | undefined {
    const json = this.#database.prepare<[], string>("SELECT document FROM header").pluck().get();
    if (json === undefined) return undefined;
    const header = JSON.parse(json) as RunHeader;
    // Settings that the study was stored without take their defaults.
    return { ...header, study: studySchema.parse(header.study) };
  }

  begin(header: RunHeader, { people, network, packedMap }: Cast, surrogate?: string): void {
    const addAgent = this.#database.prepare("INSERT INTO agents VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    this.#database.transaction(() => {
      this.#database.prepare("INSERT INTO header VALUES (?)").run(JSON.stringify(header));
      if (surrogate) this.surrogates.keep(surrogate);
      if (packedMap) this.#database.prepare("INSERT INTO map VALUES (?)").run(packedMap);
      for (const [
        agent,
        { sourceId, name, household, occupation, attributes, character, weight = null },
      ] of people.members.entries()) {
        addAgent.run(
          agent,
          sourceId,
          name,
          household,
          occupation,
          JSON.stringify(attributes),
          character ? JSON.stringify(character) : null,
          weight,
        );
      }
      const ties = Array.from(network.ties, ({ a, b, kind, strength }) => [a, b, kind, strength]);
      insertAll(this.#database, "INSERT INTO ties", ties);
    })();
  }

  /** Begins a branch with the answers, embeddings and interventions by hand of the past that it shares. */
  beginBranch(header: RunHeader & { parent: Parent }, cast: Cast, parent: RunFile, surrogate?: string): void {
    const { time } = header.parent;
    const copy = (table: string, condition: string, ...values: number[]) => {
      const select = parent.#database.prepare<number[], unknown[]>(
        `SELECT * FROM ${table} WHERE ${condition}`,
      );
      const marks = select.columns().map(() => "?");
      const insert = this.#database.prepare(`INSERT INTO ${table} VALUES (${marks.join(", ")})`);
      for (const row of select.raw().iterate(...values)) insert.run(row);
    };
    this.#database.transaction(() => {
      this.begin(header, cast, surrogate);
      copy("ledger", "time <= ?", time);
      copy("surrogate_answers", "time <= ?", time);
      copy("by_hand", `round((entry ->> 'atHour') * ${HOUR}) <= ?`, time);
      copy("embeddings", "true");
    })();
  }

  get isWithheld(): boolean {
    return this.#database.prepare("SELECT 1 FROM header WHERE document ->> 'isWithheld'").get() !== undefined;
  }

  requireAgents(): void {
    if (!this.isWithheld) return;
    throw new InputError(
      "microdata-withheld",
      "This needs single agents, and the study came in a bundle that leaves them out.",
    );
  }

  cast({ population }: RunHeader): Cast {
    this.requireAgents();
    const sql =
      "SELECT source_id AS sourceId, name, household, occupation, attributes, character, weight FROM agents ORDER BY agent";
    const rows = this.#database.prepare<[], AgentRow>(sql).all();
    const members = rows.map(({ sourceId, name, household, occupation, attributes, character, weight }) => ({
      sourceId,
      name,
      household,
      occupation,
      attributes: JSON.parse(attributes) as Attribute[],
      ...(weight !== null && { weight }),
      ...(character !== null && { character: JSON.parse(character) as Person["character"] }),
    }));
    const ties = this.#database
      .prepare<[], [number, number, Tie["kind"], number]>("SELECT * FROM ties ORDER BY rowid")
      .raw()
      .all();
    return {
      people: new People(population.columns, members),
      network: new Network(
        rows.length,
        ties.map(([a, b, kind, strength]) => ({ a, b, kind, strength })),
      ),
      packedMap: this.packedMap(),
    };
  }

  hasWeights(): boolean {
    return this.#database.prepare("SELECT 1 FROM agents WHERE weight IS NOT NULL").get() !== undefined;
  }

  packedMap(): Uint8Array | undefined {
    return this.#database.prepare<[], Uint8Array>("SELECT content FROM map").pluck().get();
  }

  /** What a run resumes from. Nothing, before its first checkpoint. */
  past(): Past | undefined {
    const sql = "SELECT state FROM checkpoints ORDER BY time DESC LIMIT 1";
    const state = this.#database.prepare<[], string>(sql).pluck().get();
    return state === undefined
      ? undefined
      : {
          checkpoint: parse(state) as Checkpoint,
          events: this.view.allEvents(),
          states: this.view.latestStates(),
        };
  }

  /** The first second in which nothing has been decided yet. A model's answers may be ahead of the checkpoint. */
  firstOpenTime(): number {
    const answered = this.#database.prepare<[], number | null>("SELECT max(time) FROM ledger").pluck().get();
    return Math.max(this.view.latestTime() ?? 0, answered ?? 0) + 1;
  }

  /** The interventions that the user made during pauses, and those from outside. */
  byHand(): HandEntry[] {
    const entries = this.#database
      .prepare<[], string>("SELECT entry FROM by_hand ORDER BY rowid")
      .pluck()
      .all();
    return entries.map((entry) => JSON.parse(entry) as HandEntry);
  }

  /** How many of those are its own. What was done in a shared past is the same in every future, and spoils no comparison. */
  ownByHand(): number {
    const shared = this.header()!.parent?.time ?? -1;
    return this.byHand().filter(({ atHour }) => hoursToSeconds(atHour) > shared).length;
  }

  addByHand(entry: HandEntry): void {
    commitDurably(this.#database, () =>
      this.#database.prepare("INSERT INTO by_hand VALUES (?)").run(JSON.stringify(entry)),
    );
  }

  vectors(): VectorStore {
    const find = this.#database
      .prepare<[string], Buffer>("SELECT vector FROM embeddings WHERE text = ?")
      .pluck();
    const add = this.#database.prepare("INSERT INTO embeddings VALUES (?, ?)");
    return {
      find(text) {
        const bytes = find.get(text);
        return bytes && new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
      },
      add: (text, vector) => void add.run(text, Buffer.from(vector.buffer)),
    };
  }

  /** Adds the history since the last checkpoint, and replaces that checkpoint. */
  commit(instants: HistoryRows[], checkpoint: Checkpoint, answers: AnswerPage[] = []): void {
    const database = this.#database;
    // In the order of the table's key, each of its pages is visited once.
    const byVariable = Map.groupBy(
      instants.flatMap(({ states }) => states),
      ([, variable]) => variable,
    );
    const states = [...byVariable.values()].flatMap((rows) => rows.sort((a, b) => a[2] - b[2]));
    commitDurably(database, () => {
      insertAll(
        database,
        "INSERT INTO events (time, type, agent, other, data)",
        instants.flatMap(({ events }) => events),
      );
      // A value that changes twice in one instant keeps its last state.
      insertAll(database, "REPLACE INTO states", states);
      insertAll(
        database,
        "REPLACE INTO metrics",
        instants.flatMap(({ metrics }) => metrics),
      );
      const addPage = database.prepare("INSERT INTO journals VALUES (?, ?, ?)");
      for (const [time, journal, cells] of instants.flatMap(({ pages }) => pages))
        addPage.run(journal, time, Buffer.from(cells.buffer));
      this.surrogates.add(answers);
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

  /** The whole file, with what its log has not yet written into it. */
  bytes(): Uint8Array {
    return this.#database.serialize();
  }

  close(): void {
    this.#database.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

export function isWithheld(path: string): boolean {
  using file = new RunFile(path, { mustExist: true });
  return file.isWithheld;
}
