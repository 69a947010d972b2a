import type { LlamaContextSequence, Token } from "node-llama-cpp";
import type { ReplyFormat, WriteRequest, Written } from "../language-model.ts";
import { llamaLibrary } from "./device.ts";

const TEXT_SAMPLING = { topK: 40, topP: 0.95 };
/** A constrained answer is a draw from the model's own distribution, so nothing is cut off. */
const ANSWER_SAMPLING = { topK: 0, topP: 1 };

function grammarOf(format: ReplyFormat): string {
  const literal = (text: string) => JSON.stringify(text);
  if ("oneOf" in format) return `root ::= " "? (${format.oneOf.map(literal).join(" | ")})`;
  const fields = format.percentagesOf.map((label) => `${literal(`"${label}": `)} percent`);
  return `root ::= "{" ${fields.join(' ", " ')} "}"\npercent ::= "100" | [1-9] [0-9] | [0-9]`;
}

/** Writes one reply a token at a time, so that several lanes can take each step together. */
export class Writer {
  readonly #sequence: LlamaContextSequence;
  readonly #request: WriteRequest;
  readonly #prompt: Token[];
  readonly #steps: AsyncGenerator<Token, void>;
  readonly #tokens: Token[] = [];
  text = "";

  private constructor(
    sequence: LlamaContextSequence,
    request: WriteRequest,
    prompt: Token[],
    steps: AsyncGenerator<Token, void>,
  ) {
    this.#sequence = sequence;
    this.#request = request;
    this.#prompt = prompt;
    this.#steps = steps;
  }

  /** The sequence holds all of the prompt but its last token. */
  static async start(
    sequence: LlamaContextSequence,
    request: WriteRequest,
    prompt: Token[],
  ): Promise<Writer> {
    const { model } = sequence;
    const { LlamaGrammarEvaluationState } = await llamaLibrary();
    const grammar =
      request.format && (await model.llama.createGrammar({ grammar: grammarOf(request.format) }));
    const steps = sequence.evaluate(prompt.slice(-1), {
      ...(grammar ? ANSWER_SAMPLING : TEXT_SAMPLING),
      temperature: request.temperature,
      seed: request.seed,
      grammarEvaluationState: grammar && new LlamaGrammarEvaluationState({ model, grammar }),
    });
    return new Writer(sequence, request, prompt, steps);
  }

  /** Writes one more token. Returns the reply once it is complete. */
  async step(): Promise<Written | undefined> {
    const { value: token, done } = await this.#steps.next();
    if (done) return { text: this.text, truncated: false };

    this.#tokens.push(token);
    this.text = this.#sequence.model.detokenize(this.#tokens, false, this.#prompt);
    const start = this.text.length - this.text.trimStart().length;
    const stops = (this.#request.stopAt ?? [])
      .map((stop) => this.text.indexOf(stop, start))
      .filter((at) => at >= 0);
    if (stops.length > 0) return { text: this.text.slice(0, Math.min(...stops)), truncated: false };
    return this.#tokens.length < this.#request.maxTokens ? undefined : { text: this.text, truncated: true };
  }

  async close(): Promise<void> {
    await this.#steps.return();
  }
}
