import { sum } from "simple-statistics";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import type { Question } from "../../../engine/kernel/question.ts";
import { withCache } from "../../../engine/minds/answer-cache.ts";
import { chatFrameOf } from "../../../engine/minds/llama/chat-frame.ts";
import { fitOn, type Device } from "../../../engine/minds/llama/device.ts";
import { continuationsFor, labelProbabilities } from "../../../engine/minds/llama/label-paths.ts";
import { ModelSlot } from "../../../engine/minds/model-slot.ts";
import { fill } from "../../../engine/minds/prompts/templates.ts";
import { present } from "../../../engine/minds/prompts/presentation.ts";
import { combine, readLabels, tidy } from "../../../engine/minds/reading.ts";
import { mindSettings } from "../../../engine/minds/settings.ts";
import { rehearse } from "../../../engine/study/planning/rehearsal.ts";
import { historyOf, smokeOf, stageOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";
import { scriptedModel, sourceOf, type Script } from "../../support/scripted-model.ts";

const base = { id: "q", title: "", features: z.null(), prompt: "Well?", words: () => ({}), ruleInWords: "" };
const choice: Question = {
  ...base,
  form: "choice",
  options: () => ["tea", "coffee", "water"],
  rule: () => [],
};
const rating: Question = {
  ...base,
  form: "rating",
  scale: () => ({ min: 1, max: 3, minLabel: "cold", maxLabel: "hot" }),
  rule: () => 1,
};

async function read(question: Question, script: Script, settings = {}) {
  const mind = mindSettings.parse(settings);
  const asking = {
    model: scriptedModel(script),
    mind,
    opening: { instructions: "", context: "" },
    owner: { cohort: "", agent: 0 },
    seed: 1,
  };
  const { presentations } = present(question, null, null, mind);
  return combine(await Promise.all(presentations.map((shown) => readLabels(asking, shown))), mind);
}

describe("reading a choice", () => {
  const favoursFirst = { weigh: () => [0.4, 0.05, 0.05] };

  test("a liking for the first place cancels out over rotations, and is reported", async () => {
    const verdict = await read(choice, favoursFirst);
    for (const chance of verdict.answer!) expect(chance).toBeCloseTo(1 / 3);
    expect(verdict.validMass).toBeCloseTo(0.5);
    expect(verdict.orderGap).toBeCloseTo(0.7);
  });

  test("it cancels out over both directions of a scale, unless correction is off", async () => {
    expect((await read(rating, favoursFirst)).answer).toEqual([0.45, 0.1, 0.45]);
    expect((await read(rating, favoursFirst, { correctPositionBias: false })).answer).toEqual([
      0.8, 0.1, 0.1,
    ]);
  });

  test("a real preference survives", async () => {
    const likesCoffee: Script = {
      weigh: ({ prompt, labels }) =>
        labels.map((label) => Number(prompt.ending.includes(`${label}. coffee`))),
    };
    const feelsHot: Script = {
      weigh: ({ prompt, labels }) => labels.map((label) => Number(prompt.ending.includes(`${label} is hot`))),
    };
    expect(await read(choice, likesCoffee)).toMatchObject({ answer: [0, 1, 0], orderGap: 0 });
    expect(await read(rating, feelsHot)).toMatchObject({ answer: [0, 0, 1], orderGap: 0 });
  });

  test("constrained samples and stated percentages become distributions too", async () => {
    expect((await read(rating, { write: () => " 3" }, { reading: "constrained" })).answer).toEqual([
      0.5, 0, 0.5,
    ]);
    const stated = { write: () => '{"1": 10, "2": 10, "3": 30}' };
    expect((await read(rating, stated, { reading: "stated", correctPositionBias: false })).answer).toEqual([
      0.2, 0.2, 0.6,
    ]);
  });

  test.each([
    ["little mass", { weigh: () => [0.01, 0, 0] }, "probabilities", "only 1.0%"],
    ["no number", { weigh: () => [Number.NaN, 0, 0] }, "probabilities", "none of the allowed"],
    ["another word", { write: () => "maybe" }, "constrained", "none of the allowed"],
    ["cut JSON", { write: () => '{"1": 10, "2"' }, "stated", "none of the allowed"],
    ["a missing option", { write: () => '{"1": 10}' }, "stated", "none of the allowed"],
  ])("%s is a failure, and not a guess", async (_, script, reading, cause) => {
    expect(await read(rating, script, { reading })).toMatchObject({
      answer: null,
      failure: expect.stringContaining(cause),
    });
  });
});

describe("labels of several tokens", () => {
  test("1 and 10 take one pass, and share the probability of their first token", () => {
    const paths = [[0], [1], [1, 0]];
    expect(continuationsFor(paths)).toEqual([[1]]);
    const chances = labelProbabilities(paths, (token, after) =>
      after.length === 0 ? [0.2, 0.6][token]! : 0.25,
    );
    expect(chances.map((chance) => chance.toFixed(2))).toEqual(["0.20", "0.45", "0.15"]);
  });

  test("the passes reach every needed place, and no probability is counted twice", () => {
    const path = fc.array(fc.nat(2), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(fc.uniqueArray(path, { minLength: 1, selector: String }), (paths) => {
        const read = new Set(
          continuationsFor(paths).flatMap((fed) => ["", ...fed.map((_, at) => fed.slice(0, at + 1).join())]),
        );
        const chances = labelProbabilities(paths, (_, after) =>
          read.has(after.join()) ? 1 / 3 : Number.NaN,
        );
        expect(sum(chances)).toBeLessThanOrEqual(1 + 1e-12);
      }),
    );
  });
});

describe("chat templates", () => {
  const tokens = { bos: "<s>", eos: "</s>" };
  const turns =
    "{{ bos_token }}{% for m in messages %}[{{ m.role }}]{{ m.content }}{{ eos_token }}{% endfor %}[reply]";

  test("the frame is the model's own, with thinking off", () => {
    const template = `${turns}{% if enable_thinking is defined and not enable_thinking %}<no-thought>{% endif %}`;
    expect(chatFrameOf(template, tokens)).toEqual({
      beforeSystem: "<s>[system]",
      beforeUser: "</s>[user]",
      beforeReply: "</s>[reply]<no-thought>",
    });
  });

  test("a thought that the template opens anyway is closed", () => {
    expect(chatFrameOf(`${turns}<think>`, tokens).beforeReply).toBe("</s>[reply]<think>\n</think>\n\n");
  });

  test("a template with no system role takes one user message", () => {
    const template = `{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}${turns}`;
    expect(chatFrameOf(template, tokens)).toMatchObject({ beforeSystem: "<s>[user]", beforeUser: null });
  });

  test("today's date stays out, and a broken template is named as the cause", () => {
    expect(chatFrameOf(`{{ strftime_now('%Y') }}${turns}`, tokens).beforeSystem).toContain("2024");
    expect(() => chatFrameOf("{% for", tokens)).toThrow("chat template cannot be used");
  });
});

test("any text passes through a prompt unchanged", () => {
  const text = fc.oneof(fc.string(), fc.constantFrom("{{topic}}", '<b> & "q"', "$&"));
  fc.assert(fc.property(text, (topic) => fill("On {{topic}}.", { topic }) === `On ${topic}.`));
});

test("text that hit its limit ends at a sentence", () => {
  expect(tidy(" It costs 3.50. Really! And th", true)).toBe("It costs 3.50. Really!");
  expect(tidy("It costs 3.50 and", true)).toBe("It costs 3.50 and…");
  expect(tidy("No full stop", false)).toBe("No full stop");
});

test("the cache needs the same model, words and seed, and ignores who asks", async () => {
  const stored = new Map<string, string>();
  const cached = (modelHash: string) =>
    withCache(scriptedModel(), modelHash, {
      find: (key) => stored.get(key),
      add: (key, reply) => void stored.set(key, reply),
    });
  const prompt = { instructions: "", context: "a", ending: "b", lead: "" };
  const request = { prompt, seed: 1, temperature: 1, maxTokens: 5 };
  const first = await cached("x").write(request);
  expect(await cached("x").write({ ...request, owner: { cohort: "c", agent: 1 } })).toEqual({
    ...first,
    cached: true,
  });
  const others = [
    cached("y").write(request),
    cached("x").write({ ...request, seed: 2 }),
    cached("x").write({ ...request, prompt: { ...prompt, ending: "B" } }),
  ];
  for (const reply of await Promise.all(others)) expect(reply.cached).toBeUndefined();
});

test("a model in use is shared, and another is refused or waits", async () => {
  const slot = new ModelSlot(sourceOf(scriptedModel()));
  const need = (reference: string, whenBusy: "wait" | "refuse") => ({
    reference,
    contextTokens: 512,
    whenBusy,
  });
  const study = Promise.withResolvers<void>();
  const order: string[] = [];
  const first = slot.use(need("a", "wait"), () => study.promise.then(() => order.push("a")));
  expect(await slot.use(need("a", "refuse"), async () => "shared")).toBe("shared");
  await expect(slot.use(need("b", "refuse"), async () => 0)).rejects.toThrow("Scripted is in use");
  const second = slot.use(need("b", "wait"), async () => order.push("b"));
  study.resolve();
  await Promise.all([first, second]);
  expect(order).toEqual(["a", "b"]);
});

test("whether a model fits counts shared memory once", () => {
  const device: Device = {
    name: "",
    gpu: "cuda",
    cores: 4,
    threads: 4,
    memoryBytes: 16e9,
    gpuMemoryBytes: 8e9,
    sharedBytes: 0,
  };
  expect([5e9, 9e9, 25e9].map((bytes) => fitOn(device, bytes))).toEqual(["gpu", "split", "no"]);
  expect(fitOn({ ...device, gpu: "metal", sharedBytes: 8e9 }, 15e9)).toBe("no");
  expect(fitOn({ ...device, gpu: null, gpuMemoryBytes: 0 }, 5e9)).toBe("cpu");
});

test("one drawn order cancels position bias over many answers, at one call each", async () => {
  const model = scriptedModel({ weigh: ({ labels }) => labels.map((_, place) => Number(place === 0)) });
  const items = [{ id: "q", options: ["a", "b", "c"] }];
  const values = {
    "population.agents": 900,
    "mind.drawOneOrder": true,
    arms: null,
    outcomes: [],
    "systems.survey.questionnaires.opinions.items": items,
  };
  const { metrics } = await historyOf(rehearse(stageOf(smokeOf("poll", values)), model));
  expect(model.requests).toHaveLength(900);
  for (const [, , share] of metrics) expect(share).toBeCloseTo(1 / 3, 1);
});
