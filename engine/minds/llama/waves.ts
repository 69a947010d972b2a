import { setImmediate } from "node:timers/promises";
import type { PromptOwner, TokenMeter } from "../language-model.ts";
import { JobQueue, type Job, type WeighJob, type WriteJob } from "./job-queue.ts";
import type { Lane } from "./lane.ts";
import type { PromptTokens } from "./prompt-tokens.ts";
import type { Assignment, Reader } from "./reader.ts";
import type { ThreadBudget } from "./thread-budget.ts";
import { Writer } from "./writer.ts";

interface Writing {
  job: WriteJob;
  writer: Writer;
}

/** Works through waiting requests in waves that fill the model's parallel sequences. */
export class Waves {
  readonly #readers: Reader[];
  /** Only the first reader writes, since a step of writing costs a pass over the weights however few share it. */
  readonly #first: Reader;
  readonly #tokens: PromptTokens;
  readonly #meter: TokenMeter;
  readonly #budget: ThreadBudget;
  /** A graphics card gains from reading several prompts in one pass. A processor loses. */
  readonly #readsTogether: boolean;
  readonly #queue = new JobQueue();
  #working: Promise<void> | undefined;
  /** Up to when reading has been metered, so that readers side by side do not count the same time twice. */
  #meteredUntil = 0;
  #busyReaders = 0;

  constructor(
    readers: Reader[],
    tokens: PromptTokens,
    meter: TokenMeter,
    budget: ThreadBudget,
    readsTogether: boolean,
  ) {
    this.#readers = readers;
    this.#first = readers[0]!;
    this.#tokens = tokens;
    this.#meter = meter;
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
  async #shareOut(): Promise<void> {
    const owners = this.#queue.ownersToWeigh();
    const share = Math.ceil(owners.length / this.#readers.length);
    for (const reader of this.#readers) {
      const surplus = owners.filter((owner) => reader.holds(owner)).slice(share);
      // A prefix that cannot be saved stays where it is.
      await Promise.allSettled(surplus.map((owner) => reader.release(owner)));
    }
  }

  /** Goes on until a reader runs out of work, after which what is left must be shared out anew. */
  async #weighAll(): Promise<void> {
    await this.#shareOut();
    let areAllBusy = true;
    const keepBusy = async (reader: Reader) => {
      do {
        const wave = this.#nextWeighing(reader);
        if (wave.length === 0) break;
        await this.#read(wave, (lane, job) => this.#weigh(lane, job));
        await setImmediate();
      } while (areAllBusy && this.#queue.next?.kind === "weigh");
      areAllBusy = false;
    };
    await Promise.all(this.#readers.map(keepBusy));
  }

  /** First come the agents that the reader holds, before they are pushed out, and then those that none holds. */
  #nextWeighing(reader: Reader): Assignment<WeighJob>[] {
    const width = this.#readsTogether ? reader.lanes.length : 1;
    const isUnheld = (owner?: PromptOwner) => !this.#readers.some((any) => any.holds(owner));
    const held = this.#queue.take<WeighJob>("weigh", width, (owner) => reader.holds(owner));
    return reader.assign([...held, ...this.#queue.take<WeighJob>("weigh", width - held.length, isUnheld)]);
  }

  /** A job that fails here is rejected alone, and the wave goes on. */
  async #read<Kind extends Job>(wave: Assignment<Kind>[], read: (lane: Lane, job: Kind) => Promise<void>) {
    const readLane = async ({ lane, jobs }: Assignment<Kind>) => {
      for (const job of jobs) {
        try {
          job.signal?.throwIfAborted();
          this.#budget.fitTo(this.#busyReaders);
          await read(lane, job);
        } catch (error) {
          job.reply.reject(error);
        }
      }
    };
    const started = performance.now();
    this.#busyReaders += 1;
    if (this.#readsTogether) await Promise.all(wave.map(readLane));
    else for (const assignment of wave) await readLane(assignment);
    this.#budget.fitTo(--this.#busyReaders);
    const ended = performance.now();
    this.#meter.readMilliseconds += ended - Math.max(started, this.#meteredUntil);
    this.#meteredUntil = ended;
  }

  async #weigh(lane: Lane, { request, reply }: WeighJob): Promise<void> {
    await lane.handTo(request.owner);
    const { tokens, paths } = this.#tokens.forWeighing(request.prompt, request.labels);
    reply.resolve({ probabilities: await lane.weigh(tokens, paths) });
  }

  /** Keeps every lane writing for as long as requests wait: a lane that finishes takes the next. */
  async #writeAll(): Promise<void> {
    const writing = new Map<Lane, Writing>();
    do {
      await this.#admit(writing);
      const started = performance.now();
      await this.#closeGaps(writing);
      // In lane order, since llama.cpp only batches sequences whose numbers follow one another.
      const busy = this.#first.lanes.filter((lane) => writing.has(lane));
      const step = async (lane: Lane) => (await this.#writeToken(writing.get(lane)!)) || writing.delete(lane);
      this.#budget.fitTo(1);
      await Promise.all(busy.map(step));
      this.#meter.writtenTokens += busy.length;
      this.#meter.writeMilliseconds += performance.now() - started;
    } while (writing.size > 0);
  }

  /** Reading another prompt would stall a reply that somebody is watching, so none is admitted meanwhile. */
  async #admit(writing: Map<Lane, Writing>): Promise<void> {
    if ([...writing.values()].some(({ job }) => job.onText !== undefined)) return;
    const free = this.#first.lanes.filter((lane) => !writing.has(lane));
    const width = this.#queue.next?.onText === undefined ? free.length : Math.min(1, free.length);
    const wave = this.#first.assign(this.#queue.take<WriteJob>("write", width), free);
    await this.#read(wave, async (lane, job) => {
      for (const other of this.#readers.slice(1)) await other.release(job.request.owner);
      await lane.handTo(job.request.owner);
      const prompt = this.#tokens.forWriting(job.request.prompt);
      const writer = await Writer.create(lane.sequence.model, job.request, prompt);
      await lane.prepareToWrite(writer);
      writing.set(lane, { job, writer });
    });
  }

  /** A gap between busy lanes splits every step into two passes over the weights, so the last lane moves into it. */
  async #closeGaps(writing: Map<Lane, Writing>): Promise<void> {
    const { lanes } = this.#first;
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
