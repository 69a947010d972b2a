import { sum } from "simple-statistics";
import type { ServerAbilities } from "../language-model.ts";
import type { Position } from "./replies.ts";

/** A beginning that is less likely is not worth a request, and is left out of the valid mass. */
const LEAST_WORTH_ASKING = 0.002;
/** Spaces and bold type come before a label and change nothing. They are followed only where much hangs on them. */
const FILLER = /^[\s*]+/;
const LEAST_FILLER_WORTH_ASKING = 0.05;
const MOST_FURTHER_REQUESTS = 12;
const NEARLY_ALL = 0.95;
const SMALL_NUMBER = /^\d{1,2}$/;

/** The reply's positions after `start` has been written for the model. Nothing, where that cannot be done. */
export type GoOn = (start: string) => Promise<Position[]> | undefined;

/** Whether a server's log-probabilities can tell all these labels apart. */
export function canWeigh({ topLogprobs, continues, wholeNumbers }: ServerAbilities, labels: string[]) {
  const isOneToken = (label: string) => label.length === 1 || (wholeNumbers && SMALL_NUMBER.test(label));
  return labels.length <= topLogprobs && (continues || labels.every(isOneToken));
}

/** Whether a server has left out tokens that matter, and not only those that the model rules out. */
export function isCutShort({ candidates }: Position, needed: number): boolean {
  return candidates.length < needed && sum(candidates.map(({ probability }) => probability)) < NEARLY_ALL;
}

/** Tokenizers join a space to the letter after it, and keep it apart from a digit. */
export const leadFor = (lead: string, labels: string[]) =>
  labels.every((label) => /^\d/.test(label)) ? lead : lead.trimEnd();

/**
 * The probability of each label, from the likeliest tokens at the start of a reply. Where a token may be only the
 * beginning of a label, as “1” is of “10”, what follows it is read too.
 */
export async function labelWeights(
  labels: string[],
  first: Position[],
  { goOn, wholeNumbers }: { goOn: GoOn; wholeNumbers: boolean },
): Promise<number[]> {
  const weights = labels.map(() => 0);
  let requestsLeft = MOST_FURTHER_REQUESTS;
  const mayGoOn = (text: string) =>
    labels.some((label) => {
      const isWhole = wholeNumbers && text !== "" && SMALL_NUMBER.test(label);
      return label.length > text.length && label.startsWith(text) && !isWhole;
    });

  async function read(start: string, chance: number, [position, ...rest]: Position[]): Promise<void> {
    const begun = start.replace(FILLER, "");
    let goesOn = 0;
    for (const { token, probability } of position?.candidates ?? []) {
      const text = (start + token).replace(FILLER, "");
      // A digit that makes no label, as in “12”, still means that the answer was not “1”.
      if (/^\d/.test(token)) goesOn += probability;
      if (token === "") continue;
      const share = chance * probability;
      if (mayGoOn(text)) {
        const isWorthAsking = share >= (text === "" ? LEAST_FILLER_WORTH_ASKING : LEAST_WORTH_ASKING);
        const isKnown = token === position!.token && rest.length > 0;
        const next = isKnown ? rest : isWorthAsking && requestsLeft-- > 0 && (await goOn(start + token));
        if (next) await read(start + token, share, next);
        continue;
      }
      const label = text.replace(/[\s*.)]+$/, "");
      if (label !== begun && labels.includes(label)) weights[labels.indexOf(label)]! += share;
    }
    if (labels.includes(begun)) weights[labels.indexOf(begun)]! += chance * Math.max(0, 1 - goesOn);
  }

  await read("", 1, first);
  // Rounded log-probabilities can add up to a little more than all.
  const total = Math.max(1, sum(weights));
  return weights.map((weight) => weight / total);
}
