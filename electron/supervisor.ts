import { EventEmitter } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { WebContents } from "electron";
import type { Api } from "../engine/api/api.ts";
import { engineStopped, settle, unwrap } from "../engine/errors.ts";
import type { EndedStudy, StudyAtWork, StudyWatcher } from "../engine/hosts/study-watch.ts";
import type { EngineState, Recovered } from "./bridge.ts";
import { EngineProcess } from "./engine-process.ts";
import { log, logFailure } from "./log.ts";
import { post } from "./page-calls.ts";
import { Recovery } from "./recovery.ts";

const CLOSE_MILLISECONDS = 10_000;

interface Events {
  work: [StudyAtWork[]];
  ended: [EndedStudy];
  abandoned: [StudyAtWork];
  recovered: [Recovered];
}

/** Keeps an engine going. llama.cpp can end it without warning, so it is started again, and its studies are resumed. */
export class Supervisor extends EventEmitter<Events> {
  readonly workspace: string;
  readonly #recovery = new Recovery();
  /** Studies that a death or a sleep interrupted, and that have not been resumed yet. */
  readonly #owed = new Map<string, StudyAtWork>();
  #abandoned: StudyAtWork[] = [];
  #atWork: StudyAtWork[] = [];
  #process: EngineProcess | undefined;
  #state: EngineState = { phase: "up" };
  #page: WebContents | undefined;
  #interrupting: Promise<unknown> | undefined;
  #hasDied = false;
  #isClosing = false;

  constructor(workspace: string) {
    super();
    this.workspace = workspace;
    this.#start();
  }

  /** What quitting would stop. */
  get unfinished(): StudyAtWork[] {
    if (this.#state.phase === "down" || this.#state.phase === "refused") return [];
    return [...this.#atWork.filter(({ id }) => !this.#owed.has(id)), ...this.#owed.values()];
  }

  get #calls() {
    if (this.#process === undefined) throw engineStopped();
    return this.#process.calls;
  }

  readonly api: Api = async (name, input) => unwrap(await this.#calls.call(name, input)) as never;

  async titlesOf(studies: string[]) {
    return this.#calls.titlesOf(studies);
  }

  connect(page: WebContents): void {
    this.#page = page;
    this.#setState(this.#state);
    this.#process?.connect(page);
  }

  /** For when the user has seen to whatever kept the engine or the workspace from opening. */
  retry(): void {
    if (this.#state.phase === "refused") void this.#open();
    if (this.#state.phase !== "down") return;
    this.#setState({ phase: "restarting" });
    this.#start();
  }

  /** A sleep would count against time budgets and fail the requests under way, so the studies sit it out. */
  suspend(): void {
    for (const study of this.#atWork) this.#owed.set(study.id, study);
    this.#interrupting = settle(() => this.#calls.interrupt());
  }

  async wake(): Promise<void> {
    await this.#interrupting;
    if (this.#state.phase === "up") await this.#resumeOwed();
  }

  /** A study that takes too long to stop goes back to its last checkpoint. */
  async close(): Promise<void> {
    this.#isClosing = true;
    await Promise.race([settle(() => this.#calls.close()), delay(CLOSE_MILLISECONDS)]);
    this.#process?.kill();
  }

  #start(): void {
    if (this.#isClosing) return;
    const watcher: StudyWatcher = {
      studiesAtWork: (studies) => this.#setAtWork(studies),
      studyEnded: (study) => {
        if (study.state !== "active") this.#owed.delete(study.id);
        this.emit("ended", study);
      },
    };
    this.#process = new EngineProcess(this.workspace, watcher, () => this.#recover());
    if (this.#page) this.#process.connect(this.#page);
    void this.#open();
  }

  /** If the engine dies meanwhile, the next one takes this up again. */
  async #open(): Promise<void> {
    const { calls } = this.#process!;
    const opened = await calls.open().catch(() => undefined);
    if (opened === undefined) return;
    if ("error" in opened) {
      logFailure("The workspace cannot be opened", opened.error);
      return this.#setState({ phase: "refused", failure: opened.error });
    }
    const outcome = await this.#resumeOwed();
    if (calls.$closed) return;
    this.#setState({ phase: "up" });
    const abandoned = this.#abandoned.splice(0).map(({ title }) => title);
    if (this.#hasDied) this.emit("recovered", { ...outcome, abandoned });
  }

  #recover(): void {
    const death = { startedAt: this.#process!.startedAt, diedAt: performance.now(), atWork: this.#atWork };
    this.#process = undefined;
    if (this.#isClosing) return;
    const { waitMilliseconds, abandoned } = this.#recovery.after(death);
    this.#hasDied = true;
    for (const study of death.atWork) this.#owed.set(study.id, study);
    for (const study of abandoned) {
      this.#owed.delete(study.id);
      this.#abandoned.push(study);
      this.emit("abandoned", study);
    }
    this.#setAtWork([]);
    if (waitMilliseconds === null) {
      log("error", "The engine keeps stopping, and is left down");
      return this.#setState({ phase: "down" });
    }
    this.#setState({ phase: "restarting" });
    setTimeout(() => this.#start(), waitMilliseconds);
  }

  async #resumeOwed(): Promise<Omit<Recovered, "abandoned">> {
    const outcome: Omit<Recovered, "abandoned"> = { resumed: [], failed: [] };
    for (const { id, title } of this.#owed.values()) {
      const settled = await settle(async () => {
        // It may have ended, or been paused, at the last moment.
        if ((await this.api("status", { study: id })).status !== "interrupted") return;
        await this.api("resumeStudy", { study: id });
        outcome.resumed.push(title);
      });
      if (this.#process === undefined) break;
      this.#owed.delete(id);
      if (!("error" in settled)) continue;
      logFailure(`Study ${id} cannot be resumed`, settled.error);
      outcome.failed.push({ title, message: settled.error.message });
    }
    return outcome;
  }

  #setAtWork(studies: StudyAtWork[]): void {
    this.#atWork = studies;
    this.emit("work", studies);
  }

  #setState(state: EngineState): void {
    this.#state = state;
    if (this.#page) post(this.#page, { type: "engine-state", state });
  }
}
