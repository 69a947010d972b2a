import { InvalidArgumentError } from "commander";

export function wholeNumber(text: string): number {
  if (!/^\d+(e\d{1,2})?$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

const numberOf = (unit: string) => (text: string) => {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError(`It must be a number of ${unit}.`);
  return Number(text);
};

export const hours = numberOf("hours");
export const seconds = numberOf("seconds");
export const dollars = numberOf("dollars");
export const minutes = numberOf("minutes");

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** `PATH=VALUE`, where the value is JSON or else plain text. */
export function assignment(text: string, earlier: [string, unknown][] = []): [string, unknown][] {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("It must have the form PATH=VALUE.");
  const [path, value] = [text.slice(0, at), text.slice(at + 1)];
  try {
    return [...earlier, [path, JSON.parse(value)]];
  } catch {
    return [...earlier, [path, value]];
  }
}
