import { randomUUID } from "node:crypto";
import { addAbortListener } from "node:events";
import type { Redis } from "ioredis";
import { sum } from "simple-statistics";
import { PopulaceError, type Settled } from "../errors.ts";
import type {
  LanguageModel,
  ModelIdentity,
  Weighed,
  WeighRequest,
  WriteRequest,
  Written,
} from "../minds/language-model.ts";
import { deviceInWords } from "../minds/language-model.ts";
import { Dealer } from "./dealer.ts";
import type { QueueLink } from "./link.ts";
import { answers, answersChannel, questionsQueue, readAs, requestsKey } from "./protocol.ts";
import type { QuestionJob, Reply, Request, WantedModel } from "./protocol.ts";
import type { RollCall } from "./roster.ts";

/** An agent's requests come a moment apart, and should leave together. */
const GATHER_MILLISECONDS = 2;
const RESEND_MILLISECONDS = 5000;
/** Prompts hold personas, so they lie beside their jobs, and expire if nobody is left to remove them. */
const REQUESTS_KEPT_SECONDS = 60;
/** The next groups wait at the worker, so that its sequences stay full while answers travel. */
const GROUPS_PER_SEQUENCE = 2;
const FEWEST_GROUPS = 4;

interface Asked extends Omit<PromiseWithResolvers<Reply>, "promise"> {
  request: Request;
}

interface Job {
  group: string;
  asked: Asked[];
  sentAt: number;
}

interface Member {
  name: string;
  /** Set once it has loaded the model. */
  identity?: ModelIdentity;
  jobs: Map<string, Job>;
}

const capacityOf = ({ sequences }: ModelIdentity) => Math.max(FEWEST_GROUPS, GROUPS_PER_SEQUENCE * sequences);

/** The workers' models as one. The run stays here with its ledger, so a lost worker costs only the questions that it had. */
export class ClusterModel implements LanguageModel {
  /** Of the workers that have answered. */
  readonly devices = new Set<string>();
  readonly #id = randomUUID();
  readonly #link: QueueLink;
  readonly #roll: RollCall;
  readonly #wanted: WantedModel;
  readonly #listener: Redis;
  readonly #dealer = new Dealer<Asked>();
  readonly #members = new Map<string, Member>();
  readonly #refused = new Map<string, string>();
  readonly #unanswered = new Set<Asked>();
  readonly #ended = new AbortController();
  readonly #ready = Promise.withResolvers<void>();
  #gathering: NodeJS.Timeout | undefined;
  #jobsMade = 0;

