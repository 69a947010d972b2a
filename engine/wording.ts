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

export const toTheCluster = (address: string) =>
  `The study and its people's data go to the queue at ${address} and to its workers${address.startsWith("rediss") ? "" : ", unencrypted"}.`;
