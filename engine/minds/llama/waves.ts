import { setImmediate } from "node:timers/promises";
import type { PromptOwner, TokenMeter } from "../language-model.ts";
import { JobQueue, type Job, type WeighJob, type WriteJob } from "./job-queue.ts";
import type { Lane } from "./lane.ts";
import type { PromptTokens } from "./prompt-tokens.ts";
import type { Assignment, Reader } from "./reader.ts";
import { Stopwatch } from "./stopwatch.ts";
import type { ThreadBudget } from "./thread-budget.ts";
import { Writer } from "./writer.ts";

interface Writing {
  job: WriteJob;
  writer: Writer;
}

/** Works through waiting requests in waves that fill the model's parallel sequences. */
export class Waves {
  readonly #readers: Reader[];
  readonly #tokens: PromptTokens;
  readonly #meter: TokenMeter;
  readonly #stopwatch: Stopwatch;
  readonly #budget: ThreadBudget;
  /** A graphics card gains from reading several prompts in one pass. A processor loses. */
  readonly #readsTogether: boolean;
  readonly #queue = new JobQueue();
  #working: Promise<void> | undefined;
  /** What each reader that writes has in its lanes. */
  readonly #writing = new Set<Map<Lane, Writing>>();

  constructor(
    readers: Reader[],
    tokens: PromptTokens,
    meter: TokenMeter,
    budget: ThreadBudget,
    readsTogether: boolean,
  ) {
    this.#readers = readers;
    this.#tokens = tokens;
    this.#meter = meter;
    this.#stopwatch = new Stopwatch(meter);
    this.#budget = budget;
    this.#readsTogether = readsTogether;
  }

  add(job: Job): void {
    this.#queue.add(job);
    this.#working ??= this.#work();
  }

  async idle(): Promise<void> {
    await this.#working;
  }

  async #work(): Promise<void> {
    do {
      // Lets the rest of a batch arrive.
      await setImmediate();
      if (this.#queue.next!.kind === "write") {
        await this.#writeAll();
      } else {
        await this.#weighAll();
      }
    } while (this.#queue.next !== undefined);
    this.#budget.lift();
    this.#working = undefined;
  }

  /** A reader that holds more than its share of the waiting agents lets the rest go. */
  async #shareOut(kind: Job["kind"]): Promise<void> {
    const owners = this.#queue.owners(kind);
    const share = Math.ceil(owners.length / this.#readers.length);
    for (const reader of this.#readers) {
      const surplus = owners.filter((owner) => reader.holds(owner)).slice(share);
      // A prefix that cannot be saved stays where it is.
      await Promise.allSettled(surplus.map((owner) => reader.release(owner)));
    }
  }

  /** Goes on until a reader runs out of work, after which what is left must be shared out anew. */
  async #weighAll(): Promise<void> {
    await this.#shareOut("weigh");
    let areAllBusy = true;
    const keepBusy = async (reader: Reader) => {
      do {
        const width = this.#readsTogether ? reader.lanes.length : 1;
        const wave = reader.assign(this.#take<WeighJob>("weigh", width, reader, this.#readers));
        if (wave.length === 0) break;
        await this.#read(wave, (lane, job) => this.#weigh(lane, job));
        await setImmediate();
      } while (areAllBusy && this.#queue.next?.kind === "weigh");
      areAllBusy = false;
    };
    await Promise.all(this.#readers.map(keepBusy));
  }

  /** First come the agents that the reader holds, before they are pushed out, and then those that none of its team holds. */
  #take<Kind extends Job>(kind: Kind["kind"], width: number, reader: Reader, team: Reader[]): Kind[][] {
    const isHeld = (owner?: PromptOwner) => reader.holds(owner);
    const isUnheld = (owner?: PromptOwner) => !team.some((any) => any.holds(owner));
    if (this.#queue.next?.onText !== undefined)
      return this.#queue.take<Kind>(kind, Math.min(1, width), (owner) => isHeld(owner) || isUnheld(owner));
    const held = this.#queue.take<Kind>(kind, width, isHeld);
    return [...held, ...this.#queue.take<Kind>(kind, width - held.length, isUnheld)];
  }

  /** A job that fails here is rejected alone, and the wave goes on. */
  async #read<Kind extends Job>(wave: Assignment<Kind>[], read: (lane: Lane, job: Kind) => Promise<void>) {
    const readLane = async ({ lane, jobs }: Assignment<Kind>) => {
      for (const job of jobs) {
        try {
          job.signal?.throwIfAborted();
          this.#budget.fitTo(this.#stopwatch.running);
          await read(lane, job);
        } catch (error) {
          job.reply.reject(error);
        }
      }
    };
    await this.#stopwatch.time("readMilliseconds", async () => {
      if (this.#readsTogether) await Promise.all(wave.map(readLane));
      else for (const assignment of wave) await readLane(assignment);
    });
    this.#budget.fitTo(this.#stopwatch.running);
  }

  async #weigh(lane: Lane, { request, reply }: WeighJob): Promise<void> {
    await lane.handTo(request.owner);
    const { tokens, paths } = this.#tokens.forWeighing(request.prompt, request.labels);
    reply.resolve({ probabilities: await lane.weigh(tokens, paths) });
  }

