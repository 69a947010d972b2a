import { sum } from "simple-statistics";
import { PopulaceError } from "../../errors.ts";
import {
  CANNOT_WEIGH,
  type CallOptions,
  type LanguageModel,
  type ModelIdentity,
  type PromptOwner,
  type TokenMeter,
  type Usage,
  type Weighed,
  type WeighRequest,
  type WriteRequest,
  type Written,
} from "../language-model.ts";
import { shortName } from "./address.ts";
import type { Endpoint } from "./endpoint.ts";
import { ServerFailure } from "./failures.ts";
import { canWeigh, isCutShort, labelWeights, leadFor } from "./label-weights.ts";
import { Pool } from "./pool.ts";
import { findModel, namesOf } from "./probe.ts";
import { afterLead, answerIn, speechIn, type Completion } from "./replies.ts";
import { bodyOf, mostTokensOf, tokensIn, type Ask } from "./requests.ts";
import type { SavedServer } from "./settings.ts";
import { priced } from "./usage.ts";

/** Room for a space or bold type before the label, and for a second digit. */
const LABEL_TOKENS = 3;
/** Room for the braces, names and white space of JSON. */
const JSON_TOKENS = 32;
const TEXT_TOP_P = 0.95;
/** A reply is cut here if the server let it go on. No token of ordinary text is nearly so long. */
const MOST_CHARACTERS_PER_TOKEN = 12;
/** The model has worked on these, and a service may charge for them, though no count came back. */
const LOST_REPLIES = ["server-timeout", "server-bad-reply"];

/** The model of a server or a pool, asked in the way that was found when it was saved. */
export class ServerModel implements LanguageModel {
  readonly identity: ModelIdentity;
  readonly meter: TokenMeter = {
    reusedTokens: 0,
    readTokens: 0,
    readMilliseconds: 0,
    writtenTokens: 0,
    writeMilliseconds: 0,
  };
  readonly #server: SavedServer;
  readonly #pool: Pool<Endpoint>;
  readonly #onUsage: (usage: Usage) => void;
  readonly #verified = new Set<Endpoint>();
  #busy = 0;
  #meteredUntil = 0;

  /** `endpoints` are the server's, in their order. */
  constructor(server: SavedServer, endpoints: Endpoint[], onUsage: (usage: Usage) => void) {
    const members = server.endpoints.map(({ concurrency }, at) => ({ target: endpoints[at]!, concurrency }));
    this.#server = server;
    this.#pool = new Pool(members);
    this.#onUsage = onUsage;
    // This goes into run files, reports and bundles, so it names no address.
    this.identity = {
      name: shortName(server.model),
      sha256: server.sha256,
      device: members.length === 1 ? "a model server" : `a pool of ${members.length} model servers`,
      gpuLayers: 0,
      totalLayers: 0,
      sequences: sum(members.map(({ concurrency }) => concurrency)),
      server: { ...server.abilities, answersAs: shortName(server.answersAs ?? server.model) },
    };
  }

  get troubles(): string[] {
    return this.#pool.troubles;
  }

