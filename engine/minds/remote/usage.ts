import type { Usage } from "../language-model.ts";

const MILLION = 1e6;

/** In dollars for a million tokens. */
export interface Prices {
  inputPrice: number;
  outputPrice: number;
}

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, estimatedTokens: 0, dollars: 0 };

export const tokensOf = ({ inputTokens, outputTokens }: Usage) => inputTokens + outputTokens;

export function priced(
  { inputTokens, outputTokens }: Pick<Usage, "inputTokens" | "outputTokens">,
  { inputPrice, outputPrice }: Prices,
  source: "counted" | "estimated",
): Usage {
  return {
    inputTokens,
    outputTokens,
    estimatedTokens: source === "estimated" ? inputTokens + outputTokens : 0,
    dollars: (inputTokens * inputPrice + outputTokens * outputPrice) / MILLION,
  };
}

export function added(total: Usage, more: Usage, times = 1): Usage {
  return {
    inputTokens: total.inputTokens + times * more.inputTokens,
    outputTokens: total.outputTokens + times * more.outputTokens,
    estimatedTokens: total.estimatedTokens + times * more.estimatedTokens,
    dollars: total.dollars + times * more.dollars,
  };
}
