import { sum } from "simple-statistics";
import { expect, test } from "vitest";
import { InputError } from "../../../engine/errors.ts";
import { basesOf, referenceFor, shortName } from "../../../engine/minds/remote/address.ts";
import { complaintIn, failureOfNetwork, retryAfter } from "../../../engine/minds/remote/failures.ts";
import { departureTo } from "../../../engine/minds/remote/in-words.ts";
import { canWeigh, labelWeights, leadFor } from "../../../engine/minds/remote/label-weights.ts";
import {
  answerIn,
  readCompletion,
  readModels,
  speechIn,
  type Position,
} from "../../../engine/minds/remote/replies.ts";
import type { SavedServer } from "../../../engine/minds/remote/settings.ts";
import { fc } from "../../support/properties.ts";

const POINTS = Array.from({ length: 11 }, (_, point) => String(point));
const STOPS = ['"', "”", "\n"];

const position = (chances: Record<string, number>, token = "?"): Position => ({
  token,
  candidates: Object.entries(chances).map(([each, probability]) => ({ token: each, probability })),
});

test.each([
  ["http://h:8080", "http://h:8080/v1"],
  [" http://h:8080/ ", "http://h:8080/v1"],
  ["http://h/v1/", "http://h/v1"],
  ["http://h/v1/chat/completions", "http://h/v1"],
  ["https://h/api", "https://h/api/v1"],
  ["https://h/v1beta/openai/", "https://h/v1beta/openai"],
])("the API of %s is looked for at %s", (address, base) => {
  expect(basesOf(address)[0]).toBe(base);
});

test("an address keeps its origin or is refused, and a secret in it is never repeated", () => {
  fc.assert(
    fc.property(fc.oneof(fc.webUrl({ withQueryParameters: true }), fc.string()), (address) => {
      try {
        for (const base of basesOf(address)) expect(new URL(base).origin).toBe(new URL(address).origin);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
  );
  for (const address of ["http://me:hunter2@h", "http://h/v1?key=hunter2", "ftp://hunter2", "hunter2:80"])
    expect(() => basesOf(address)).toThrow(/^(?!.*hunter2)A server's address/);
});

test("a model's name shows no folder, and makes a reference with no slash", () => {
  expect(["/home/ana/q.gguf", "C:\\ana\\q.gguf", "models/q.gguf", "/srv/q/"].map(shortName)).toEqual([
    "q",
    "q",
    "q",
    "q",
  ]);
  expect(referenceFor(shortName("Qwen/Qwen3-8B"), "0123456789")).toBe("server:qwen-qwen3-8b-012345");
});

test("Retry-After is read in seconds and in each of HTTP's dates", () => {
  const now = Date.UTC(1994, 10, 6, 8, 49, 30);
  const dates = [
    "Sun, 06 Nov 1994 08:49:37 GMT",
    "Sunday, 06-Nov-94 08:49:37 GMT",
    "Sun Nov  6 08:49:37 1994",
  ];
  for (const header of ["7", ...dates]) expect(retryAfter(header, now)).toBe(7000);
  expect([null, "", "-1", "soon"].map((header) => retryAfter(header, now))).toEqual(Array(4).fill(undefined));
  fc.assert(fc.property(fc.string(), (header) => (retryAfter(header, now) ?? 0) >= 0));
});

test.each([
  ["ENOTFOUND", "server-unknown-host"],
  ["DEPTH_ZERO_SELF_SIGNED_CERT", "server-tls"],
  ["UNABLE_TO_VERIFY_LEAF_SIGNATURE", "server-tls"],
  ["UND_ERR_CONNECT_TIMEOUT", "server-timeout"],
  ["EHOSTUNREACH", "server-unreachable"],
])("%s is told as %s", (code, told) => {
  expect(failureOfNetwork("h", new TypeError("fetch failed", { cause: { code } })).code).toBe(told);
});

test("any JSON is read as a reply or refused, and never throws", () => {
  const choice = fc.record({ message: fc.record({ content: fc.jsonValue() }), logprobs: fc.jsonValue() });
  const nearly = fc.record({ choices: fc.array(choice), usage: fc.jsonValue(), data: fc.jsonValue() });
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), nearly), (json) => {
      expect(readCompletion(json)?.text ?? "").toBeTypeOf("string");
      expect(readModels(json) ?? []).toBeInstanceOf(Array);
      expect(complaintIn(JSON.stringify(json))).toBeTypeOf("string");
    }),
  );
});