  async weigh({ prompt, labels, owner }: WeighRequest, options: CallOptions = {}): Promise<Weighed> {
    const { abilities } = this.#server;
    if (!canWeigh(abilities, labels))
      throw new PopulaceError(CANNOT_WEIGH, `${this.identity.name} gives no probabilities for these labels.`);
    const { continues, topLogprobs, wholeNumbers } = abilities;
    // Further requests follow at once on the same endpoint, which still holds the prompt.
    return this.#onAnEndpoint(owner, options, async (endpoint) => {
      const after = async (start: string) => {
        const lead = continues ? leadFor(prompt.lead, labels) + start : "";
        const maxTokens = continues ? LABEL_TOKENS - 1 : LABEL_TOKENS;
        const ask = { prompt: { ...prompt, lead }, maxTokens, temperature: 1, topP: 1, topLogprobs };
        const { positions, text, truncated, hasThought } = await this.#complete(endpoint, ask, options);
        // Some servers give none for the token that ends a reply.
        const hasEnded = start !== "" && !truncated && afterLead(text, lead) === "";
        // A label that has begun either goes on or ends, so one token alone cannot weigh it.
        const needed = start === "" ? labels.length : 2;
        if (hasEnded || (positions[0] && !isCutShort(positions[0], needed) && !hasThought)) return positions;
        throw new ServerFailure(
          "server-no-probabilities",
          `${endpoint.host} has stopped giving log-probabilities, or enough of them, by which this model's choices are read.`,
        );
      };
      const goOn = (start: string) => (continues ? after(start) : undefined);
      return { probabilities: await labelWeights(labels, await after(""), { goOn, wholeNumbers }) };
    });
  }

  async write(request: WriteRequest, options: CallOptions = {}): Promise<Written> {
    const { prompt, format, owner, seed, temperature, maxTokens, stopAt = [] } = request;
    // A schema governs the reply from its first character.
    const isLed = this.#server.abilities.continues && format === undefined && prompt.lead !== "";
    const ask: Ask = {
      prompt: isLed ? prompt : { ...prompt, lead: "" },
      seed,
      temperature,
      format,
      topP: format ? 1 : TEXT_TOP_P,
      maxTokens: format ? maxTokens + JSON_TOKENS : maxTokens,
      // A reply that opens its own quotation would be stopped at once.
      stopAt: isLed ? stopAt.filter((stop) => stop.trim() !== "") : [],
    };
    const reply = await this.#onAnEndpoint(owner, options, (endpoint) =>
      this.#complete(endpoint, ask, options),
    );
    const kept = reply.text.slice(0, ask.maxTokens * MOST_CHARACTERS_PER_TOKEN);
    const isCut = reply.truncated || kept !== reply.text;
    if (format) return { text: answerIn(kept, prompt.lead, format), truncated: isCut };
    const { text, isEnded } = speechIn(kept, prompt.lead, stopAt, isLed);
    options.onText?.(text);
    return { text, truncated: isCut && !isEnded };
  }

  #onAnEndpoint<Result>(
    owner: PromptOwner | undefined,
    { signal, onText }: CallOptions,
    work: (endpoint: Endpoint) => Promise<Result>,
  ): Promise<Result> {
    const attempt = async (endpoint: Endpoint, hasFailed: boolean) => {
      if (hasFailed || !this.#verified.has(endpoint)) await this.#verify(endpoint, signal);
      return work(endpoint);
    };
    return this.#pool.run(attempt, { affinity: owner?.agent, isUrgent: onText !== undefined, signal });
  }

  async #complete(endpoint: Endpoint, ask: Ask, options: CallOptions): Promise<Completion> {
    const reply = await this.#send(endpoint, ask, options);
    const { answersAs } = this.#server;
    if (answersAs === null || reply.model === undefined || reply.model === answersAs) return reply;
    throw this.#otherModel(endpoint, reply.model, answersAs);
  }

  /** llama-server answers with whatever it has loaded, whichever model a request names. */
  async #verify(endpoint: Endpoint, signal: AbortSignal | undefined): Promise<void> {
    const { model, build, isListed } = this.#server;
    const served = isListed ? await endpoint.models(signal) : undefined;
    const found = served && findModel(served, model);
    if (served && !found) throw this.#otherModel(endpoint, namesOf(served), model);
    if (found && found.build !== build)
      throw this.#otherModel(endpoint, `another build (${found.build})`, model);
    this.#verified.add(endpoint);
  }

  #otherModel({ host }: Endpoint, found: string, wanted: string): ServerFailure {
    return new ServerFailure(
      "server-other-model",
      `${host} now serves ${found} in place of ${wanted}. Put that model back to go on.`,
    );
  }

  async #send(endpoint: Endpoint, ask: Ask, { signal, account }: CallOptions): Promise<Completion> {
    const server = this.#server;
    const most = mostTokensOf(ask, server.abilities);
    const guess = (outputTokens: number) => priced({ ...most, outputTokens }, server, "estimated");
    const charge = (usage: Usage) => {
      account?.charge(usage);
      this.#onUsage(usage);
    };
    using _ = await account?.reserve(guess(most.outputTokens));
    signal?.throwIfAborted();
    if (this.#busy++ === 0) this.#meteredUntil = performance.now();
    try {
      const reply = await endpoint.complete(bodyOf(server.model, ask, server.abilities), signal);
      const usage = reply.usage ? priced(reply.usage, server, "counted") : guess(tokensIn(reply.text));
      charge(usage);
      this.#meter(ask, usage);
      return reply;
    } catch (error) {
      if (signal?.aborted || LOST_REPLIES.includes((error as ServerFailure).code)) charge(guess(0));
      throw error;
    } finally {
      this.#busy -= 1;
    }
  }

  /** Requests overlap, so each gets the time since the one before it ended. */
  #meter({ format, topLogprobs }: Ask, { inputTokens, outputTokens }: Usage): void {
    const now = performance.now();
    const milliseconds = now - this.#meteredUntil;
    this.#meteredUntil = now;
    if (format === undefined && topLogprobs === undefined) {
      this.meter.writtenTokens += outputTokens;
      this.meter.writeMilliseconds += milliseconds;
    } else {
      this.meter.readTokens += inputTokens;
      this.meter.readMilliseconds += milliseconds;
    }
  }
}
