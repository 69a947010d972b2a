import { PopulaceError } from "../errors.ts";
import type { Relevance } from "../kernel/self/relevance.ts";

const LARGEST_BYTE = 127;

export interface Embedder {
  embed(texts: string[]): Promise<Float32Array[]>;
}

/** Inference is not bit-stable, so a vector is stored before it is used, and a replay reads it back. */
export interface VectorStore {
  find(text: string): Int8Array | undefined;
  add(text: string, vector: Int8Array): void;
}

/** A byte a dimension moves a cosine by under 0.01, and makes it exact arithmetic on any machine. */
function quantize(vector: Float32Array): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return Int8Array.from(vector, (value) => Math.round((value / largest) * LARGEST_BYTE));
}

function dot(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i]! * b[i]!;
  return sum;
}

/** Stands in where every vector must be on record. */
export const NO_EMBEDDER: Embedder = {
  embed: ([text]) =>
    Promise.reject(new PopulaceError("replay-differs", `The run file has no embedding of “${text}”.`)),
};

/** The cosine between embeddings. */
export function embeddingRelevance(embedder: Embedder, store: VectorStore): Relevance {
  return async (cues, texts) => {
    const vectors = new Map([...cues, ...texts].map((text) => [text, store.find(text)]));
    const missing = [...vectors.keys()].filter((text) => vectors.get(text) === undefined);
    const embedded = missing.length > 0 ? await embedder.embed(missing) : [];
    for (const [index, text] of missing.entries()) {
      // Another question may have stored it meanwhile, and then that one counts.
      if (store.find(text) === undefined) store.add(text, quantize(embedded[index]!));
      vectors.set(text, store.find(text));
    }
    const cosine = (a: Int8Array, b: Int8Array) => dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
    return cues.map((cue) => texts.map((text) => cosine(vectors.get(cue)!, vectors.get(text)!)));
  };
}

/** For retrieval that is never replayed. */
export function passingVectors(): VectorStore {
  const vectors = new Map<string, Int8Array>();
  return { find: (text) => vectors.get(text), add: (text, vector) => void vectors.set(text, vector) };
}
