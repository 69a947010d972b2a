import { setImmediate } from "node:timers/promises";
import type { CallOptions, PromptOwner, TokenMeter, Weighed, WeighRequest, WriteRequest, Written } from "../language-model.ts";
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
export type Job = WeighJob | WriteJob;

/** The jobs that one lane does in a wave: all of one agent's readings, or one piece of writing. */
interface Assignment<Kind extends Job = Job> {
  lane: Lane;
  jobs: Kind[];
}

const sameOwner = (a?: PromptOwner, b?: PromptOwner) => a !== undefined && b !== undefined && ownerKey(a) === ownerKey(b);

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
      const wave = this.#assign(this.#takeWave());
      try {
        if (wave[0]?.jobs[0]?.kind === "write") await this.#write(wave as Assignment<WriteJob>[]);
        else await this.#read(wave as Assignment<WeighJob>[], (lane, job) => this.#weigh(lane, job));
      } catch (error) {
        for (const job of wave.flatMap(({ jobs }) => jobs)) job.reply.reject(error);
      }
    } while (this.#waiting.length > 0);
    this.#working = undefined;
  }

  /** Takes the first waiting job and others of its kind, grouped by the lane that they will share. */
  #takeWave(): Job[][] {
    const [first] = this.#waiting;
    const alone = first?.onText !== undefined || (first?.kind === "weigh" && !this.#readsTogether);
    const width = alone ? 1 : this.#lanes.length;
    const groups: Job[][] = [];
    this.#waiting = this.#waiting.filter((job) => {
      if (job.signal?.aborted) {
        job.reply.reject(job.signal.reason);
        return false;
      }
      if (job.kind !== first!.kind) return true;
      const group = job.kind === "weigh" && groups.find(([other]) => sameOwner(other!.request.owner, job.request.owner));
      if (group) group.push(job);
      else if (groups.length < width) groups.push([job]);
      else return true;
      return false;
    });
    return groups;
  }

  /** In lane order, since llama.cpp only batches sequences whose numbers follow one another. */
  #assign(groups: Job[][]): Assignment[] {
    const taken = new Map<Lane, Job[]>();
    const homeless = groups.filter((jobs) => {
      const home = this.#lanes.find((lane) => !taken.has(lane) && lane.holds(jobs[0]!.request.owner));
      if (home !== undefined) taken.set(home, jobs);
      return home === undefined;
    });
    for (const jobs of homeless) {
      while (taken.has(this.#lanes[this.#nextLane]!)) this.#nextLane = (this.#nextLane + 1) % this.#lanes.length;
      taken.set(this.#lanes[this.#nextLane]!, jobs);
      this.#nextLane = (this.#nextLane + 1) % this.#lanes.length;
    }
    return this.#lanes.filter((lane) => taken.has(lane)).map((lane) => ({ lane, jobs: taken.get(lane)! }));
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

  async #write(wave: Assignment<WriteJob>[]): Promise<void> {
    const writers = new Map<WriteJob, Writer>();
    await this.#read(wave, async (lane, job) => {
      const prompt = this.#tokens.forWriting(job.request.prompt);
      await lane.prepareToWrite(prompt, job.request.maxTokens);
      writers.set(job, await Writer.start(lane.sequence, job.request, prompt));
    });

    const started = performance.now();
    let unfinished = wave.flatMap(({ jobs }) => jobs).filter((job) => writers.has(job));
    try {
      while (unfinished.length > 0) {
        const replies = await Promise.all(unfinished.map((job) => writers.get(job)!.step()));
        this.#meter.writtenTokens += unfinished.length;
        unfinished = unfinished.filter((job, index) => {
          const reply = replies[index];
          job.onText?.(reply?.text ?? writers.get(job)!.text);
          if (reply !== undefined) job.reply.resolve(reply);
          else if (job.signal?.aborted) job.reply.reject(job.signal.reason);
          return reply === undefined && !job.signal?.aborted;
        });
      }
    } finally {
      await Promise.all([...writers.values()].map((writer) => writer.close()));
      this.#meter.writeMilliseconds += performance.now() - started;
    }
  }
}