  /** A step of writing is a pass over the weights however few share it, so one reader writes alone if it has the lanes. */
  async #writeAll(): Promise<void> {
    const first = this.#readers[0]!;
    const waiting = this.#queue.count("write");
    const isWatched = this.#queue.next!.onText !== undefined;
    if (isWatched || waiting <= first.lanes.length)
      return this.#keepWriting(first, [first], first.lanes.length);
    await this.#shareOut("write");
    const share = Math.ceil(waiting / this.#readers.length);
    await Promise.all(this.#readers.map((reader) => this.#keepWriting(reader, this.#readers, share)));
  }

  /** Keeps a reader's lanes writing for as long as requests wait: a lane that finishes takes the next. */
  async #keepWriting(reader: Reader, team: Reader[], mostAtOnce: number): Promise<void> {
    const writing = new Map<Lane, Writing>();
    this.#writing.add(writing);
    const step = async (lane: Lane) => (await this.#writeToken(writing.get(lane)!)) || writing.delete(lane);
    do {
      await this.#admit(reader, team, writing, mostAtOnce - writing.size);
      await this.#stopwatch.time("writeMilliseconds", async () => {
        await this.#closeGaps(reader, writing);
        // In lane order, since llama.cpp only batches sequences whose numbers follow one another.
        const busy = reader.lanes.filter((lane) => writing.has(lane));
        this.#budget.fitTo(this.#stopwatch.running);
        this.#meter.writtenTokens += busy.length;
        await Promise.all(busy.map(step));
      });
    } while (writing.size > 0);
    this.#writing.delete(writing);
  }

  /** Reading another prompt would stall a reply that somebody is watching, so none is admitted meanwhile. */
  async #admit(reader: Reader, team: Reader[], writing: Map<Lane, Writing>, room: number): Promise<void> {
    const underWay = [...this.#writing].flatMap((lanes) => [...lanes.values()]);
    if (underWay.some(({ job }) => job.onText !== undefined)) return;
    const free = reader.lanes.filter((lane) => !writing.has(lane));
    const jobs = this.#take<WriteJob>("write", Math.min(room, free.length), reader, team);
    const idle = this.#readers.filter((other) => !team.includes(other));
    await this.#read(reader.assign(jobs, free), async (lane, job) => {
      for (const other of idle) await other.release(job.request.owner);
      await lane.handTo(job.request.owner);
      const prompt = this.#tokens.forWriting(job.request.prompt);
      const writer = await Writer.create(lane.sequence.model, job.request, prompt);
      await lane.prepareToWrite(writer);
      writing.set(lane, { job, writer });
    });
  }

  /** A gap between busy lanes splits every step into two passes over the weights, so the last lane moves into it. */
  async #closeGaps({ lanes }: Reader, writing: Map<Lane, Writing>): Promise<void> {
    for (;;) {
      const first = lanes.findIndex((lane) => writing.has(lane));
      const last = lanes.findLastIndex((lane) => writing.has(lane));
      const gap = lanes.slice(first, last).find((lane) => !writing.has(lane));
      const from = lanes[last];
      if (gap === undefined || !from?.canMove) return;

      const { job, writer } = writing.get(from)!;
      writing.delete(from);
      try {
        await writer.close();
        await from.handTo(undefined);
        await gap.handTo(job.request.owner);
        await gap.prepareToWrite(writer);
        writing.set(gap, { job, writer });
      } catch (error) {
        job.reply.reject(error);
      }
    }
  }

  /** Returns whether there is more to write. */
  async #writeToken({ job, writer }: Writing): Promise<boolean> {
    try {
      job.signal?.throwIfAborted();
      const reply = await writer.step();
      job.onText?.(reply?.text ?? writer.text);
      if (reply === undefined) return true;
      job.reply.resolve(reply);
    } catch (error) {
      job.reply.reject(error);
    }
    await writer.close();
    return false;
  }
}
