import type { Usage } from "./minds/language-model.ts";

/** Wording that the engine and the window share. */
export const LONGEST_TITLE = 100;

export const count = (value: number) => Math.round(value).toLocaleString("en");

/** A first title for an import, from the name of its file or place. */
export const titleOf = (name: string) => name.split(/[.,]/)[0]!.slice(0, LONGEST_TITLE).trim() || "Imported";

/** For example "$1,250", "$2.50" or "−$40". Cents are shown only of small sums. */
export function dollars(value: number): string {
  const size = Math.abs(value);
  return `${value < 0 ? "−" : ""}$${size >= 100 || Number.isInteger(size) ? count(size) : size.toFixed(2)}`;
}

/** A cost, which may be far less than a cent. */
export const money = (value: number) =>
  value > 0 && value < 0.1
    ? `$${value.toLocaleString("en", { maximumSignificantDigits: 2 })}`
    : dollars(value);

/** As in “12,400 tokens read and 310 written, for $0.02”. */
export function usageInWords(usage: Usage): string {
  const estimated = usage.estimatedTokens > 0 ? ` (${count(usage.estimatedTokens)} of them estimated)` : "";
  const cost = usage.dollars > 0 ? `, for ${money(usage.dollars)}` : "";
  return `${plural(usage.inputTokens, "token")} read and ${count(usage.outputTokens)} written${estimated}${cost}`;
}

const SIZES = { GB: 1e9, MB: 1e6, kB: 1e3 };

/** A size on disk, as in “12 kB”, “3.4 MB” or “120 GB”. */
export function diskSize(bytes: number): string {
  const [unit, size] = Object.entries(SIZES).find(([, each]) => bytes >= each) ?? ["kB", SIZES.kB];
  const value = bytes / size;
  return `${unit !== "kB" && value < 10 ? value.toFixed(1) : count(Math.max(value, Math.sign(value)))} ${unit}`;
}

export function plural(amount: number, noun: string, nouns = `${noun}s`): string {
  return `${count(amount)} ${amount === 1 ? noun : nouns}`;
}

const SMALLEST_P = 0.001;

export const pValue = (p: number | null) =>
  p === null ? "–" : p < SMALLEST_P ? `< ${SMALLEST_P}` : p.toFixed(3);

/** What stands behind a number of agents, as in “9,120 distinct profiles · 1,440 model calls”. */
export function backingInWords(
  backing: { profiles: number; modelCalls: number; cachedCalls: number },
  joint = " · ",
): string {
  const { profiles, modelCalls, cachedCalls } = backing;
  const cached = cachedCalls > 0 ? ` (and ${count(cachedCalls)} from the cache)` : "";
  return `${plural(profiles, "distinct profile")}${joint}${plural(modelCalls, "model call")}${cached}`;
}

/** What opening a bundle did to a study that the workspace had already. */
export function reopeningInWords(study: string, restoredRuns: number): string {
  const change =
    restoredRuns === 0 ? "Nothing was changed." : `Put back ${plural(restoredRuns, "damaged run")}.`;
  return `${study} is already in this workspace. ${change}`;
}
