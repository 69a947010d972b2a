import type { LlamaContextSequence } from "node-llama-cpp";
import type { LedgerEntry } from "../../engine/minds/ledger.ts";
import { llama } from "../../engine/minds/llama/device.ts";
import { PromptTokens } from "../../engine/minds/llama/prompt-tokens.ts";

const MOST_TOKENS = 50;

export interface UsualCost {
  seconds: number;
  readTokens: number;
  writtenTokens: number;
}

/** The reply's shape is enforced, as in the JSON mode of model servers. */
function replySchema({ options }: LedgerEntry, withReason: boolean) {
  const text = { type: "string" } as const;
  const answer = { enum: options.map(Number) };
  const properties = options.length === 0 ? { message: text } : { answer, ...(withReason ? { reason: text } : {}) };
  return { type: "object", properties } as const;
}

async function ask(sequence: LlamaContextSequence, tokens: PromptTokens, entry: LedgerEntry, withReason: boolean) {
  const { LlamaGrammarEvaluationState } = await import("node-llama-cpp");
  const { model } = sequence;
  const schema = replySchema(entry, withReason);
  const grammar = await model.llama.createGrammarForJsonSchema(schema);
  const ending = `${entry.readings[0]!.ending}\nReply in JSON, with ${Object.keys(schema.properties).join(" and ")}.`;
  const prompt = tokens.forWriting({ instructions: entry.instructions, context: entry.context, ending, lead: "" });

  const started = performance.now();
  await sequence.clearHistory();
  const grammarEvaluationState = new LlamaGrammarEvaluationState({ model, grammar });
  let text = "";
  let writtenTokens = 0;
  for await (const token of sequence.evaluate(prompt, { temperature: 0.8, seed: 1, grammarEvaluationState })) {
    text += model.detokenize([token]);
    if (++writtenTokens === MOST_TOKENS || text.trimEnd().endsWith("}")) break;
  }
  return { seconds: (performance.now() - started) / 1000, readTokens: prompt.length, writtenTokens };
}

/**
 * The method of most agent simulators: one question at a time, the whole prompt read each time, and a
 * JSON answer of at most 50 tokens. It does not correct position bias. Returns the mean cost of a decision.
 */
export async function usualMethod(modelPath: string, entries: LedgerEntry[], withReason: boolean): Promise<UsualCost> {
  const backend = await llama();
  const hasGpu = (await backend.getGpuDeviceNames()).length > 0;
  const model = await backend.loadModel({ modelPath, gpuLayers: hasGpu ? "auto" : 0 });
  const context = await model.createContext({ contextSize: 3072, threads: backend.cpuMathCores });
  const sequence = context.getSequence();
  const tokens = new PromptTokens(model);
  const mean = { seconds: 0, readTokens: 0, writtenTokens: 0 };
  for (const entry of entries) {
    const cost = await ask(sequence, tokens, entry, withReason);
    for (const part of ["seconds", "readTokens", "writtenTokens"] as const) mean[part] += cost[part] / entries.length;
  }
  await model.dispose();
  return mean;
}
