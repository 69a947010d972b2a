import { setImmediate } from "node:timers/promises";
import type { LlamaContextSequence } from "node-llama-cpp";
import { expect, test } from "vitest";
import type { PromptOwner, Weighed, Written } from "../../engine/minds/language-model.ts";
import type { Lane } from "../../engine/minds/llama/lane.ts";
import type { PromptTokens } from "../../engine/minds/llama/prompt-tokens.ts";
import { Reader } from "../../engine/minds/llama/reader.ts";
import { ThreadBudget } from "../../engine/minds/llama/thread-budget.ts";
import { Waves } from "../../engine/minds/llama/waves.ts";

const LANES = 4;
const prompt = { instructions: "", context: "", ending: "", lead: "" };

/** Answers with the number of its reader, so that a test sees who read what. */
function laneOf(reader: number, canMove: boolean): Lane {
  let held: PromptOwner | undefined;
  const sequence = {
    model: { detokenize: () => String(reader) },
    async *evaluate() {
      for (;;) yield await setImmediate(0);
    },
  } as unknown as LlamaContextSequence;
  const lane: Partial<Lane> = {
    sequence,
    prepareToWrite: async (writer) => writer.writeOn(sequence),
    canMove,
    holds: (owner) => owner !== undefined && owner.agent === held?.agent,
    handTo: async (owner) => void (held = owner),
    weigh: () => setImmediate([reader]),
  };
  return lane as Lane;
}

function twoReaders({ canMove }: { canMove: boolean }) {
  const readers = [0, 1].map(
    (reader) => new Reader(Array.from({ length: LANES }, () => laneOf(reader, canMove))),
  );
  const tokens = {
    forWeighing: () => ({ tokens: [], paths: [] }),
    forWriting: () => [],
  } as unknown as PromptTokens;
  const meter = {
    reusedTokens: 0,
    readTokens: 0,
    readMilliseconds: 0,
    writtenTokens: 0,
    writeMilliseconds: 0,
  };
  const waves = new Waves(readers, tokens, meter, new ThreadBudget({ maxThreads: 0 }, 2), false);
  const readerOf = async (agent: number) => {
    const reply = Promise.withResolvers<Weighed>();
    waves.add({ kind: "weigh", request: { prompt, labels: [], owner: { cohort: "", agent } }, reply });
    return (await reply.promise).probabilities[0];
  };
  const writerOf = async (agent: number) => {
    const reply = Promise.withResolvers<Written>();
    const request = { prompt, seed: 0, temperature: 0, maxTokens: 3, owner: { cohort: "", agent } };
    waves.add({ kind: "write", request, reply });
    return Number((await reply.promise).text);
  };
  return {
    meter,
    readersOf: (...agents: number[]) => Promise.all(agents.map(readerOf)),
    writersOf: (...agents: number[]) => Promise.all(agents.map(writerOf)),
  };
}

test("readers share a batch, and all of an agent's readings go to the one that holds them", async () => {
  const { readersOf } = twoReaders({ canMove: true });
  expect(await readersOf(0, 0, 1, 1, 2, 2, 3, 3)).toEqual([0, 0, 1, 1, 0, 0, 1, 1]);
  expect(await readersOf(3, 2, 1, 0)).toEqual([1, 0, 1, 0]);
  expect(await readersOf(1)).toEqual([1]);
});

test.each([
  { canMove: true, readers: [0, 1] },
  { canMove: false, readers: [0, 0] },
])("two agents of one reader go to $readers when canMove is $canMove", async ({ canMove, readers }) => {
  const { readersOf } = twoReaders({ canMove });
  expect([await readersOf(0), await readersOf(1)]).toEqual([[0], [0]]);
  expect(await readersOf(0, 1)).toEqual(readers);
});

test("the second reader writes only when the first has too few lanes, and then keeps its own agents", async () => {
  const { writersOf, readersOf } = twoReaders({ canMove: true });
  expect(await writersOf(0, 1, 2, 3)).toEqual([0, 0, 0, 0]);
  expect(await writersOf(4, 5, 6, 7, 8, 9)).toEqual([0, 0, 0, 1, 1, 1]);
  expect(await writersOf(9, 8, 7, 6, 5, 4)).toEqual([1, 1, 1, 0, 0, 0]);
  expect(await writersOf(9)).toEqual([0]);
  expect(await readersOf(9)).toEqual([0]);
});

test("readers side by side do not meter the same time twice", async () => {
  const { writersOf, meter } = twoReaders({ canMove: true });
  const started = performance.now();
  await writersOf(...Array.from({ length: 100 }, (_, agent) => agent));
  expect(meter.readMilliseconds + meter.writeMilliseconds).toBeLessThanOrEqual(performance.now() - started);
  expect(meter.writtenTokens).toBe(300);
});
