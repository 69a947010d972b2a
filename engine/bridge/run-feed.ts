import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { RunTail } from "../store/run-tail.ts";
import type { StoredRun, Workspace } from "../store/workspace.ts";
import type { LiveRuns } from "../study/queue/live-runs.ts";
import type { Link } from "./link.ts";
import type { BridgeSettings, StreamName } from "./settings.ts";
import { START, STREAMS, type Cursor } from "./streams.ts";
import { payloadOf } from "./topics.ts";

/** A character takes up to three bytes, and hosted brokers stop at about 128 kB. */
const BATCH_CHARACTERS = 32_000;
const BATCHES_IN_FLIGHT = 8;

/** Of items, except for the replies. */
export interface Counts {
  /** The broker has acknowledged them. */
  published: number;
  /** The broker refused them, or had not acknowledged them when their finished run was given up. */
  dropped: number;
  /** They were left when the bridge last stopped, and go out when their run next goes on with the bridge. */
  deferred: number;
  droppedReplies: number;
}

export interface Outlet {
  workspace: Workspace;
  live: LiveRuns;
  settings: BridgeSettings;
  link: Link;
  counts: Counts;
}

type Cursors = Partial<Record<StreamName, Cursor>>;

function* batchesOf(items: string[]): Generator<string[]> {
  let [batch, characters] = [[] as string[], 0];
  for (const item of items) {
    if (batch.length > 0 && characters + item.length > BATCH_CHARACTERS) {
      yield batch;
      [batch, characters] = [[], 0];
    }
    batch.push(item);
    characters += item.length;
  }
  if (batch.length > 0) yield batch;
}

/** Publishes one run, from as far as this broker has acknowledged it. */
export class RunFeed {
  readonly #id: string;
  readonly #outlet: Outlet;
  readonly #key: string;
  readonly #destination: string;
  readonly #cursors: Cursors;
  #lastStatus: object | undefined;

  constructor(id: string, outlet: Outlet) {
    this.#id = id;
    this.#outlet = outlet;
    this.#key = `bridge.sent.${id}`;
    this.#destination = `${outlet.settings.address} ${outlet.settings.prefix}`;
    const saved = outlet.workspace.settings.get(this.#key) as { to: string; cursors: Cursors } | undefined;
    this.#cursors = saved?.to === this.#destination ? saved.cursors : {};
  }

  /** Sends the next stretch of each stream. Returns whether there may be more. */
  async sendSome(): Promise<boolean> {
    const { workspace, live, settings } = this.#outlet;
    // Read first: once a run is seen to have stopped, its file is complete.
    const [run, isRunning] = [workspace.run(this.#id), live.get(this.#id) !== undefined];
    if (run.progress === null && run.result === null) return false;
    const { time, stretches } = this.#read(settings.streams);
    for (const { name, items, place } of stretches) {
      if (!(await this.#send(run, name, items))) return true;
      this.#cursors[name] = { place, seq: this.#cursorOf(name).seq + items.length };
    }
    const isCaughtUp = stretches.length === 0;
    const status = isRunning || !isCaughtUp ? "running" : run.result ? "done" : "paused";
    if (!(await this.#sendStatus(run, status, time))) return true;

    if (status === "done") workspace.settings.remove(this.#key);
    else if (!isCaughtUp)
      workspace.settings.set(this.#key, { to: this.#destination, cursors: this.#cursors });
    return !isCaughtUp;
  }

  /** Counts what has not gone out. */
  giveUp(): void {
    const { workspace, settings, counts } = this.#outlet;
    const { progress, result } = workspace.run(this.#id);
    if (progress === null && result === null) return;
    using tail = new RunTail(workspace.runPath(this.#id));
    for (const name of settings.streams)
      counts[result ? "dropped" : "deferred"] += STREAMS[name].countAfter(tail, this.#cursorOf(name));
    if (result) workspace.settings.remove(this.#key);
    else workspace.settings.set(this.#key, { to: this.#destination, cursors: this.#cursors });
  }

  #cursorOf(name: StreamName): Cursor {
    return this.#cursors[name] ?? START;
  }

  /** The file is closed again before any wait for the broker. */
  #read(names: StreamName[]) {
    using tail = new RunTail(this.#outlet.workspace.runPath(this.#id));
    const stretches = names.flatMap((name) => {
      const stretch = STREAMS[name].read(tail, this.#cursorOf(name));
      return stretch ? [{ name, ...stretch }] : [];
    });
    return { time: tail.view.latestTime(), stretches };
  }

  /** False if the link closed first. The stretch then counts as unsent, though some of it may have arrived. */
  async #send({ id: run, study }: StoredRun, name: StreamName, items: string[]): Promise<boolean> {
    const { link, counts } = this.#outlet;
    const opening = payloadOf({ study, run }).slice(0, -1);
    const sent = await pLimit(BATCHES_IN_FLIGHT).map(batchesOf(items), async (batch) => ({
      size: batch.length,
      delivery: await link.publish(link.topics.ofRun(run, name), `${opening},"items":[${batch.join()}]}`),
    }));
    if (sent.some(({ delivery }) => delivery === "closed")) return false;
    for (const { size, delivery } of sent) counts[delivery === "taken" ? "published" : "dropped"] += size;
    return true;
  }

  async #sendStatus(stored: StoredRun, status: string, time: number | null): Promise<boolean> {
    const { id: run, study, arm, replicate, seed } = stored;
    const { link, settings } = this.#outlet;
    const result = status === "done" ? stored.result : null;
    const fields = {
      study,
      run,
      arm,
      replicate,
      seed,
      status,
      time,
      lastSeq: Object.fromEntries(settings.streams.map((name) => [name, this.#cursorOf(name).seq])),
      digest: result?.digest ?? null,
      outcomes: result?.outcomes ?? null,
      byHand: result?.byHand ?? null,
    };
    if (isDeepStrictEqual(fields, this.#lastStatus)) return true;
    this.#lastStatus = fields;
    return (await link.publish(link.topics.ofRun(run, "status"), payloadOf(fields), true)) !== "closed";
  }
}
