import { addAbortListener } from "node:events";
import { setImmediate } from "node:timers/promises";
import type {
  CallOptions,
  PromptOwner,
  TokenMeter,
  Weighed,
  WeighRequest,
  WriteRequest,
  Written,
} from "../language-model.ts";
import type { Lane } from "./lane.ts";
import { ownerKey } from "./prefix-shelf.ts";
import type { PromptTokens } from "./prompt-tokens.ts";
import { Writer } from "./writer.ts";

interface Waiting<Request, Reply> extends CallOptions {
  request: Request;
  reply: PromiseWithResolvers<Reply>;
}

type WeighJob = Waiting<WeighRequest, Weighed> & { kind: "weigh" };
type WriteJob = Waiting<WriteRequest, Written> & { kind: "write" };
type Job = WeighJob | WriteJob;

/** The jobs that one lane does in a wave: all of one agent's readings, or one piece of writing. */
interface Assignment<Kind extends Job> {
  lane: Lane;
  jobs: Kind[];
}

interface Writing {
  job: WriteJob;
  writer: Writer;
}

const sameOwner = (a?: PromptOwner, b?: PromptOwner) =>
  a !== undefined && b !== undefined && ownerKey(a) === ownerKey(b);

/** Works through waiting requests in waves that fill the model's parallel sequences. */
export class Waves {
  readonly #lanes: Lane[];
  readonly #tokens: PromptTokens;
  readonly #meter: TokenMeter;
  /** A graphics card gains from reading several prompts at once. A processor loses. */
  readonly #readsTogether: boolean;
  #waiting: Job[] = [];
  #working: Promise<void> | undefined;
  #nextLane = 0;

  constructor(lanes: Lane[], tokens: PromptTokens, meter: TokenMeter, readsTogether: boolean) {
    this.#lanes = lanes;
    this.#tokens = tokens;
    this.#meter = meter;
    this.#readsTogether = readsTogether;
  }

  add(job: Job): void {
    if (job.signal !== undefined) {
      // The caller is let go at once, whatever the model is busy with.
      const listener = addAbortListener(job.signal, () => job.reply.reject(job.signal!.reason));
      const forget = () => listener[Symbol.dispose]();
      job.reply.promise.then(forget, forget);
    }
    if (job.onText === undefined) this.#waiting.push(job);
    else this.#waiting.unshift(job);
    this.#working ??= this.#work();
  }

  async idle(): Promise<void> {
    await this.#working;
  }

  async #work(): Promise<void> {
    do {
      // Lets the rest of a batch arrive.
      await setImmediate();
      if (this.#waiting[0]!.kind === "write") {
        await this.#writeAll();
      } else {
        const wave = this.#assign(
          this.#take<WeighJob>("weigh", this.#readsTogether ? this.#lanes.length : 1),
          this.#lanes,
        );
        await this.#read(wave, (lane, job) => this.#weigh(lane, job));
      }
    } while (this.#waiting.length > 0);
    this.#working = undefined;
  }

  /** Takes the first waiting jobs of a kind, in at most `width` groups that will each share a lane. */
  #take<Kind extends Job>(kind: Kind["kind"], width: number): Kind[][] {
    const groups: Job[][] = [];
    this.#waiting = this.#waiting.filter((job) => {
      if (job.signal?.aborted) return false;
      if (job.kind !== kind) return true;
      const group =
        kind === "weigh" && groups.find(([other]) => sameOwner(other!.request.owner, job.request.owner));
      if (group) group.push(job);
      else if (groups.length < width) groups.push([job]);
      else return true;
      return false;
    });
    return groups as Kind[][];
  }

  /** An agent goes back to the lane that holds their prefix. The others take the free lanes in turn. */
  #assign<Kind extends Job>(groups: Kind[][], free: Lane[]): Assignment<Kind>[] {
    const taken = new Map<Lane, Kind[]>();
    const homeless = groups.filter((jobs) => {
      const home = free.find((lane) => !taken.has(lane) && lane.holds(jobs[0]!.request.owner));
      if (home !== undefined) taken.set(home, jobs);
      return home === undefined;
    });
    while (homeless.length > 0) {
      const lane = this.#lanes[this.#nextLane]!;
      this.#nextLane = (this.#nextLane + 1) % this.#lanes.length;
      if (free.includes(lane) && !taken.has(lane)) taken.set(lane, homeless.shift()!);
    }
    return free.filter((lane) => taken.has(lane)).map((lane) => ({ lane, jobs: taken.get(lane)! }));
  }

  /** A job that fails here is rejected alone, and the wave goes on. */
  async #read<Kind extends Job>(wave: Assignment<Kind>[], read: (lane: Lane, job: Kind) => Promise<void>) {
    const readLane = async ({ lane, jobs }: Assignment<Kind>) => {
      for (const job of jobs) {
        try {
          job.signal?.throwIfAborted();
          await lane.handTo(job.request.owner);
          await read(lane, job);
        } catch (error) {
          job.reply.reject(error);
        }
      }
    };
    const started = performance.now();
    if (this.#readsTogether) await Promise.all(wave.map(readLane));
    else for (const assignment of wave) await readLane(assignment);
    this.#meter.readMilliseconds += performance.now() - started;
  }

  async #weigh(lane: Lane, { request, reply }: WeighJob): Promise<void> {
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
      const busy = this.#lanes.filter((lane) => writing.has(lane));
      const step = async (lane: Lane) => (await this.#writeToken(writing.get(lane)!)) || writing.delete(lane);
      await Promise.all(busy.map(step));
      this.#meter.writtenTokens += busy.length;
      this.#meter.writeMilliseconds += performance.now() - started;
    } while (writing.size > 0);
  }

  /** Reading another prompt would stall a reply that somebody is watching, so none is admitted meanwhile. */
  async #admit(writing: Map<Lane, Writing>): Promise<void> {
    if ([...writing.values()].some(({ job }) => job.onText !== undefined)) return;
    const free = this.#lanes.filter((lane) => !writing.has(lane));
    const width = this.#waiting[0]?.onText === undefined ? free.length : Math.min(1, free.length);
    await this.#read(this.#assign(this.#take<WriteJob>("write", width), free), async (lane, job) => {
      const prompt = this.#tokens.forWriting(job.request.prompt);
      const writer = await Writer.create(lane.sequence.model, job.request, prompt);
      await lane.prepareToWrite(writer);
      writing.set(lane, { job, writer });
    });
  }

  /** A gap between busy lanes splits every step into two passes over the weights, so the last lane moves into it. */
  async #closeGaps(writing: Map<Lane, Writing>): Promise<void> {
    for (;;) {
      const first = this.#lanes.findIndex((lane) => writing.has(lane));
      const last = this.#lanes.findLastIndex((lane) => writing.has(lane));
      const gap = this.#lanes.slice(first, last).find((lane) => !writing.has(lane));
      const from = this.#lanes[last];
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
