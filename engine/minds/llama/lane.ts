import type { ControlledEvaluateInputItem, LlamaContextSequence, Token } from "node-llama-cpp";
import { PopulaceError } from "../../errors.ts";
import type { PromptOwner, TokenMeter } from "../language-model.ts";
import { continuationsFor, labelProbabilities } from "./label-paths.ts";
import { ownerKey, type PrefixShelf } from "./prefix-shelf.ts";
import { sharedLength } from "./prompt-tokens.ts";
import { fastestPassLength } from "./tiles.ts";
import type { Writer } from "./writer.ts";

/** Returning the whole vocabulary would double the cost of a short pass. Labels below this rank count as 0. */
const TOP_TOKENS = 256;
const READ_PROBABILITIES = {
  generateNext: { probabilities: true, options: { temperature: 1, topK: TOP_TOKENS, topP: 1, minP: 0 } },
};

/** One of the model's parallel sequences, with the agent whose prompt it holds. */
export class Lane {
  readonly sequence: LlamaContextSequence;
  readonly #meter: TokenMeter;
  readonly #shelf: PrefixShelf | undefined;
  readonly #fillsTiles: boolean;
  #owner: PromptOwner | undefined;

  constructor(
    sequence: LlamaContextSequence,
    meter: TokenMeter,
    shelf: PrefixShelf | undefined,
    fillsTiles: boolean,
  ) {
    this.sequence = sequence;
    this.#meter = meter;
    this.#shelf = shelf;
    this.#fillsTiles = fillsTiles;
  }

  /** Whether another lane could take over what this one holds, without reading it again. */
  get canMove(): boolean {
    return this.#owner !== undefined && this.#shelf?.hasRoom === true;
  }

  holds(owner: PromptOwner | undefined): boolean {
    return owner !== undefined && this.#owner !== undefined && ownerKey(owner) === ownerKey(this.#owner);
  }

  async handTo(owner: PromptOwner | undefined): Promise<void> {
    if (this.holds(owner)) return;
    if (this.#owner !== undefined) await this.#shelf?.put(this.#owner, this.sequence);
    this.#owner = owner;
    if (owner !== undefined) await this.#shelf?.restore(owner, this.sequence);
  }

  /** Drops what differs from `tokens`, keeps at most `keepAtMost`, and returns what is left to read. */
  async #rewind(tokens: Token[], keepAtMost: number, replyTokens: number): Promise<Token[]> {
    const { contextSize, model } = this.sequence;
    if (tokens.length + replyTokens >= contextSize) {
      throw new PopulaceError(
        "prompt-too-long",
        `A prompt and its reply need ${tokens.length + replyTokens} tokens, and the context holds ${contextSize}. ` +
          "Run a copy of the study with a larger context size. It takes the answers so far from the cache.",
      );
    }
    const unread = tokens.length - Math.min(keepAtMost, sharedLength(this.sequence.contextTokens, tokens));
    const pass = this.#fillsTiles
      ? fastestPassLength(unread, tokens.length, model.embeddingVectorSize)
      : unread;
    const kept = tokens.length - pass;
    await this.sequence.adaptStateToTokens(tokens.slice(0, kept), false);
    this.#meter.reusedTokens += kept;
    this.#meter.readTokens += tokens.length - kept;
    return tokens.slice(kept);
  }

  /** The probability of each label's path of tokens after the prompt. */
  async weigh(prompt: Token[], paths: Token[][]): Promise<number[]> {
    const nextAfter = new Map<string, Map<number, number>>();
    for (const continuation of continuationsFor(paths)) {
      const unread = await this.#rewind([...prompt, ...continuation], prompt.length - 1, 0);
      const firstRead = unread.length - continuation.length - 1;
      const input = unread.map((token, at): ControlledEvaluateInputItem =>
        at < firstRead ? token : [token, READ_PROBABILITIES],
      );
      const output = await this.sequence.controlledEvaluate(input);
      for (let depth = 0; depth <= continuation.length; depth++) {
        nextAfter.set(continuation.slice(0, depth).join(), output[firstRead + depth]!.next.probabilities!);
      }
    }
    return labelProbabilities(paths, (token, after) => nextAfter.get(after.join())!.get(token) ?? 0);
  }

  /** Reads all of the writer's tokens but the last, with which writing goes on. */
  async prepareToWrite(writer: Writer): Promise<void> {
    const unread = await this.#rewind(writer.tokens.slice(0, -1), Infinity, writer.tokensLeft + 1);
    if (unread.length > 0) await this.sequence.evaluateWithoutGeneratingNewTokens(unread);
    writer.writeOn(this.sequence);
  }
}
