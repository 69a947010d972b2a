import { messageOf, PopulaceError } from "../../errors.ts";
import type { LoadedEmbedder } from "../language-model.ts";
import { llama, threadsFor } from "./device.ts";

/** A memory is a sentence or two. What a longer text is about shows in its beginning. */
const MOST_TOKENS = 512;
/** The model adds marks of its own around a text. */
const MARK_TOKENS = 4;

export async function loadLlamaEmbedder(
  path: string,
  identity: LoadedEmbedder["identity"],
): Promise<LoadedEmbedder> {
  const backend = await llama();
  try {
    const model = await backend.loadModel({ modelPath: path });
    const contextSize = Math.min(MOST_TOKENS, model.trainContextSize);
    // An encoder must see a whole text in one batch.
    const context = await model.createEmbeddingContext({
      contextSize,
      batchSize: contextSize,
      threads: threadsFor(backend),
    });
    const embedOne = async (text: string) => {
      const { vector } = await context.getEmbeddingFor(
        model.tokenize(text).slice(0, contextSize - MARK_TOKENS),
      );
      return Float32Array.from(vector);
    };
    return { identity, embed: (texts) => Promise.all(texts.map(embedOne)), dispose: () => model.dispose() };
  } catch (error) {
    throw new PopulaceError("model-unloadable", `${identity.name} could not be loaded: ${messageOf(error)}`);
  }
}