test("“10” is told from “1” and from “12”, by a second request where the reply did not show it", async () => {
  const asked: string[] = [];
  const goOn = async (start: string) => (asked.push(start), [position({ 0: 0.5, 2: 0.25, ".": 0.25 })]);
  const weights = await labelWeights(POINTS, [position({ 1: 0.4, 7: 0.5, The: 0.1 })], {
    goOn,
    wholeNumbers: false,
  });
  expect([weights[1], weights[7], weights[10], sum(weights), asked]).toEqual([
    0.1,
    0.5,
    0.2,
    expect.closeTo(0.8),
    ["1"],
  ]);

  const whole = await labelWeights(POINTS, [position({ 1: 0.4, 10: 0.6 })], { goOn, wholeNumbers: true });
  expect([whole[1], whole[10], asked.length]).toEqual([0.4, 0.6, 1]);
});

test("a label counts with a space, in bold or with a stop, but not as the start of a word", async () => {
  const reply = [position({ " A": 0.25, "A.": 0.125, And: 0.125, "**": 0.5 }, "**"), position({ B: 0.5 })];
  const means = { goOn: () => undefined, wholeNumbers: false };
  expect(await labelWeights(["A", "B"], reply, means)).toEqual([0.375, 0.25]);
  expect([leadFor("Answer: ", ["A"]), leadFor("Answer: ", POINTS)]).toEqual(["Answer:", "Answer: "]);
});

test("whatever a server sends, weights are a part of one, and take a bounded number of requests", async () => {
  const token = fc.constantFrom("", " ", "*", "-", "0", "1", "10", " 1", "A", "1.");
  const positions = fc.array(
    fc.record({
      token,
      candidates: fc.array(fc.record({ token, probability: fc.double({ min: 0, max: 1, noNaN: true }) })),
    }),
    { maxLength: 3 },
  );
  await fc.assert(
    fc.asyncProperty(positions, positions, fc.boolean(), async (first, next, wholeNumbers) => {
      let requests = 0;
      const goOn = async () => (requests++, next);
      const weights = await labelWeights(["-1", ...POINTS], first, { goOn, wholeNumbers });
      return weights.every((weight) => weight >= 0) && sum(weights) <= 1 + 1e-9 && requests <= 12;
    }),
  );
});

test("labels are weighed only where the server can tell them all apart", () => {
  const server = {
    topLogprobs: 20,
    continues: false,
    wholeNumbers: false,
    enforcesFormat: true,
    thinks: false,
    refuses: [],
  };
  expect(canWeigh(server, ["A", "B"])).toBe(true);
  expect(canWeigh(server, POINTS)).toBe(false);
  expect(canWeigh({ ...server, wholeNumbers: true }, POINTS)).toBe(true);
  expect(canWeigh({ ...server, wholeNumbers: true }, ["-1", "0"])).toBe(false);
  expect(canWeigh({ ...server, continues: true, topLogprobs: 5 }, POINTS)).toBe(false);
});

test("a label is taken only from a reply that is that label and nothing else", () => {
  const read = (text: string) => answerIn(text, "Answer: ", { oneOf: POINTS });
  const clear = ['{"answer": "10"}', '```json\n{"answer":10}\n```', "Answer: 10", "**10**", " 10."];
  expect(clear.map(read)).toEqual(clear.map(() => "10"));
  for (const unclear of ['{"answer": "1', "1 or 2", "I would say 3", "11", "1.5", "null"])
    expect(read(unclear)).toBe(unclear);
  fc.assert(fc.property(fc.string(), (text) => text.includes(read(text))));
});

test("speech ends with its quotation, whether the server, the model or nobody opened it", () => {
  const said = (text: string, wasLed: boolean) => speechIn(text, '"', STOPS, wasLed).text;
  expect([said('"Hi." she said', true), said('Hi." she said', true), said("“Hi.” she said", false)]).toEqual([
    "Hi.",
    "Hi.",
    "Hi.",
  ]);
  expect(said('I like "it".\nMore', false)).toBe('I like "it".');
  fc.assert(fc.property(fc.string(), fc.boolean(), (text, wasLed) => text.includes(said(text, wasLed))));
});

test("the notice names the hosts that are elsewhere, and says when the way there is unencrypted", () => {
  const to = (...addresses: string[]) =>
    departureTo({
      endpoints: addresses.map((address) => ({ address })),
      inputPrice: 0,
      outputPrice: 0,
    } as SavedServer);
  expect(to("https://api.example/v1")).toMatch(/will leave this computer for api\.example\.$/);
  expect(to("http://localhost:1/v1", "http://gpu.example/v1")).toMatch(/for gpu\.example, unencrypted\.$/);
  expect(to("http://127.0.0.1.example/v1")).toContain("will leave");
  expect(to("http://[::1]:8080/v1")).toContain("on this computer");
});
