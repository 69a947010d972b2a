import { afterAll, expect } from "vitest";
import { Reception } from "../../engine/bridge/reception.ts";
import { RequestLog } from "../../engine/bridge/request-log.ts";
import { parseSettings, secretNameOf } from "../../engine/bridge/settings.ts";
import { parseQueueUrl, partsOf } from "../../engine/cluster/address.ts";
import { InputError } from "../../engine/errors.ts";
import { readChoice, tidy } from "../../engine/minds/reading.ts";
import { basesOf } from "../../engine/minds/remote/address.ts";
import { complaintIn, quoted } from "../../engine/minds/remote/failures.ts";
import { labelWeights } from "../../engine/minds/remote/label-weights.ts";
import { answerIn, readCompletion, readModels, speechIn } from "../../engine/minds/remote/replies.ts";
import { fuzz, requireFinite } from "../support/fuzzing.ts";
import { openLab, smokeOf } from "../support/lab.ts";
import { mutatedJson, mutatedJsonText, mutatedText, oneOf } from "../support/mutations.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const LABELS = ["1", "2", "10"];
const candidates = ["1", " 2", "**", "10"].map((token, rank) => ({ token, logprob: -1 - rank }));
const COMPLETION = {
  model: "tiny",
  choices: [
    {
      finish_reason: "stop",
      message: { content: '<think>Hm.</think>```json{"answer": 2}```' },
      logprobs: {
        content: [
          { token: "1", top_logprobs: candidates },
          { token: "0", top_logprobs: candidates },
        ],
      },
    },
  ],
  usage: { prompt_tokens: 9, completion_tokens: 2 },
};

fuzz("a server's completions", 300, mutatedJson(COMPLETION), async (json) => {
  const reply = readCompletion(json);
  if (reply === undefined) throw new InputError("refused", quoted(complaintIn(JSON.stringify(json))));
  const weights = await labelWeights(LABELS, reply.positions, { goOn: () => undefined, wholeNumbers: false });
  requireFinite({ reply, weights });
  expect(Math.min(...weights)).toBeGreaterThanOrEqual(0);
  expect([...LABELS, reply.text]).toContain(answerIn(reply.text, "Answer:", { oneOf: LABELS }));
  expect(reply.text).toContain(speechIn(reply.text, 'I say: "', ['"', "\n"], false).text);
});

fuzz(
  "a server's list of models",
  100,
  mutatedJson({ data: [{ id: "a", root: "/m/a.gguf", meta: { n_params: 1, size: 2 } }] }),
  (json) => {
    for (const model of readModels(json) ?? [])
      expect(model).toEqual({ id: expect.any(String), build: expect.any(String) });
  },
);

const study = smokeOf("polarization", { arms: [{ id: "main" }], replicates: 1 });
const REPLIES = { stated: '{"1": 20, "2": 70.5, "10": 0}', constrained: "10" };

fuzz(
  "a model's written answers",
  200,
  oneOf(REPLIES, (text) => mutatedText(text)),
  async ([reading, text]) => {
    const asking = {
      model: scriptedModel({ write: () => text }),
      mind: { ...study.mind, reading: reading as keyof typeof REPLIES },
      opening: { instructions: "", context: "" },
      owner: { cohort: "", agent: 0 },
      seed: 1,
    };
    const { verdict } = await readChoice(asking, [
      { ending: "", lead: "", labels: LABELS, meanings: [0, 1, 2] },
    ]);
    if (verdict.answer === null) expect(verdict.failure).not.toBeNull();
    else expect(verdict.answer.reduce((sum, share) => sum + share)).toBeCloseTo(1, 9);
    expect(tidy(text, true).length).toBeLessThanOrEqual(text.length + 1);
  },
);

const lab = openLab(scriptedModel());
afterAll(() => lab.engine.close());
const run = (await lab.run(study, 1)).runs[0]!.id;
const REQUESTS = {
  message: { id: "m", run, agent: 0, text: "News.", title: "News", importance: 5, stance: 1 },
  interview: { version: 1, id: "i", run, agent: 1, question: "Why?", time: 0 },
  survey: {
    id: "s",
    run,
    mind: "rules",
    share: 0.5,
    who: { agents: [0, 1] },
    items: [{ id: "a", type: "rating", text: "How much?", min: 1, max: 5 }],
  },
};

fuzz("MQTT requests", 60, oneOf(REQUESTS, mutatedJsonText), async ([kind, json]) => {
  const replies: { error?: { code: string; message: string } }[] = [];
  const log = new RequestLog();
  const reception = new Reception({
    means: lab.engine,
    log,
    model: () => "scripted",
    reply: (_, fields) => replies.push(fields),
  });
  await reception.receive({ topic: `populace/in/${kind}`, payload: Buffer.from(json), isRetained: false });
  expect(replies).toHaveLength(1);
  const { error } = replies[0]!;
  if (error?.code === "unexpected") throw new Error(JSON.stringify(log.recent));
  if (error) throw new InputError(error.code, error.message);
});

const ADDRESSES = {
  queue: "rediss://ana:p%40ss@queue.example:6380/2",
  server: "https://models.example:8080/v1/chat/completions",
  broker: "wss://broker.example:443/mqtt",
};

fuzz(
  "addresses, which are read and never called",
  300,
  oneOf(ADDRESSES, (text) => mutatedText(text, ["%", "@", "#", "[::1]"])),
  ([kind, text]) => {
    if (kind === "server") for (const base of basesOf(text)) expect(URL.canParse(base)).toBe(true);
    if (kind === "broker") expect(secretNameOf(parseSettings({ address: text }))).toMatch(/^mqtt /);
    if (kind !== "queue") return;
    const { address } = parseQueueUrl(text);
    requireFinite(partsOf(address));
    expect(parseQueueUrl(address)).toEqual({ address, password: undefined });
  },
);
