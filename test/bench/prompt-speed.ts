import { execFileSync } from "node:child_process";
import { sum } from "simple-statistics";
import type { LoadedModel } from "../../engine/minds/language-model.ts";

const LLAMA_BENCH = process.env.POPULACE_LLAMA_BENCH ?? "llama-bench";
/** The length that llama-bench's figures are usually given for. */
const PROMPT_TOKENS = 512;
/** The chat template and the labels' lead take about this many. */
const FRAME_TOKENS = 20;
const PROMPTS_IN_A_TURN = 2;

interface Tally {
  tokens: number;
  seconds: number;
}

const perSecond = (turns: Tally[]) =>
  sum(turns.map(({ tokens }) => tokens)) / sum(turns.map(({ seconds }) => seconds));

/** Times new prompts of one length in Populace and in llama-bench, turn and turn about. */
export class PromptSpeed {
  readonly #model: LoadedModel;
  readonly #path: string;
  readonly #ours: Tally[] = [];
  readonly #theirs: Tally[] = [];
  #prompts = 0;

  constructor(model: LoadedModel, path: string) {
    this.#model = model;
    this.#path = path;
  }

  /** Tokens a second, or `null` where llama-bench was not found. */
  get rates() {
    return { ours: perSecond(this.#ours), theirs: this.#theirs.length > 0 ? perSecond(this.#theirs) : null };
  }

  async takeTurns(): Promise<void> {
    this.#ours.push(await this.#timeOurs());
    try {
      this.#theirs.push(this.#timeTheirs());
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
  }

  /** From the text to the probabilities. Each prompt starts differently, and only tokens that are read count. */
  async #timeOurs(): Promise<Tally> {
    const ask = () => {
      const ending = " the".repeat(PROMPT_TOKENS - FRAME_TOKENS);
      const prompt = { instructions: String(this.#prompts++), context: "", ending, lead: "Answer: " };
      return this.#model.weigh({ prompt, labels: ["A", "B"] });
    };
    const before = this.#model.meter.readTokens;
    const started = performance.now();
    await Promise.all(Array.from({ length: PROMPTS_IN_A_TURN }, ask));
    return { tokens: this.#model.meter.readTokens - before, seconds: (performance.now() - started) / 1000 };
  }

  #timeTheirs(): Tally {
    const settings = {
      model: this.#path,
      threads: this.#model.tuning!.threads,
      "n-gpu-layers": this.#model.identity.gpuLayers,
      "flash-attn": 1,
      "n-prompt": PROMPT_TOKENS,
      "n-gen": 0,
      repetitions: 1,
      output: "json",
    };
    const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
    const output = execFileSync(LLAMA_BENCH, flags, { encoding: "utf8", stdio: "pipe" });
    const [{ avg_ts: tokensPerSecond }] = JSON.parse(output) as [{ avg_ts: number }];
    return { tokens: PROMPT_TOKENS, seconds: PROMPT_TOKENS / tokensPerSecond };
  }
}
