import type { LlamaModel, Token } from "node-llama-cpp";
import { userMessage, type Prompt } from "../language-model.ts";
import { chatFrameOf, type ChatFrame } from "./chat-frame.ts";

export function sharedLength(a: ArrayLike<unknown>, b: ArrayLike<unknown>): number {
  let length = 0;
  while (length < a.length && length < b.length && a[length] === b[length]) length++;
  return length;
}

/** Turns prompts into one model's tokens, in its own chat template. */
export class PromptTokens {
  readonly #model: LlamaModel;
  readonly #frame: ChatFrame;

  constructor(model: LlamaModel) {
    this.#model = model;
    const special = { bos: model.tokens.bosString ?? "", eos: model.tokens.eosString ?? "" };
    this.#frame = chatFrameOf(model.fileInfo.metadata.tokenizer.chat_template!, special);
  }

  #plain(text: string): Token[] {
    return this.#model.tokenize(text, false, "trimLeadingSpace");
  }

  #framing(text: string): Token[] {
    return this.#model.tokenize(text, true, "trimLeadingSpace");
  }

  #untilReply(prompt: Prompt): Token[] {
    const { beforeSystem, beforeUser, beforeReply } = this.#frame;
    const user = userMessage(prompt);
    const messages =
      beforeUser === null
        ? this.#plain(`${prompt.instructions}\n\n${user}`)
        : [...this.#plain(prompt.instructions), ...this.#framing(beforeUser), ...this.#plain(user)];
    const tokens = [...this.#framing(beforeSystem), ...messages, ...this.#framing(beforeReply)];
    const { bos, shouldPrependBosToken } = this.#model.tokens;
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  }

  /** A space at the end of the lead belongs to the next token in most vocabularies. */
  forWriting(prompt: Prompt): Token[] {
    return [...this.#untilReply(prompt), ...this.#plain(prompt.lead.trimEnd())];
  }

  /**
   * Each label is tokenized after the lead, as the model would write it. What all have in common
   * joins the prompt, and the rest is the label's path.
   */
  forWeighing(prompt: Prompt, labels: string[]): { tokens: Token[]; paths: Token[][] } {
    const replies = labels.map((label) => this.#plain(prompt.lead + label));
    const first = replies[0]!;
    const common = Math.min(
      ...replies.map((reply) => Math.min(reply.length - 1, sharedLength(first, reply))),
    );
    return {
      tokens: [...this.#untilReply(prompt), ...first.slice(0, common)],
      paths: replies.map((reply) => reply.slice(common)),
    };
  }
}
