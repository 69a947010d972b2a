import { hash } from "node:crypto";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { lexicalRelevance } from "../../kernel/self/relevance.ts";
import {
  userMessage,
  type LanguageModel,
  type WeighRequest,
  type WriteRequest,
} from "../../minds/language-model.ts";
import { NO_LEDGER } from "../../minds/ledger.ts";
import { sharedLength } from "../../minds/llama/prompt-tokens.ts";
import { ModelMind } from "../../minds/model-mind.ts";
import type { Speed } from "../../store/model-records.ts";
import { replicateSeed, resolveArm } from "../design/arms.ts";
import { fewestAgents, inputsOf } from "../design/declarations.ts";
import { withValue } from "../design/paths.ts";
import type { Study } from "../design/schema.ts";
import { Stage } from "../run/stage.ts";

const CHARACTERS_PER_TOKEN = 4;
/** What a chat template adds after the user's message. */
const FRAME_TOKENS = 8;
const TYPICAL_SHARE_OF_LIMIT = 0.7;

/** The first replicate of an arm, with another number of agents. */
export function smallStage(study: Study, arm: string, agents: number, catalogue: Catalogue): Stage {
  const ofArm = resolveArm(study, arm);
  const resolved = withValue(ofArm, "population.agents", Math.max(agents, fewestAgents(ofArm)));
  return Stage.draw(
    resolved,
    { arm, replicate: 0, seed: replicateSeed(study, 0) },
    inputsOf(resolved, catalogue),
  );
}

/** A simulation on a model that keeps no ledger and goes on through failed answers. */
export function rehearse(stage: Stage, model: LanguageModel) {
  const settings = { ...stage.header.study.mind, maximumFailureShare: 1 };
  const { narrator, cohort } = stage;
  return stage.simulate(
    new ModelMind({ model, settings, narrator, cohort, ledger: NO_LEDGER, relevance: lexicalRelevance }),
  );
}

/** Stands in for a model, to count the tokens that a real one would read and write. */
export class TokenTally implements LanguageModel {
  readTokens = 0;
  promptTokens = 0;
  writtenTokens = 0;
  calls = 0;
  useCache = true;
  readonly #keepsPrefixes: boolean;
  readonly #asked = new Set<string>();
  readonly #prefixes = new Map<number | undefined, string>();
  #lastRead = "";

  constructor(keepsPrefixes: boolean) {
    this.#keepsPrefixes = keepsPrefixes;
  }

  #tally(request: WeighRequest | WriteRequest, writtenTokens: number): string {
    const key = hash("sha256", JSON.stringify(request));
    if (this.useCache && this.#asked.has(key)) return key;
    this.#asked.add(key);
    this.calls += 1;

    const agent = request.owner?.agent;
    const text = request.prompt.instructions + userMessage(request.prompt);
    const kept = (this.#keepsPrefixes && this.#prefixes.get(agent)) || this.#lastRead;
    this.readTokens += (text.length - sharedLength(kept, text)) / CHARACTERS_PER_TOKEN + FRAME_TOKENS;
    this.promptTokens += text.length / CHARACTERS_PER_TOKEN + FRAME_TOKENS;
    this.writtenTokens += writtenTokens;
    this.#prefixes.set(agent, text);
    this.#lastRead = text;
    return key;
  }

  /** The next call is read from its start. */
  forget(): void {
    this.#prefixes.clear();
    this.#lastRead = "";
  }

  /** What the tallied calls would take. */
  secondsAt(speed: Speed): number {
    const readTokens = speed.countsWholePrompts ? this.promptTokens : this.readTokens;
    return (
      (readTokens * speed.readMillisecondsPerToken + this.writtenTokens * speed.writeMillisecondsPerToken) /
      1000
    );
  }

  async weigh(request: WeighRequest) {
    this.#tally(request, 0);
    return { probabilities: request.labels.map(() => 1 / request.labels.length) };
  }

  async write(request: WriteRequest) {
    const tokens = Math.round(TYPICAL_SHARE_OF_LIMIT * request.maxTokens);
    // As with a real model, different requests get different text, which the cache then tells apart.
    const filler = this.#tally(request, tokens);
    return { text: "".padEnd(tokens * CHARACTERS_PER_TOKEN, filler), truncated: false };
  }
}
