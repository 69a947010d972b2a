import type { LedgerEntry } from "../../engine/minds/ledger.ts";
import { llama, llamaLibrary, threadsFor } from "../../engine/minds/llama/device.ts";
import { PromptTokens } from "../../engine/minds/llama/prompt-tokens.ts";

const MOST_TOKENS = 50;
const CONTEXT_TOKENS = 3072;

/** The reply's shape is enforced, as in the JSON mode of model servers. */
function replySchema({ options }: LedgerEntry) {
  const text = { type: "string" } as const;
  const rating = { answer: { enum: options.map(Number) }, reason: text };
  return { type: "object", properties: options.length === 0 ? { message: text } : rating } as const;
}

/**
 * The method of most agent simulators: one question at a time, the whole prompt read each time, and a
 * JSON answer of at most 50 tokens. It does not correct position bias.
 */
export async function usualMethod(modelPath: string) {
  const { LlamaGrammarEvaluationState } = await llamaLibrary();
  const backend = await llama();
  const hasGpu = (await backend.getGpuDeviceNames()).length > 0;
  const model = await backend.loadModel({ modelPath, gpuLayers: hasGpu ? "auto" : 0 });
  const context = await model.createContext({ contextSize: CONTEXT_TOKENS, threads: threadsFor(backend) });
  const sequence = context.getSequence();
  const tokens = new PromptTokens(model);
  let asked = 0;

  async function ask(entry: LedgerEntry) {
    const schema = replySchema(entry);
    const grammar = await backend.createGrammarForJsonSchema(schema);
    const ending = `${entry.readings[0]!.ending}\nReply in JSON, with ${Object.keys(schema.properties).join(" and ")}.`;
    const prompt = tokens.forWriting({
      instructions: entry.instructions,
      context: entry.context,
      ending,
      lead: "",
    });

    const started = performance.now();
    const elapsed = () => (performance.now() - started) / 1000;
    await sequence.clearHistory();
    const grammarEvaluationState = new LlamaGrammarEvaluationState({ model, grammar });
    let text = "";
    let written = 0;
    let answeredAfter: number | undefined;
    for await (const token of sequence.evaluate(prompt, {
      temperature: 0.8,
      seed: asked++,
      grammarEvaluationState,
    })) {
      text += model.detokenize([token]);
      if (entry.options.length > 0 && text.includes(",")) answeredAfter ??= elapsed();
      if (++written === MOST_TOKENS || text.trimEnd().endsWith("}")) break;
    }
    const seconds = elapsed();
    const secondsOnReason = seconds - (answeredAfter ?? seconds);
    return { seconds, secondsOnReason, readTokens: prompt.length, writtenTokens: written };
  }

  return { ask, [Symbol.asyncDispose]: () => model.dispose() };
}
