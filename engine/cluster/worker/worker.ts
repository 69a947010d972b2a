import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { Worker, type Job } from "bullmq";
import { HARDWARE } from "../../installation.ts";
import type { QueueTarget } from "../address.ts";
import { QueueLink, WAITING_FOR_QUEUE } from "../link.ts";
import { PREFIX, questionsQueue, runsQueue, type Presence } from "../protocol.ts";
import { RELEASE } from "../release.ts";
import { announce, resign } from "../roster.ts";
import { QuestionJobs, type WorkerModels } from "./question-jobs.ts";
import { RunJobs } from "./run-jobs.ts";

const BEAT_MILLISECONDS = 500;
const RETRY_MILLISECONDS = 1000;
const CHECKS_PER_LOSS = 4;
/** The app limits how many it sends, so this only has to be more. */
const MOST_GROUPS = 1024;

export interface WorkerOptions {
  name: string;
  /** How many runs it makes at a time. */
  jobs: number;
  /** After so long a silence, its work goes to others. */
  lostAfterSeconds: number;
  /** For inputs and unfinished runs. */
  folder: string;
  models: WorkerModels;
  device: string;
  log: (line: string) => void;
  release?: string;
}

/** This computer as a member of a cluster. It outlasts any outage of the queue. */
export class ClusterWorker {
  readonly id = randomUUID();
  readonly release: string;
  readonly #link: QueueLink;
  readonly #options: WorkerOptions;
  readonly #leaving = new AbortController();
  readonly #runs: RunJobs;
  readonly #questions: QuestionJobs;
  readonly #consumers: Worker[];
  readonly #working = new Set<Promise<void>>();
  readonly #beating: NodeJS.Timeout;
  #isBeating = false;
  #lastTrouble: string | null = null;

  private constructor(link: QueueLink, options: WorkerOptions) {
    this.release = options.release ?? RELEASE;
    this.#link = link;
    this.#options = options;
    setMaxListeners(0, this.#leaving.signal);
    const place = { ...options, link, signal: this.#leaving.signal };
    this.#runs = new RunJobs(place);
    this.#questions = new QuestionJobs(place, options.models);
    this.#consumers = [
      this.#consume(runsQueue(this.release), options.jobs, (job, token) => this.#runs.take(job, token)),
      this.#consume(questionsQueue(this.id), MOST_GROUPS, (job) => this.#questions.take(job)),
    ];
    this.#beating = setInterval(() => void this.#beat(), BEAT_MILLISECONDS);
    link.redis.on("ready", () => void this.#beat());
  }

  /** Throws, naming the cause, if the queue cannot be used. */
  static async join(target: QueueTarget, options: WorkerOptions): Promise<ClusterWorker> {
    const worker = new ClusterWorker(await QueueLink.open(target), options);
    await worker.#beat();
    return worker;
  }

  #consume(queue: string, concurrency: number, take: (job: Job, token?: string) => Promise<void>): Worker {
    const lockDuration = 1000 * this.#options.lostAfterSeconds;
    const process = (job: Job, token?: string) => {
      const working = take(job, token).finally(() => this.#working.delete(working));
      this.#working.add(working);
      return working;
    };
    return (
      new Worker(queue, process, {
        connection: this.#link.redis,
        prefix: PREFIX,
        concurrency,
        lockDuration,
        stalledInterval: lockDuration / CHECKS_PER_LOSS,
        // Otherwise BullMQ would drop such a job without a word to the app.
        maxStalledCount: Number.MAX_SAFE_INTEGER,
        runRetryDelay: RETRY_MILLISECONDS,
      })
        // These are outages, which the beat reports, and locks lost in them.
        .on("error", () => undefined)
    );
  }

  get #presence(): Presence {
    const { name, jobs, device, models } = this.#options;
    const [runs, questions] = [this.#runs, this.#questions];
    return {
      id: this.id,
      name,
      release: this.release,
      hardware: HARDWARE,
      device,
      jobs,
      model: models.slot.current?.name ?? null,
      refusal: questions.refusal,
      runsInHand: runs.inHand,
      groupsInHand: questions.inHand,
      runsDone: runs.done,
      answersGiven: questions.answers.total,
      decisionsPerSecond: runs.decisions.perSecond,
      answersPerSecond: questions.answers.perSecond,
    };
  }

  async #beat(): Promise<void> {
    if (this.#leaving.signal.aborted) return;
    if (this.#link.isDown) return this.#tell(WAITING_FOR_QUEUE);
    if (this.#isBeating) return;
    this.#isBeating = true;
    try {
      const refusal = await announce(this.#link.redis, this.#presence, this.#options.lostAfterSeconds);
      this.#tell(refusal && `An app has refused this worker. ${refusal}`);
    } catch (error) {
      this.#tell(this.#link.failureOf(error)?.message ?? this.#lastTrouble);
    } finally {
      this.#isBeating = false;
    }
  }

  /** Each trouble is told once, and so is its end. */
  #tell(trouble: string | null): void {
    if (trouble !== this.#lastTrouble) this.#options.log(trouble ?? "Ready again");
    this.#lastTrouble = trouble;
  }

  /** Its unfinished runs go back into the queue at once. */
  async [Symbol.asyncDispose](): Promise<void> {
    const link = this.#link;
    clearInterval(this.#beating);
    for (const consumer of this.#consumers) void consumer.pause(true);
    this.#leaving.abort();
    await link.briefly(() => Promise.allSettled([resign(link.redis, this.id), ...this.#working]));
    await link.briefly(() => link.queue(questionsQueue(this.id)).obliterate({ force: true }));
    await Promise.allSettled(this.#consumers.map((consumer) => consumer.close(true)));
    link[Symbol.dispose]();
    await Promise.allSettled(this.#working);
  }
}
