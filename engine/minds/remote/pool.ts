import { PopulaceError } from "../../errors.ts";
import { MOST_STRIKES, ServerFailure } from "./failures.ts";

/** For a request that fails where others get through. */
const MOST_STRIKES_OF_A_REQUEST = 12;
const LONGEST_REST_MILLISECONDS = 15_000;
/** A step of a run waits for its last answer, so an endpoint that hangs is tried seldom while others work. */
const SHUNNED_TIMES_LONGER = 10;

interface Job<Target> {
  run(target: Target, hasFailed: boolean): Promise<void>;
  reject(error: unknown): void;
  home: Member<Target>;
  strikes: number;
  signal: AbortSignal | undefined;
}

interface Member<Target> {
  target: Target;
  concurrency: number;
  /** Those who would best be served here, since it has read their prefixes. */
  waiting: Set<Job<Target>>;
  active: number;
  strikes: number;
  /** Rises with each failure that counted, so that requests which fail together count once. */
  round: number;
  restsUntil: number;
  shunnedUntil: number;
  failure: ServerFailure | undefined;
}

export interface Placement {
  /** Requests with the same number go to the same endpoint, unless another would stand idle. */
  affinity?: number;
  isUrgent?: boolean;
  signal?: AbortSignal;
}

const isOut = ({ failure }: Member<unknown>) => failure?.remedy === "out";
const first = <Item>(items: Set<Item>) => items.values().next().value;

/** Shares requests among endpoints of one model, and moves a failed request to whichever is free next. */
export class Pool<Target> {
  readonly #members: Member<Target>[];
  /** Requests that somebody is watching, or that have failed. They go first. */
  readonly #ahead = new Set<Job<Target>>();
  #alarm: NodeJS.Timeout | undefined;

  constructor(members: { target: Target; concurrency: number }[]) {
    const rested = { active: 0, strikes: 0, round: 0, restsUntil: 0, shunnedUntil: 0, failure: undefined };
    this.#members = members.map((member) => ({ ...member, ...rested, waiting: new Set() }));
  }

  /** What is wrong with the endpoints whose last request failed, in sentences. */
  get troubles(): string[] {
    return this.#members.flatMap((member) => {
      if (member.failure === undefined) return [];
      return `${member.failure.message} ${isOut(member) ? "It is left out." : "It will be asked again."}`;
    });
  }

  /** `attempt` is told whether the endpoint has failed since it last answered, and so may have been restarted. */
  async run<Result>(
    attempt: (target: Target, hasFailed: boolean) => Promise<Result>,
    { affinity = 0, isUrgent, signal }: Placement = {},
  ): Promise<Result> {
    signal?.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    const home = this.#members[Math.abs(affinity) % this.#members.length]!;
    const run = (target: Target, hasFailed: boolean) => attempt(target, hasFailed).then(resolve);
    const job = { run, reject, home, strikes: 0, signal };
    const leave = () => {
      if (!this.#unqueue(job)) return;
      reject(signal!.reason);
      this.#dispatch();
    };
    signal?.addEventListener("abort", leave);
    (isUrgent ? this.#ahead : home.waiting).add(job);
    this.#dispatch();
    return promise.finally(() => signal?.removeEventListener("abort", leave));
  }

  #unqueue(job: Job<Target>): boolean {
    return this.#ahead.delete(job) || job.home.waiting.delete(job);
  }

  #dispatch(): void {
    clearTimeout(this.#alarm);
    const members = this.#members;
    if (members.every((member) => isOut(member) || member.strikes >= MOST_STRIKES)) return this.#giveUp();

    const now = performance.now();
    const isAnyWell = members.some(({ failure }) => failure === undefined);
    const readyAt = (member: Member<Target>) =>
      isOut(member) ? Infinity : Math.max(member.restsUntil, isAnyWell ? member.shunnedUntil : 0);
    const ready = members.filter((member) => readyAt(member) <= now);
    const fill = (next: (member: Member<Target>) => Job<Target> | undefined) => {
      for (const member of ready) {
        // After a failure, one request finds out whether it is back.
        while (member.active < (member.failure ? 1 : member.concurrency)) {
          const job = next(member);
          if (job === undefined || job.signal?.aborted) break;
          void this.#start(member, job);
        }
      }
    };
    fill(({ failure, waiting }) => (failure && isAnyWell ? undefined : first(this.#ahead)) ?? first(waiting));
    fill(() => first(members.reduce((a, b) => (b.waiting.size > a.waiting.size ? b : a)).waiting));

    const wakeAt = Math.min(...members.map(readyAt).filter((at) => at > now));
    const isAnyWaiting = this.#ahead.size > 0 || members.some(({ waiting }) => waiting.size > 0);
    if (isAnyWaiting && wakeAt < Infinity) this.#alarm = setTimeout(() => this.#dispatch(), wakeAt - now);
  }

  async #start(member: Member<Target>, job: Job<Target>): Promise<void> {
    this.#unqueue(job);
    const [round, started] = [member.round, performance.now()];
    member.active += 1;
    try {
      await job.run(member.target, member.failure !== undefined);
      if (!isOut(member)) Object.assign(member, { strikes: 0, shunnedUntil: 0, failure: undefined });
    } catch (error) {
      if (job.signal?.aborted) job.reject(job.signal.reason);
      else if (!(error instanceof ServerFailure) || error.remedy === "request") job.reject(error);
      else {
        this.#blame(member, error, round === member.round, performance.now() - started);
        this.#retry(job, error);
      }
    }
    member.active -= 1;
    this.#dispatch();
  }

  #blame(member: Member<Target>, failure: ServerFailure, counts: boolean, wastedMilliseconds: number): void {
    if (isOut(member)) return;
    const { remedy, waitMilliseconds } = failure;
    member.failure = failure;
    if (typeof remedy === "string") return;
    const now = performance.now();
    const backOff = Math.min(LONGEST_REST_MILLISECONDS, remedy.restMilliseconds * 2 ** member.strikes);
    member.restsUntil = Math.max(member.restsUntil, now + (waitMilliseconds ?? (counts ? backOff : 0)));
    if (!counts) return;
    member.round += 1;
    member.strikes += remedy.strikes;
    member.shunnedUntil = now + SHUNNED_TIMES_LONGER * wastedMilliseconds;
  }

  #retry(job: Job<Target>, failure: ServerFailure): void {
    if (typeof failure.remedy === "object") job.strikes += failure.remedy.strikes;
    if (job.strikes < MOST_STRIKES_OF_A_REQUEST) this.#ahead.add(job);
    else job.reject(new PopulaceError(failure.code, `${failure.message} Asking again did not help.`));
  }

  #giveUp(): void {
    const failures = this.#members.map(({ failure }) => failure!);
    const causes = [
      ...(failures.length > 1 ? ["No server of the pool can answer."] : []),
      ...failures.map(({ message }) => message),
      ...(this.#members.every(isOut) ? [] : ["Asking again did not help."]),
    ];
    const error = new PopulaceError(failures[0]!.code, causes.join(" "));
    for (const jobs of [this.#ahead, ...this.#members.map(({ waiting }) => waiting)]) {
      for (const job of jobs) job.reject(error);
      jobs.clear();
    }
  }
}
