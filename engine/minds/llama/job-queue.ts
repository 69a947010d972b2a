import { addAbortListener } from "node:events";
import type {
  CallOptions,
  PromptOwner,
  Weighed,
  WeighRequest,
  WriteRequest,
  Written,
} from "../language-model.ts";
import { ownerKey } from "./prefix-shelf.ts";

interface Waiting<Request, Reply> extends CallOptions {
  request: Request;
  reply: PromiseWithResolvers<Reply>;
}

export type WeighJob = Waiting<WeighRequest, Weighed> & { kind: "weigh" };
export type WriteJob = Waiting<WriteRequest, Written> & { kind: "write" };
export type Job = WeighJob | WriteJob;

const sameOwner = (a?: PromptOwner, b?: PromptOwner) =>
  a !== undefined && b !== undefined && ownerKey(a) === ownerKey(b);

/** The requests that wait for the model, with those that somebody is watching first. */
export class JobQueue {
  #waiting: Job[] = [];

  get next(): Job | undefined {
    return this.#waiting[0];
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
  }

  count(kind: Job["kind"]): number {
    return this.#waiting.filter((job) => job.kind === kind).length;
  }

  /** Each agent who waits with a job of this kind, once. */
  owners(wanted: Job["kind"]): PromptOwner[] {
    const owners = this.#waiting.flatMap(({ kind, request: { owner } }) =>
      kind === wanted && owner !== undefined ? [owner] : [],
    );
    return [...new Map(owners.map((owner) => [ownerKey(owner), owner])).values()];
  }

  /** Takes the first waiting jobs of a kind, in at most `width` groups that will each share a lane. */
  take<Kind extends Job>(
    kind: Kind["kind"],
    width: number,
    isWanted: (owner: PromptOwner | undefined) => boolean = () => true,
  ): Kind[][] {
    const groups: Job[][] = [];
    this.#waiting = this.#waiting.filter((job) => {
      if (job.signal?.aborted) return false;
      if (job.kind !== kind) return true;
      const { owner } = job.request;
      const group = kind === "weigh" && groups.find(([other]) => sameOwner(other!.request.owner, owner));
      if (group) group.push(job);
      else if (groups.length < width && isWanted(owner)) groups.push([job]);
      else return true;
      return false;
    });
    return groups as Kind[][];
  }
}
