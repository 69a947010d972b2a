import pRetry from "p-retry";
import { setTimeout as delay } from "node:timers/promises";
import { InputError } from "../../errors.ts";
import type { ServerAbilities } from "../language-model.ts";
import { shortName } from "./address.ts";
import type { Endpoint } from "./endpoint.ts";
import { isPassing, MOST_STRIKES, ServerFailure } from "./failures.ts";
import { isCutShort } from "./label-weights.ts";
import { answerIn, type Completion, type ServedModel } from "./replies.ts";
import { bodyOf, OPTIONAL_PARAMETERS, type Ask, type Dialect } from "./requests.ts";
import type { Profile } from "./settings.ts";

const NAMES_LISTED = 20;
/** OpenAI and vLLM allow the first, and some others only the second. */
const TOP_LOGPROBS = [20, 5] as const;
/** One token in nearly every vocabulary. */
const LEAD = "Unfortunately";
/** No model would write it unless it had to. */
const FORCED_ANSWER = "Q7";
const WAIT_MILLISECONDS = { minTimeout: 100, maxTimeout: 500 };

/** No persona is in it. */
const QUESTION: Ask = {
  prompt: {
    instructions: "You answer briefly.",
    context: "",
    ending: "Which number comes after 9? Answer with one number.",
    lead: "",
  },
  maxTokens: 16,
  temperature: 1,
  topP: 1,
  seed: 1,
};

export interface Probing {
  /** Whether a failure that may pass is tried again, as often as a pool would. */
  isPatient: boolean;
  signal: AbortSignal;
  onReply: (completion: Completion) => void;
}

const isRejection = (error: unknown): error is ServerFailure =>
  error instanceof ServerFailure && error.code === "server-rejected";

/** After a plain question has worked, these mean that the server lacks what was added to it. */
const declines = (error: unknown) =>
  error instanceof ServerFailure &&
  ["server-rejected", "server-key", "server-wrong-path", "server-unknown-model"].includes(error.code);

const isCrash = (error: unknown) => error instanceof ServerFailure && error.code === "server-error";

function patiently<Result>(attempt: () => Promise<Result>, { isPatient, signal }: Probing): Promise<Result> {
  return pRetry(attempt, {
    retries: isPatient ? Infinity : 0,
    signal,
    ...WAIT_MILLISECONDS,
    shouldRetry: async ({ error, attemptNumber }) => {
      // Nothing listens there, or each try takes the whole time limit.
      if (!isPassing(error) || /refused|unknown-host|not-an-api/.test(error.code)) return false;
      if (error.code === "server-timeout" && attemptNumber > 1) return false;
      if (attemptNumber * error.remedy.strikes >= MOST_STRIKES) return false;
      await delay(error.waitMilliseconds ?? 0, undefined, { signal });
      return true;
    },
  });
}

/** Ollama adds a tag to a name, and Google a folder. */
export const findModel = (served: ServedModel[], name: string) =>
  served.find(({ id }) => id === name) ??
  served.find(({ id }) => [`${name}:latest`, `models/${name}`].includes(id) || shortName(id) === name);

export function namesOf(served: ServedModel[]): string {
  const more = served.length > NAMES_LISTED ? `, and ${served.length - NAMES_LISTED} more` : "";
  const names = served.slice(0, NAMES_LISTED).map(({ id }) => id);
  return (names.join(", ") || "none") + more;
}

/** It carries the names, for a form to offer. */
export class ModelNotChosen extends InputError {
  readonly names: string[];

  constructor(message: string, served: ServedModel[]) {
    super("server-unknown-model", message);
    this.names = served.map(({ id }) => id);
  }
}

/** A model that is named needs no list, and a server may have none, or keep it from this key. A question then decides. */
async function listOf(endpoint: Endpoint, name: string, probing: Probing) {
  try {
    const served = await patiently(() => endpoint.models(probing.signal), probing);
    return name !== "" && served?.length === 0 ? undefined : served;
  } catch (error) {
    const isOfTheList =
      declines(error) || isCrash(error) || (error as ServerFailure).code === "server-not-an-api";
    if (name !== "" && isOfTheList) return undefined;
    throw error;
  }
}

function choose({ host, base }: Endpoint, served: ServedModel[] | undefined, name: string): ServedModel {
  if (served === undefined) {
    if (name !== "") return { id: name, build: "" };
    throw new ServerFailure(
      "server-wrong-path",
      `${host} lists no models at ${new URL(base).pathname} (404). Check the path, or give the model's name.`,
    );
  }
  const chosen = name === "" && served.length === 1 ? served[0] : findModel(served, name);
  if (chosen !== undefined) return chosen;
  if (served.length === 0)
    throw new ModelNotChosen(`${host} has no model yet. Load one there first.`, served);
  const problem = name === "" ? "has several models. Name one of them" : `has no model named ${name}. It has`;
  throw new ModelNotChosen(`${host} ${problem}: ${namesOf(served)}.`, served);
}

