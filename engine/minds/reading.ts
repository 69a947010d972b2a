import { mean, sum } from "simple-statistics";
import { toFailure } from "../errors.ts";
import { totalVariation } from "../kernel/shares.ts";
import { CANNOT_WEIGH, type LanguageModel, type Prompt, type PromptOwner } from "./language-model.ts";
import { Phrasing } from "./prompts/phrasing.ts";
import type { Presentation } from "./prompts/presentation.ts";
import type { MindSettings } from "./settings.ts";

const LABEL_TOKENS = 8;
const TOKENS_PER_PERCENTAGE = 12;
/** Chinese puts no space after a sentence. */
const FULL_SENTENCES = /^.*(?:[.!?](?=\s|$)|[。！？])/s;

/** The model's reply to one presentation. */
export interface Reading extends Presentation {
  cached: boolean;
  /** What the model gave each label, in the order of the labels. */
  weights?: number[];
  /** What the model wrote, where it wrote anything. */
  text?: string;
}

export interface Asking {
  model: LanguageModel;
  mind: MindSettings;
  opening: Pick<Prompt, "instructions" | "context">;
  owner: PromptOwner;
  seed: number;
}

export interface Verdict<Value> {
  answer: Value | null;
  failure: string | null;
  /** The probability that fell on allowed labels, where the method shows it. */
  validMass: number | null;
  /** How far the presentations disagree: 0 if not at all, and 1 if completely. */
  orderGap: number | null;
}

function statedWeights(text: string, labels: string[]): number[] {
  let stated: Record<string, unknown> | null;
  try {
    stated = JSON.parse(text) as typeof stated;
  } catch {
    stated = null;
  }
  const weights = labels.map((label) => stated?.[label]);
  const isComplete = weights.every((weight) => typeof weight === "number" && weight >= 0);
  return isComplete ? (weights as number[]) : labels.map(() => 0);
}

export async function readLabels(asking: Asking, presentation: Presentation): Promise<Reading> {
  const { model, mind, owner } = asking;
  const { ending, lead, labels } = presentation;
  const prompt = { ...asking.opening, ending, lead };
  if (mind.reading === "probabilities") {
    const { probabilities, cached = false } = await model.weigh({ prompt, labels, owner });
    return { ...presentation, cached, weights: probabilities };
  }

  const isStated = mind.reading === "stated";
  const { text, cached = false } = await model.write({
    prompt,
    owner,
    // Each presentation is a sample of its own.
    seed: asking.seed + presentation.meanings[0]!,
    temperature: 1,
    maxTokens: isStated ? labels.length * TOKENS_PER_PERCENTAGE : LABEL_TOKENS,
    format: isStated ? { percentagesOf: labels } : { oneOf: labels },
  });
  const weights = isStated
    ? statedWeights(text, labels)
    : labels.map((label) => Number(label === text.trim()));
  return { ...presentation, cached, weights, text };
}

/** Nothing but a weight for each label is a reply. The cache's JSON turns what is not finite into `null`. */
function massOf({ weights, labels }: Reading): number {
  const isSound = weights!.length === labels.length && weights!.every((w) => Number.isFinite(w) && w >= 0);
  return isSound ? sum(weights!) : NaN;
}

/** Averages the presentations, each as a distribution over the options in their own order. */
export function combine(readings: Reading[], mind: MindSettings): Verdict<number[]> {
  const masses = readings.map(massOf);
  const validMass = mind.reading === "probabilities" && masses.every(Number.isFinite) ? mean(masses) : null;
  const fail = (failure: string) => ({ answer: null, failure, validMass, orderGap: null });
  if (!masses.every((mass) => mass > 0 && Number.isFinite(mass))) {
    return fail("The model gave none of the allowed answers.");
  }
  if (validMass !== null && Math.min(...masses) < mind.minimumValidMass) {
    return fail(`The model put only ${(100 * Math.min(...masses)).toFixed(1)}% on the allowed answers.`);
  }

  const distributions = readings.map(({ weights, meanings }, index) => {
    const distribution = meanings.map(() => 0);
    meanings.forEach((option, place) => (distribution[option] = weights![place]! / masses[index]!));
    return distribution;
  });
  const [first, ...others] = distributions as [number[], ...number[][]];
  const answer = first.map((_, option) => mean(distributions.map((distribution) => distribution[option]!)));
  const orderGap = others.length === 0 ? null : mean(others.map((other) => totalVariation(first, other)));
  return { answer, failure: null, validMass, orderGap };
}

/** Where a server declines to weigh the labels, the choice is sampled, and `method` says so. */
export async function readChoice(asking: Asking, presentations: Presentation[]) {
  const readBy = async (method: MindSettings["reading"]) => {
    const mind = { ...asking.mind, reading: method };
    const readings = await Promise.all(presentations.map((each) => readLabels({ ...asking, mind }, each)));
    return { readings, verdict: combine(readings, mind), method };
  };
  try {
    return await readBy(asking.mind.reading);
  } catch (error) {
    if (toFailure(error).code !== CANNOT_WEIGH) throw error;
    return readBy("constrained");
  }
}

/** Text that ran into its limit ends at its last full sentence, or else with an ellipsis. */
export function tidy(text: string, truncated: boolean): string {
  const trimmed = text.trim();
  if (!truncated || trimmed === "") return trimmed;
  // A character may take several tokens, and the limit may fall between them.
  return FULL_SENTENCES.exec(trimmed)?.[0] ?? `${trimmed.replace(/\uFFFD$/, "")}…`;
}

export async function readSpeech(asking: Asking, presentation: Presentation, maxTokens: number) {
  const { model, mind, owner, seed } = asking;
  const prompt = { ...asking.opening, ending: presentation.ending, lead: presentation.lead };
  const stopAt = new Phrasing(mind).shared.speechEnds;
  const request = { prompt, owner, seed, temperature: mind.temperature, maxTokens, stopAt };
  const { text, truncated, cached = false } = await model.write(request);
  const message = tidy(text, truncated);
  const verdict: Verdict<string> = {
    answer: message === "" ? null : message,
    failure: message === "" ? "The model wrote nothing." : null,
    validMass: null,
    orderGap: null,
  };
  return { readings: [{ ...presentation, cached, text }], verdict, method: "text" as const };
}