  /** The signal ends it, and fails whatever is still asked. */
  constructor(link: QueueLink, roll: RollCall, wanted: WantedModel, signal: AbortSignal) {
    this.#link = link;
    this.#roll = roll;
    this.#wanted = wanted;
    this.#listener = link.redis.duplicate().on("error", () => undefined);
    this.#listener.on("message", (_channel, json) => this.#receive(json));
    addAbortListener(signal, () => this.#end(signal.reason));
    link.repeat(() => this.#tend(), this.#ended.signal).catch((error: unknown) => this.#end(error));
  }

  /** Resolves once a worker has loaded the model. */
  ready(): Promise<void> {
    return this.#ready.promise;
  }

  get #serving() {
    return [...this.#members].flatMap(([worker, { identity, jobs }]) =>
      identity ? [{ worker, identity, inHand: jobs.size, capacity: capacityOf(identity) }] : [],
    );
  }

  get identity(): ModelIdentity {
    const { name, sha256 } = this.#wanted;
    const sequences = sum(this.#serving.map(({ identity }) => identity.sequences));
    return { name, sha256, device: "the workers of a cluster", gpuLayers: 0, totalLayers: 0, sequences };
  }

  /** Those that are still loading count too. */
  get width(): number {
    const largest = Math.max(FEWEST_GROUPS, ...this.#serving.map(({ capacity }) => capacity));
    return largest * Math.max(1, this.#members.size);
  }

  weigh(request: WeighRequest): Promise<Weighed> {
    return this.#ask({ weigh: request }, request) as Promise<Weighed>;
  }

  write(request: WriteRequest): Promise<Written> {
    return this.#ask({ write: request }, request) as Promise<Written>;
  }

  async #ask(request: Request, { owner, prompt }: WeighRequest | WriteRequest): Promise<Reply> {
    this.#ended.signal.throwIfAborted();
    const { promise, ...settlers } = Promise.withResolvers<Reply>();
    const asked = { request, ...settlers };
    this.#unanswered.add(asked);
    this.#dealer.add(owner ? `${owner.cohort} ${owner.agent}` : prompt.context, [asked]);
    this.#dealSoon();
    return promise.finally(() => this.#unanswered.delete(asked));
  }

  #dealSoon(): void {
    this.#gathering ??= setTimeout(() => {
      this.#gathering = undefined;
      for (const { worker, group, items } of this.#dealer.deal(this.#serving))
        this.#give(worker, group, items);
    }, GATHER_MILLISECONDS);
  }

  #give(worker: string, group: string, asked: Asked[]): void {
    const [id, job] = [`${this.#id}-${this.#jobsMade++}`, { group, asked, sentAt: 0 }];
    this.#members.get(worker)!.jobs.set(id, job);
    this.#send(worker, id, job);
  }

  /** A job that is still in its queue is not added twice. */
  #send(worker: string, jobId: string, job: Job): void {
    if (this.#ended.signal.aborted) return;
    job.sentAt = performance.now();
    const requests = job.asked.map(({ request }) => request);
    const data: QuestionJob = { asker: this.#id, model: this.#wanted };
    Promise.all([
      this.#link.redis.set(requestsKey(jobId), JSON.stringify(requests), "EX", REQUESTS_KEPT_SECONDS),
      this.#link.queue(questionsQueue(worker)).add("questions", data, { jobId }),
    ]).catch((error: unknown) => {
      const failure = this.#link.failureOf(error);
      if (failure !== undefined) this.#end(failure);
    });
  }

  /** Follows who comes and goes, and asks again where a question or its answer may have been lost. */
  async #tend(): Promise<boolean> {
    // Done every time, since only a command shows that a connection has died.
    await this.#listener.subscribe(answersChannel(this.#id));
    await this.#roll.take(this.#link.redis, this.#refused);
    this.#roll.requireHope();

    const present = new Set(this.#roll.workers.map(({ id }) => id));
    for (const worker of this.#members.keys()) {
      if (present.has(worker)) continue;
      this.#dismiss(worker);
      await this.#link.queue(questionsQueue(worker)).obliterate({ force: true });
    }
    for (const { id, name } of this.#roll.workers) {
      if (this.#members.has(id) || this.#refused.has(id)) continue;
      this.#members.set(id, { name, jobs: new Map() });
      this.#give(id, "", []);
    }
    for (const [worker, { jobs }] of this.#members) {
      for (const [id, job] of jobs)
        if (performance.now() - job.sentAt > RESEND_MILLISECONDS) this.#send(worker, id, job);
    }
    return false;
  }

  /** Its questions go to others. Should it answer them after all, that is ignored. */
  #dismiss(worker: string): void {
    const { jobs } = this.#members.get(worker)!;
    this.#members.delete(worker);
    for (const { group, asked } of jobs.values()) if (asked.length > 0) this.#dealer.add(group, asked);
    this.#withdraw([...jobs.keys()]).catch(() => undefined);
    this.#dealSoon();
  }

  /** A worker skips a job whose requests are gone. */
  async #withdraw(jobs: string[]): Promise<void> {
    if (jobs.length > 0) await this.#link.redis.unlink(jobs.map(requestsKey));
  }

  #receive(json: string): void {
    const { job: id = "", answered } = readAs(answers, json) ?? {};
    const [worker, member] = [...this.#members].find(([, { jobs }]) => jobs.has(id)) ?? [];
    if (!worker || !member || !answered) return;
    if ("error" in answered) {
      this.#refused.set(worker, answered.error.message);
      return this.#dismiss(worker);
    }
    const { identity, replies } = answered.value;
    for (const [index, asked] of member.jobs.get(id)!.asked.entries())
      settleWith(asked, replies[index], member);
    if (replies.length > 0) this.devices.add(deviceInWords(identity));
    member.jobs.delete(id);
    this.#withdraw([id]).catch(() => undefined);
    member.identity = identity;
    this.#ready.resolve();
    this.#dealSoon();
  }

  #end(reason: unknown): void {
    this.#ended.abort(reason);
    this.#ready.reject(reason);
    for (const { reject } of this.#unanswered) reject(reason);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#end(new PopulaceError("cancelled", "The study has stopped."));
    clearTimeout(this.#gathering);
    this.#listener.disconnect();
    const ids = [...this.#members.values()].flatMap(({ jobs }) => [...jobs.keys()]);
    await this.#link.briefly(() => this.#withdraw(ids));
  }
}

function settleWith(
  { request, resolve, reject }: Asked,
  reply: Settled<Reply> | undefined,
  { name }: Member,
) {
  if (reply && "error" in reply)
    return reject(new PopulaceError(reply.error.code, `On the worker ${name}: ${reply.error.message}`));
  const isOfItsKind = reply && "weigh" in request === "probabilities" in reply.value;
  if (isOfItsKind) resolve(reply.value);
  else reject(new PopulaceError("bad-delivery", `What the worker ${name} answered cannot be read.`));
}