/** Leaves out what the server rejects, one parameter at a time, until it answers. */
async function negotiate(send: (ask: Ask, dialect: Dialect) => Promise<Completion>) {
  const refuses: string[] = [];
  let firstRejection: unknown;
  for (;;) {
    try {
      const reply = await send({ ...QUESTION, stopAt: ["\n\n\n"] }, { refuses, thinks: false });
      return { reply, refuses: refuses.toSorted() };
    } catch (error) {
      if (!isRejection(error)) throw error;
      firstRejection ??= error;
      const left = [...OPTIONAL_PARAMETERS, "system"].filter((name) => !refuses.includes(name));
      const culprit = left.find((name) => new RegExp(`\\b${name}\\b`, "i").test(error.message)) ?? left[0];
      if (culprit === undefined) throw firstRejection;
      refuses.push(culprit);
    }
  }
}

type Try = (changes: Partial<Ask>) => Promise<Completion | undefined>;

/** A server may accept the parameter and send nothing, or only the token that it drew, or fewer without saying so. */
async function probabilitiesOf(attempt: Try): Promise<Pick<ServerAbilities, "topLogprobs" | "wholeNumbers">> {
  for (const asked of TOP_LOGPROBS) {
    const positions = (await attempt({ topLogprobs: asked }))?.positions ?? [];
    const given = positions[0]?.candidates.length ?? 0;
    if (given < 2) continue;
    const isUsual = TOP_LOGPROBS.some((limit) => limit === given);
    const tokens = positions.flatMap(({ candidates }) => candidates.map(({ token }) => token.trim()));
    return {
      topLogprobs: isCutShort(positions[0]!, asked) || isUsual ? given : asked,
      wholeNumbers: tokens.includes("10"),
    };
  }
  return { topLogprobs: 0, wholeNumbers: false };
}

/** Finds out, in four or so small requests, what an endpoint serves and how it can be asked. */
export async function probe(endpoint: Endpoint, name: string, probing: Probing): Promise<Profile> {
  const { signal, onReply } = probing;
  const served = await listOf(endpoint, name, probing);
  const { id: model, build } = choose(endpoint, served, name);
  const send = async (ask: Ask, dialect: Dialect) => {
    const reply = await patiently(() => endpoint.complete(bodyOf(model, ask, dialect), signal), probing);
    onReply(reply);
    return reply;
  };
  const { reply: plain, refuses } = await negotiate(send);
  // Some services hide a thought, which then shows only in that it leaves no room for an answer.
  const thinks = plain.hasThought || (plain.text === "" && plain.truncated);
  const attempt: Try = async (changes) => {
    const tryIt = () => send({ ...QUESTION, ...changes }, { refuses, thinks });
    try {
      return await tryIt();
    } catch (error) {
      if (declines(error)) return undefined;
      if (!isCrash(error)) throw error;
    }
    // A crash counts as a no only if a plain question still works, and this one fails again.
    await send(QUESTION, { refuses, thinks });
    return tryIt().catch((error: unknown) => (isCrash(error) ? undefined : Promise.reject(error)));
  };

  // A server that closes the given words as a turn of their own reads more than one token more.
  const led = thinks
    ? undefined
    : await attempt({ prompt: { ...QUESTION.prompt, lead: LEAD }, maxTokens: 1 });
  const continues = (led?.usage?.inputTokens ?? NaN) - (plain.usage?.inputTokens ?? NaN) === 1;
  const { topLogprobs, wholeNumbers } = thinks
    ? { topLogprobs: 0, wholeNumbers: false }
    : await probabilitiesOf(attempt);
  const format = { oneOf: [FORCED_ANSWER] };
  const formatted = await attempt({ format, maxTokens: 2 * QUESTION.maxTokens });
  return {
    model,
    build,
    isListed: served !== undefined,
    answersAs: plain.model ?? null,
    abilities: {
      topLogprobs,
      // The probe can miss them, so it is not relied on where a reply can be continued.
      wholeNumbers: wholeNumbers && !continues,
      continues,
      enforcesFormat: answerIn(formatted?.text ?? "", "", format) === FORCED_ANSWER,
      thinks,
      refuses: formatted === undefined ? [...refuses, "response_format"] : refuses,
    },
  };
}
