import { execFileSync } from "node:child_process";
import { globSync } from "node:fs";
import { join } from "node:path";
import { sum } from "simple-statistics";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { LoadedModel } from "../../engine/minds/language-model.ts";
import { llama } from "../../engine/minds/llama/device.ts";
import { loadLlamaModel } from "../../engine/minds/llama/load.ts";
import { PromptTokens } from "../../engine/minds/llama/prompt-tokens.ts";
import { checkGguf } from "../../engine/minds/models/gguf-file.ts";
import { newFolder, ROOT, truncatedCopy } from "../support/files.ts";
import { writeHugeGguf } from "../support/gguf-writer.ts";
import { reportMissing } from "../support/missing.ts";

const path = process.env.TEST_MODEL!;
const promptOf = (ending: string, context = "", lead = "") => ({
  instructions: "You are a helpful assistant.",
  context,
  ending,
  lead,
});
const lifeOf = (agent: number) =>
  `You are number ${agent}. ${"You live by the sea and like long walks. ".repeat(25)}`;

test("a model too large for memory is refused from its header", async () => {
  const huge = join(newFolder(), "huge.gguf");
  writeHugeGguf(huge);
  await expect(checkGguf(huge)).rejects.toThrow(
    /huge needs about 1100\.\d+ GB of memory, and this computer can give/,
  );
});

