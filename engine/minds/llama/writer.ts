import type { LlamaContextSequence, LlamaGrammarEvaluationState, LlamaModel, Token } from "node-llama-cpp";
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
  readonly #request: WriteRequest;
  readonly #prompt: Token[];
  readonly #grammar: LlamaGrammarEvaluationState | undefined;
  readonly #tokens: Token[] = [];
  #on: { sequence: LlamaContextSequence; steps: AsyncGenerator<Token, void> } | undefined;
  text = "";

  private constructor(request: WriteRequest, prompt: Token[], grammar?: LlamaGrammarEvaluationState) {
    this.#request = request;
    this.#prompt = prompt;
    this.#grammar = grammar;
  }

  static async create(model: LlamaModel, request: WriteRequest, prompt: Token[]): Promise<Writer> {
    if (request.format === undefined) return new Writer(request, prompt);
    const { LlamaGrammarEvaluationState } = await llamaLibrary();
    const grammar = await model.llama.createGrammar({ grammar: grammarOf(request.format) });
    return new Writer(request, prompt, new LlamaGrammarEvaluationState({ model, grammar }));
  }

  /** The prompt, and the reply so far. */
  get tokens(): Token[] {
    return [...this.#prompt, ...this.#tokens];
  }

  get tokensLeft(): number {
    return this.#request.maxTokens - this.#tokens.length;
  }

  /** Starts or goes on in a sequence that holds all but the last of `tokens`. */
  writeOn(sequence: LlamaContextSequence): void {
    const steps = sequence.evaluate(this.tokens.slice(-1), {
      ...(this.#grammar ? ANSWER_SAMPLING : TEXT_SAMPLING),
      temperature: this.#request.temperature,
      seed: this.#request.seed + this.#tokens.length,
      grammarEvaluationState: this.#grammar,
    });
    this.#on = { sequence, steps };
  }

  /** Writes one more token. Returns the reply once it is complete. */
  async step(): Promise<Written | undefined> {
    const { value: token, done } = await this.#on!.steps.next();
    if (done) return { text: this.text, truncated: false };

    this.#tokens.push(token);
    this.text = this.#on!.sequence.model.detokenize(this.#tokens, false, this.#prompt);
    const start = this.text.length - this.text.trimStart().length;
    const stops = (this.#request.stopAt ?? [])
      .map((stop) => this.text.indexOf(stop, start))
      .filter((at) => at >= 0);
    if (stops.length > 0) return { text: this.text.slice(0, Math.min(...stops)), truncated: false };
    return this.tokensLeft > 0 ? undefined : { text: this.text, truncated: true };
  }

  async close(): Promise<void> {
    await this.#on?.steps.return();
  }
}
