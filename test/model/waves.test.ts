import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import type { PromptOwner, Weighed } from "../../engine/minds/language-model.ts";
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
  const lane: Partial<Lane> = {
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
  const tokens = { forWeighing: () => ({ tokens: [], paths: [] }) } as unknown as PromptTokens;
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
  return (...agents: number[]) => Promise.all(agents.map(readerOf));
}

test("readers share a batch, and all of an agent's readings go to the one that holds them", async () => {
  const readersOf = twoReaders({ canMove: true });
  expect(await readersOf(0, 0, 1, 1, 2, 2, 3, 3)).toEqual([0, 0, 1, 1, 0, 0, 1, 1]);
  expect(await readersOf(3, 2, 1, 0)).toEqual([1, 0, 1, 0]);
  expect(await readersOf(1)).toEqual([1]);
});

test.each([
  { canMove: true, readers: [0, 1] },
  { canMove: false, readers: [0, 0] },
])("two agents of one reader go to $readers when canMove is $canMove", async ({ canMove, readers }) => {
  const readersOf = twoReaders({ canMove });
  expect([await readersOf(0), await readersOf(1)]).toEqual([[0], [0]]);
  expect(await readersOf(0, 1)).toEqual(readers);
});
