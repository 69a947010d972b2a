import type { ControlledEvaluateInputItem, LlamaContextSequence, Token } from "node-llama-cpp";
import { PopulaceError } from "../../errors.ts";
import type { PromptOwner, TokenMeter } from "../language-model.ts";
import { continuationsFor, labelProbabilities } from "./label-paths.ts";
import { ownerKey, type PrefixShelf } from "./prefix-shelf.ts";
import { sharedLength } from "./prompt-tokens.ts";

/** Returning the whole vocabulary would double the cost of a short pass. Labels below this rank count as 0. */
const TOP_TOKENS = 256;
const READ_PROBABILITIES = {
  generateNext: { probabilities: true, options: { temperature: 1, topK: TOP_TOKENS, topP: 1, minP: 0 } },
};

/**
 * On a processor, llama.cpp's attention is tiled from 64 tokens on, and then twice as fast per token.
 * So a pass of more than half a tile ends sooner if it starts earlier.
 */
const TILE_TOKENS = 64;

/** One of the model's parallel sequences, with the agent whose prompt it holds. */
export class Lane {
  readonly sequence: LlamaContextSequence;
  readonly #meter: TokenMeter;
  readonly #shelf: PrefixShelf | undefined;
  readonly #fillsTiles: boolean;
  #owner: PromptOwner | undefined;

  constructor(sequence: LlamaContextSequence, meter: TokenMeter, shelf: PrefixShelf | undefined) {
    this.sequence = sequence;
    this.#meter = meter;
    this.#shelf = shelf;
    this.#fillsTiles = sequence.model.gpuLayers === 0;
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
    const { contextSize } = this.sequence;
    if (tokens.length + replyTokens >= contextSize) {
      throw new PopulaceError(
        "prompt-too-long",
        `A prompt and its reply need ${tokens.length + replyTokens} tokens, and the context holds ${contextSize}. ` +
          "Raise the context size or lower the memories in mind.",
      );
    }
    let kept = Math.min(keepAtMost, sharedLength(this.sequence.contextTokens, tokens));
    const unread = tokens.length - kept;
    if (this.#fillsTiles && unread > TILE_TOKENS / 2 && unread <= TILE_TOKENS) {
      kept = Math.max(0, tokens.length - TILE_TOKENS - 1);
    }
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

  /** Reads all of a prompt but its last token, with which writing begins. */
  async prepareToWrite(prompt: Token[], replyTokens: number): Promise<void> {
    const unread = await this.#rewind(prompt, prompt.length - 1, replyTokens);
    if (unread.length > 1) await this.sequence.evaluateWithoutGeneratingNewTokens(unread.slice(0, -1));
  }
}
