import type { LedgerEntry } from "../../engine/minds/ledger.ts";
import { llama, llamaLibrary } from "../../engine/minds/llama/device.ts";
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
  const context = await model.createContext({ contextSize: CONTEXT_TOKENS, threads: backend.cpuMathCores });
  const sequence = context.getSequence();
  const tokens = new PromptTokens(model);
  /** `secondsToAnswer` stops the clock once a rating is written, before its reason. */
  const total = { decisions: 0, seconds: 0, secondsToAnswer: 0, readTokens: 0, writtenTokens: 0 };

  async function ask(entry: LedgerEntry): Promise<void> {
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
      seed: total.decisions,
      grammarEvaluationState,
    })) {
      text += model.detokenize([token]);
      if (entry.options.length > 0 && text.includes(",")) answeredAfter ??= elapsed();
      if (++written === MOST_TOKENS || text.trimEnd().endsWith("}")) break;
    }
    total.decisions += 1;
    total.seconds += elapsed();
    total.secondsToAnswer += answeredAfter ?? elapsed();
    total.readTokens += prompt.length;
    total.writtenTokens += written;
  }

  return { ask, total, [Symbol.asyncDispose]: () => model.dispose() };
}
