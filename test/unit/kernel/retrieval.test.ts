import { describe, expect, test } from "vitest";
import { HOUR } from "../../../engine/kernel/calendar.ts";
import { lexicalRelevance } from "../../../engine/kernel/self/relevance.ts";
import { rank, type Memory, type RetrievalSettings } from "../../../engine/kernel/self/retrieval.ts";
import { MemoryStream } from "../../../engine/kernel/self/stream.ts";
import { embeddingRelevance, NO_EMBEDDER, passingVectors } from "../../../engine/minds/embeddings.ts";
import { fc } from "../../support/properties.ts";

const SETTINGS: RetrievalSettings = {
  capacity: 20,
  recalled: 3,
  hourlyDecay: 0.995,
  recencyWeight: 1,
  importanceWeight: 1,
  relevanceWeight: 1,
};
const eventAt = (hour: number) => ({ time: hour * HOUR, type: "a", agent: 0, other: -1, data: null });
const memoryAt = (id: number, hour: number, importance: number): Memory => ({
  id,
  event: eventAt(hour),
  importance,
  accessedAt: hour * HOUR,
});
const rounded = (values: number[]) => values.map((value) => Number(value.toFixed(4)));

describe("retrieval", () => {
  const memories = [memoryAt(0, 0, 9), memoryAt(1, 50, 1), memoryAt(2, 100, 3)];

  test("matches scores worked out by hand", () => {
    // Recency: 0.995^100 = 0.60577, 0.995^50 = 0.77831 and 1, which scale to 0, 0.43767 and 1.
    // Importance: 9, 1 and 3 scale to 1, 0 and 0.25. Relevance: 0.2, 0.6 and 0.1 scale to 0.2, 1 and 0.
    const ranked = rank(memories, [0.2, 0.6, 0.1], 100 * HOUR, SETTINGS);
    expect(ranked.map(({ memory }) => memory.id)).toEqual([1, 2, 0]);
    expect(rounded(ranked.map(({ score }) => score))).toEqual([1.4377, 1.25, 1.2]);
    expect(rounded(ranked.map(({ recency }) => recency))).toEqual([0.4377, 1, 0]);
  });

  test("follows its weights, and ignores a part that tells nothing apart", () => {
    const ranked = rank(memories, [0.5, 0.5, 0.5], 100 * HOUR, { ...SETTINGS, importanceWeight: 2 });
    expect(ranked.map(({ memory, score }) => [memory.id, Number(score.toFixed(4))])).toEqual([
      [0, 2],
      [2, 1.5],
      [1, 0.4377],
    ]);
  });

  test("by shared words matches a cosine worked out by hand", () => {
    // "You" and "a" are stop words, "saw" is in two texts and weighs ln 1.5, and every other word weighs ln 3.
    // The cue keeps "saw" and the stem of "parties". With a = ln² 1.5 and b = ln² 3, the cosines are
    // (a + b) ÷ √((a + b)(a + 2b)) = 0.7293, then a ÷ (a + b) = 0.1199, and 0.
    const [scores] = lexicalRelevance(
      ["Who SAW parties?"],
      ["You saw a loud party.", "You saw Ana.", "You slept."],
    );
    expect(rounded(scores!)).toEqual([0.7293, 0.1199, 0]);
  });

  test("by shared words is a cosine for any text, and reads Chinese", () => {
    const text = fc.string({ unit: "grapheme", maxLength: 30 });
    fc.assert(
      fc.property(text, fc.array(text, { maxLength: 8 }), (cue, texts) =>
        lexicalRelevance([cue], texts)[0]!.every((score) => score >= 0 && score <= 1 + 1e-9),
      ),
    );
    expect(lexicalRelevance(["聚会"], ["今天下雨", "明天有聚会"])[0]!.map(Math.sign)).toEqual([0, 1]);
  });

  test("by embedding asks for each text once, and needs no model for what is stored", async () => {
    const vectors: Record<string, number[]> = { east: [2, 0], north: [0, 3], between: [1, 1] };
    const asked: string[] = [];
    const embed = async (texts: string[]) =>
      texts.map((text) => (asked.push(text), Float32Array.from(vectors[text]!)));
    const store = passingVectors();
    const scores = await embeddingRelevance({ embed }, store)(["east"], ["north", "between", "east"]);
    expect([rounded(scores[0]!), asked]).toEqual([
      [0, 0.7071, 1],
      ["east", "north", "between"],
    ]);
    expect(await embeddingRelevance(NO_EMBEDDER, store)(["east"], ["north", "between", "east"])).toEqual(
      scores,
    );
    await expect(embeddingRelevance(NO_EMBEDDER, store)(["west"], [])).rejects.toThrow(
      "no embedding of “west”",
    );
  });
});

describe("the memory stream", () => {
  test("links a perception to its event, and refreshes what is drawn on", () => {
    const stream = new MemoryStream(SETTINGS);
    stream.add(eventAt(0), { importance: 6 });
    stream.add(eventAt(1), { importance: 2 });
    stream.add(eventAt(2), { importance: 9, perceives: 0 });
    stream.add(eventAt(9), { importance: 5, drawsOn: [1] });
    expect(stream.memories.map(({ importance, accessedAt }) => [importance, accessedAt / HOUR])).toEqual([
      [9, 0],
      [2, 9],
      [9, 2],
      [5, 9],
    ]);
  });

  test("stays within its capacity, in order, with the latest memory and each under its own id", () => {
    fc.assert(
      fc.property(
        fc.array(fc.integer({ min: 1, max: 10 }), { minLength: 1, maxLength: 150, size: "max" }),
        (importances) => {
          const stream = new MemoryStream(SETTINGS);
          importances.forEach((importance, hour) => stream.add(eventAt(hour), { importance }));
          const ids = stream.memories.map(({ id }) => id);
          expect(ids.length).toBeLessThanOrEqual(SETTINGS.capacity);
          expect(ids).toEqual(ids.toSorted((a, b) => a - b));
          expect(ids.at(-1)).toBe(importances.length - 1);
          expect(ids.map((id) => stream.find(id)!.event.time / HOUR)).toEqual(ids);
        },
      ),
    );
  });

  test("keeps what was important long after the routine around it has gone", () => {
    const stream = new MemoryStream(SETTINGS);
    for (let hour = 0; hour < 500; hour++) stream.add(eventAt(hour), { importance: hour === 3 ? 9 : 1 });
    expect([stream.find(3)?.importance, stream.find(4)]).toEqual([9, undefined]);
  });
});
