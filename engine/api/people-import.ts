import { randomUUID } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, toFailure, type Failure } from "../errors.ts";
import type { InputFile } from "../inputs/files.ts";
import { importNetwork } from "../inputs/network/import.ts";
import {
  completed,
  MAPPING_VERSION,
  readMapping,
  type GivenMapping,
  type Mapping,
} from "../inputs/people/mapping.ts";
import type { OpenTable, TableSource } from "../inputs/people/open-table.ts";
import type { TableFile } from "../inputs/people/sheet.ts";
import { idFor, type Workspace } from "../store/workspace.ts";
import { RunThread } from "../study/queue/run-thread.ts";
import { count } from "../wording.ts";

export const AS_PROPOSED: GivenMapping = { version: MAPPING_VERSION, columns: [] };

type State =
  | { status: "idle" }
  | { status: "working"; share: number | null }
  | { status: "failed"; failure: Failure }
  /** `table` differs for each table that is opened. */
  | { status: "ready"; table: string };

/** Reads a table of people in a worker thread, which holds it until it is kept or discarded. */
export class PeopleImport {
  state: State = { status: "idle" };
  readonly #workspace: Workspace;
  readonly #onRead: (file: InputFile) => void;
  #thread: RunThread | undefined;
  #overview: ReturnType<OpenTable["overview"]> | undefined;
  /** Kept while its table is open, so that another of its sheets can be read. */
  #workbook: InputFile | undefined;

  /** `onRead` is called with a file that is no longer needed. */
  constructor(workspace: Workspace, onRead: (file: InputFile) => void) {
    this.#workspace = workspace;
    this.#onRead = onRead;
  }

  /** Returns at once, and drops any table that was open. `state` tells how it goes. */
  start(source: TableSource): void {
    if ("content" in source && source.description.packed === undefined)
      throw new InputError("bad-call", `${source.description.title} has no mapping. Import its file again.`);
    void this.discard();
    const thread = (this.#thread = new RunThread());
    const report = (state: State) => {
      if (this.#thread === thread) this.state = state;
    };
    report({ status: "working", share: null });
    const file = "path" in source ? source : undefined;
    thread
      .openTable(source, ({ share }) => report({ status: "working", share }))
      .then(
        (overview) => {
          if (this.#thread === thread) this.#overview = overview;
          if (this.#thread === thread && overview.workbook) this.#workbook = file;
          else if (file) this.#onRead(file);
          report({ status: "ready", table: randomUUID() });
        },
        (error: unknown) => {
          if (file) this.#onRead(file);
          report({ status: "failed", failure: toFailure(error) });
          return thread[Symbol.asyncDispose]();
        },
      );
  }

  /** As `start`, with another sheet of the workbook that is open. */
  chooseSheet(sheet: string): void {
    const workbook = this.#workbook;
    if (workbook === undefined) throw new InputError("bad-call", "No workbook is open.");
    this.#workbook = undefined;
    this.start({ ...workbook, sheet });
  }

  /** `null` unless a table is open. */
  overview() {
    return this.#overview ?? null;
  }

  #holder(): RunThread {
    if (this.state.status !== "ready") throw new InputError("nothing-to-keep", "No table of people is open.");
    return this.#thread!;
  }

  /** A saved mapping, completed from the proposal for the table that is open. */
  readMapping(file: InputFile): Mapping {
    try {
      this.#holder();
      return completed(this.#overview!.mapping, readMapping(file));
    } finally {
      this.#onRead(file);
    }
  }

  review(mapping: GivenMapping, column?: string) {
    return this.#holder().reviewTable(mapping, column);
  }

  async keep(mapping: GivenMapping, title: string) {
    const built = await this.#holder().buildPopulation(mapping, title);
    // The thread's memory is given back before the database takes its share.
    await this.discard();
    return this.#store(built);
  }

  async discard(): Promise<void> {
    const thread = this.#thread;
    if (this.#workbook) this.#onRead(this.#workbook);
    this.#workbook = undefined;
    [this.#thread, this.#overview, this.state] = [undefined, undefined, { status: "idle" }];
    thread?.cancelImport();
    await thread?.[Symbol.asyncDispose]();
  }

  async propose(file: TableFile) {
    await using thread = new RunThread();
    const { mapping, notes } = await thread.openTable(file, () => undefined);
    return { mapping, notes };
  }

  async #build(file: TableFile, title: string, mapping: GivenMapping) {
    await using thread = new RunThread();
    const { notes } = await thread.openTable(file, () => undefined);
    const built = await thread.buildPopulation(mapping, title);
    return { ...built, warnings: [...notes, ...built.warnings] };
  }

  /** All in one step, apart from any table that is open. */
  async add(file: TableFile, title: string, mapping = AS_PROPOSED) {
    return this.#store(await this.#build(file, title, mapping));
  }

  #networkOf(friendships: string, title: string) {
    const file = { path: join(this.#workspace.scratchFolder(), randomUUID()), name: "friends.csv" };
    try {
      writeFileSync(file.path, friendships);
      const { description, content } = importNetwork({ title, file });
      return { description: { id: idFor(title, "network"), ...description }, content };
    } finally {
      rmSync(file.path, { force: true });
    }
  }

  #store({ description, content, counts, warnings, friendships }: ReturnType<OpenTable["build"]>) {
    const id = idFor(description.title, "people");
    const network =
      friendships === undefined ? undefined : this.#networkOf(friendships, `${description.title}: friends`);
    this.#workspace.inputs.add("population", { description: { ...description, id }, content });
    if (network === undefined) return { id, counts, warnings, network: undefined };
    this.#workspace.inputs.add("network", network);
    const {
      id: networkId,
      title,
      counts: { edges },
    } = network.description;
    const note = `The friends became the network “${title}” (${networkId}), with ${count(edges)} ties.`;
    return { id, counts, warnings: [note, ...warnings], network: networkId };
  }
}
