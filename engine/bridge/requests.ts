import { z } from "zod";
import { InputError } from "../errors.ts";
import { isDeeperThan } from "../inputs/json.ts";
import { LONGEST_QUESTION } from "../systems/survey/questionnaire.ts";
import { count } from "../wording.ts";
import { PROTOCOL_VERSION, REQUEST_KINDS, type RequestKind } from "./topics.ts";

const LARGEST_REQUEST_BYTES = 64_000;
const DEEPEST_NESTING = 8;
const ISSUES_IN_A_MESSAGE = 5;

const id = z
  .string("is missing, or is not text")
  .regex(/^[A-Za-z0-9][\w-]{0,63}$/, "must be up to 64 letters, digits, hyphens and underscores");
const wholeNumber = z.int("must be a whole number").nonnegative("must not be negative");
const wording = z
  .string("is missing, or is not text")
  .trim()
  .min(1, "must not be empty")
  .max(LONGEST_QUESTION, `must have at most ${count(LONGEST_QUESTION)} characters`);
const common = {
  version: z.literal(PROTOCOL_VERSION, `must be ${PROTOCOL_VERSION}`).optional(),
  id,
  run: z.string("is missing, or is not text").max(200, "is too long"),
};
/** The study's own schema checks these. */
const passedOn = z.unknown().optional();

const SCHEMAS = {
  message: z.strictObject({
    ...common,
    agent: wholeNumber,
    text: wording,
    title: passedOn,
    from: passedOn,
    importance: passedOn,
    emotion: passedOn,
    topic: passedOn,
    stance: passedOn,
  }),
  interview: z.strictObject({
    ...common,
    agent: wholeNumber,
    question: wording,
    time: wholeNumber.optional(),
  }),
  survey: z.strictObject({
    ...common,
    title: passedOn,
    items: z.array(z.unknown(), "must be a list of questions").min(1, "must have a question"),
    agent: wholeNumber.optional(),
    who: passedOn,
    share: passedOn,
    time: wholeNumber.optional(),
    mind: z.enum(["rules", "model"], "must be rules or model").optional(),
  }),
};

export type RequestOf<Kind extends RequestKind> = z.output<(typeof SCHEMAS)[Kind]>;
export type Request = { [Kind in RequestKind]: { kind: Kind } & RequestOf<Kind> }[RequestKind];

const bad = (message: string) => new InputError("bad-request", message);

export function readJson(payload: Buffer): unknown {
  if (payload.length > LARGEST_REQUEST_BYTES)
    throw new InputError("too-large", `A request may have at most ${count(LARGEST_REQUEST_BYTES)} bytes.`);
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(payload));
  } catch {
    throw bad("A request must be JSON in UTF-8.");
  }
}

/** Even a request that is otherwise wrong is answered under its id. */
export const idIn = (json: unknown) => z.object({ id }).safeParse(json).data?.id ?? null;

export const kindOf = (topic: string) => REQUEST_KINDS.find((kind) => topic.endsWith(`/${kind}`)) ?? null;

export function parseRequest(kind: RequestKind | null, json: unknown): Request {
  if (kind === null) throw bad(`A request's topic must end in one of ${REQUEST_KINDS.join(", ")}.`);
  if (isDeeperThan(json, DEEPEST_NESTING))
    throw bad(`A request may be nested at most ${DEEPEST_NESTING} levels deep.`);
  const parsed = SCHEMAS[kind].safeParse(json);
  if (parsed.success) return { kind, ...parsed.data } as Request;
  const problems = parsed.error.issues
    .slice(0, ISSUES_IN_A_MESSAGE)
    .map(({ path, message }) => `${path.join(".")} ${message}`.trim());
  throw bad(`The request is not valid: ${problems.join("; ")}.`);
}