describe.runIf(path)("a real model", () => {
  let model: LoadedModel;
  beforeAll(async () => {
    model = await loadLlamaModel({
      path,
      name: "test",
      sha256: "",
      contextTokens: 1024,
      scratchFolder: newFolder(),
    });
  });
  afterAll(() => model.dispose());

  test.each([10, 300_000, 20_000_000])(
    "cut off after %d bytes, it is refused as truncated",
    async (bytes) => {
      await expect(checkGguf(truncatedCopy(path, bytes))).rejects.toThrow("cut.gguf is truncated");
    },
  );

  test("label probabilities carry what it knows, also for labels of two tokens", async () => {
    const capital = promptOf("What is the capital of France?", "", "The capital of France is ");
    const [rome, paris] = (await model.weigh({ prompt: capital, labels: ["Rome", "Paris"] })).probabilities;
    expect(paris).toBeGreaterThan(Math.max(0.5, 20 * rome!));

    const labels = Array.from({ length: 11 }, (_, point) => String(point));
    const { probabilities } = await model.weigh({
      prompt: promptOf("Count to ten.", "", "1, 2, 3, 4, 5, 6, 7, 8, 9, "),
      labels,
    });
    expect(probabilities[10]).toBeGreaterThan(0.8);
    expect(sum(probabilities)).toBeLessThanOrEqual(1.0001);
  });

  test("with more agents than sequences, prefixes are kept and give the answers of a cold reading", async () => {
    const { readers, sequences } = model.tuning!;
    const agents = Array.from({ length: readers * sequences + 2 }, (_, agent) => agent);
    const ask = (agent: number) =>
      model.weigh({
        prompt: promptOf("Rate the sea from 1 to 3.", lifeOf(agent), "Answer: "),
        labels: ["1", "2", "3"],
        owner: { cohort: "", agent },
      });
    const cold = await Promise.all(agents.map(ask));
    const readCold = model.meter.readTokens;
    const warm = await Promise.all(agents.map(ask));
    if (model.keepsPrefixes) expect(model.meter.readTokens - readCold).toBeLessThan(3 * agents.length);
    const gaps = warm.flatMap(({ probabilities }, agent) =>
      probabilities.map((chance, at) => Math.abs(chance - cold[agent]!.probabilities[at]!)),
    );
    expect(Math.max(...gaps)).toBeLessThan(0.06);
  });

  test("an agent's prefix goes with them between readers, and from reading to writing", async () => {
    const agents = [0, 1, 2, 3];
    const requestOf = (agent: number) => ({
      prompt: promptOf("Do you like the sea?", lifeOf(agent), "Answer:"),
      owner: { cohort: "moving", agent },
    });
    const weigh = (agent: number) => model.weigh({ ...requestOf(agent), labels: [" Yes", " No"] });
    const write = (agent: number) =>
      model.write({ ...requestOf(agent), seed: 1, temperature: 0, maxTokens: 2 });
    await Promise.all(agents.map(weigh));
    const readCold = model.meter.readTokens;
    await Promise.all(agents.map(write));
    await Promise.all(agents.map(weigh));
    if (model.keepsPrefixes) expect(model.meter.readTokens - readCold).toBeLessThan(3 * agents.length);
  });

  test("more replies than sequences are written at once, each to its own prompt", async () => {
    const words = [
      "apple",
      "river",
      "window",
      "garden",
      "tiger",
      "pencil",
      "candle",
      "bridge",
      "silver",
      "monkey",
    ];
    // Replies of uneven length keep new ones joining a batch, which is when logits could be mixed up.
    const asked = [...words, ...words, ...words];
    const replies = await Promise.all(
      asked.map((word, agent) =>
        model.write({
          prompt: promptOf("Go on.", "", `${word} ${word} ${word} ${word} ${word}`),
          seed: 1,
          temperature: 0,
          maxTokens: 2 + 2 * (agent % 3),
          owner: { cohort: "words", agent },
        }),
      ),
    );
    const found = replies.map(({ text }) => words.filter((word) => text.includes(word)).join());
    expect(found.filter((word, index) => word !== "" && word !== asked[index])).toEqual([]);
    expect(found.filter((word) => word === "").length).toBeLessThan(asked.length / 5);
  });

  test("text is streamed, varies with the seed, and ends where it is told to", async () => {
    const request = { prompt: promptOf("Tell a long story."), temperature: 1, maxTokens: 16 };
    const seen: string[] = [];
    const first = await model.write({ ...request, seed: 1 }, { onText: (text) => seen.push(text) });
    expect([seen.length, seen.at(-1), first.truncated]).toEqual([16, first.text, true]);
    expect((await model.write({ ...request, seed: 2 })).text).not.toBe(first.text);
    expect(await model.write({ ...request, seed: 1, stopAt: [" "] })).toEqual({
      text: expect.stringMatching(/^\s*\S+$/),
      truncated: false,
    });
  });

  test("constrained replies keep their format", async () => {
    const request = { prompt: promptOf("Pick one."), seed: 1, temperature: 1, maxTokens: 40 };
    expect((await model.write({ ...request, format: { oneOf: ["7", "10"] } })).text).toMatch(/^ ?(7|10)$/);
    expect(
      Object.keys(
        JSON.parse((await model.write({ ...request, format: { percentagesOf: ["A", "B"] } })).text),
      ),
    ).toEqual(["A", "B"]);
  });

  test("a prompt that is too long or called off fails alone", async () => {
    const ask = (context: string, signal?: AbortSignal) =>
      model.weigh({ prompt: promptOf("Yes?", context), labels: ["Yes", "No"] }, { signal });
    const [long, calledOff, fine] = await Promise.allSettled([
      ask(lifeOf(1).repeat(5)),
      ask("", AbortSignal.abort()),
      ask(""),
    ]);
    expect(long).toMatchObject({ reason: { code: "prompt-too-long" } });
    expect([calledOff!.status, fine!.status]).toEqual(["rejected", "fulfilled"]);
  });

  test("text that spells a control token stays text", async () => {
    const vocabulary = await (await llama()).loadModel({ modelPath: path, vocabOnly: true });
    const ends = (ending: string) =>
      new PromptTokens(vocabulary)
        .forWriting(promptOf(ending))
        .filter((token) => token === vocabulary.tokens.eos).length;
    expect(ends(`Hello ${vocabulary.tokens.eosString}`)).toBe(ends("Hello"));
  });

  test("it is offloaded through software Vulkan, and agrees with the processor", ({ skip }) => {
    const [driver] = globSync("/usr/share/vulkan/icd.d/lvp_icd*.json");
    if (driver === undefined) {
      reportMissing("the test of GPU offload", "On Debian or Ubuntu, install mesa-vulkan-drivers.");
      skip();
    }
    const weighWith = (env: object) =>
      JSON.parse(
        execFileSync(process.execPath, [join(ROOT, "test/support/weigh-once.ts"), path, newFolder()], {
          env: { ...process.env, ...env },
          encoding: "utf8",
        }),
      );
    const onGpu = weighWith({ GGML_VK_VISIBLE_DEVICES: "0", VK_ICD_FILENAMES: driver });
    const onCpu = weighWith({ POPULACE_DEVICE: "cpu" });
    expect(onGpu).toMatchObject({
      device: expect.stringContaining("llvmpipe"),
      gpuLayers: onGpu.totalLayers,
    });
    expect(onCpu.gpuLayers).toBe(0);
    expect(onCpu.probabilities[1]).toBeGreaterThan(0.1);
    expect(onGpu.probabilities[1]).toBeCloseTo(onCpu.probabilities[1], 1);
  });
});
