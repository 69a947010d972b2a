import type { Interval } from "../analysis/intervals.ts";
import { clamp } from "../kernel/shares.ts";

export { plural, pValue } from "../wording.ts";

const NOTHING = "–";
const THREE_DIGITS = new Intl.NumberFormat("en", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});
/** Differences below this are what rounding leaves of nothing. */
const SMALLEST_SHOWN = 1e-9;
const AND = new Intl.ListFormat("en-GB");

export type Estimate = Pick<Interval, "estimate" | "low" | "high">;

export function number(value: number | null): string {
  if (value === null) return NOTHING;
  return Math.abs(value) < SMALLEST_SHOWN ? "0" : THREE_DIGITS.format(value).replace("-", "−");
}

export const signed = (value: number | null) =>
  (value !== null && value >= SMALLEST_SHOWN ? "+" : "") + number(value);

/** A share that the researcher set, with no digits added. */
export const statedPercent = (share: number) => `${Number((100 * share).toFixed(6))}%`;

export const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

export function range({ low, high }: Estimate, write = number): string {
  return low === null ? NOTHING : `${write(low)} to ${write(high)}`;
}

/** Shares are told in percent. */
export function inUnit({ estimate, low, high }: Estimate, unit: string): Estimate {
  const scaled = (value: number | null) => (value !== null && unit === "share" ? 100 * value : value);
  return { estimate: scaled(estimate), low: scaled(low), high: scaled(high) };
}

/** Some shares, such as inflation, can be negative, so the interval of a mean is never cut. */
export function passesBounds({ estimate, low, high }: Estimate, unit: string): boolean {
  return (
    unit === "share" &&
    low !== null &&
    estimate === clamp(estimate!) &&
    (low < -SMALLEST_SHOWN || high! > 1 + SMALLEST_SHOWN)
  );
}

export const levelUnit = (unit: string) => (unit === "share" ? "%" : unit);
export const differenceUnit = (unit: string) => (unit === "share" ? "percentage points" : unit);

/** Each once, as in “a, b and c”. */
export const joined = (items: Iterable<string>) => AND.format(new Set(items));
