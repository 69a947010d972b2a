import type { Job } from "bullmq";
import { PopulaceError, settle } from "../../errors.ts";
import type { LoadedModel, ModelSource } from "../../minds/language-model.ts";
import type { ModelSlot } from "../../minds/model-slot.ts";
import { answersChannel, groupOfRequests, questionJob, readAs, requestsKey } from "../protocol.ts";
import type { Answers, Reply, Request, WantedModel } from "../protocol.ts";
import type { Workplace } from "./run-jobs.ts";
import { Tally } from "./tally.ts";

const HASH_SHOWN = 12;

export interface WorkerModels {
  source: ModelSource;
  slot: ModelSlot;
  /** The references of this computer's models that may be the wanted one, the likeliest first. */
  candidatesFor: (wanted: WantedModel) => Promise<string[]>;
  nameOf: (reference: string) => string;
}

const differs = (problem: string) => new PopulaceError("model-differs", problem);

/** Answers groups of questions with this computer's copy of the study's model. */
export class QuestionJobs {
  readonly answers = new Tally();
  inHand = 0;
  refusal: string | null = null;
  readonly #place: Workplace;
  readonly #models: WorkerModels;
  /** By hash. */
  readonly #references = new Map<string, Promise<string>>();

  constructor(place: Workplace, models: WorkerModels) {
    this.#place = place;
    this.#models = models;
  }

  async take(job: Job): Promise<void> {
    const { link, signal, log } = this.#place;
    const { asker, model: wanted } = questionJob.parse(job.data);
    const requests = readAs(groupOfRequests, await link.redis.get(requestsKey(job.id!)));
    if (requests === undefined) return;
    this.inHand += 1;
    const answered = await settle(() => this.#answer(wanted, requests));
    this.inHand -= 1;
    // The app sees this worker go, and asks another.
    if (signal.aborted) return;
    this.refusal = "error" in answered ? answered.error.message : null;
    if (this.refusal !== null) {
      this.#references.delete(wanted.sha256);
      log(`Refused: ${this.refusal}`);
    } else if (requests.length === 0) log(`Answering with ${wanted.name}`);
    const message: Answers = { job: job.id!, answered };
    await link.redis.publish(answersChannel(asker), JSON.stringify(message));
  }

  async #answer(wanted: WantedModel, requests: Request[]) {
    const { sha256, contextTokens } = wanted;
    if (!this.#references.has(sha256)) this.#references.set(sha256, this.#find(wanted));
    const reference = await this.#references.get(sha256)!;
    return this.#models.slot.use({ reference, contextTokens, whenBusy: "wait" }, async (model) => {
      if (model.identity.sha256 !== sha256) throw differs(`Its file of ${wanted.name} has changed.`);
      const replies = requests.map((request) => settle(() => this.#reply(model, request)));
      return { identity: model.identity, replies: await Promise.all(replies) };
    });
  }

  async #reply(model: LoadedModel, request: Request): Promise<Reply> {
    const options = { signal: this.#place.signal };
    const reply = await ("weigh" in request
      ? model.weigh(request.weigh, options)
      : model.write(request.write, options));
    this.answers.add(1);
    return reply;
  }

  async #find(wanted: WantedModel): Promise<string> {
    const { source, candidatesFor, nameOf } = this.#models;
    const described = (name: string, sha256: string) => `${name} (SHA-256 ${sha256.slice(0, HASH_SHOWN)})`;
    const others: string[] = [];
    for (const reference of await candidatesFor(wanted)) {
      const sha256 = await source.sha256Of(reference);
      if (sha256 === wanted.sha256) return reference;
      others.push(described(nameOf(reference), sha256));
    }
    const has = others.length === 0 ? "It has no model" : `It has another model file: ${others.join(", ")}`;
    throw differs(
      `${has}. The study needs ${described(wanted.name, wanted.sha256)}. Copy that file there, and name it with --model.`,
    );
  }
}
