import { clockTime, count, dayAndTime, MONTH, plural, pValue } from "../../engine/api/shared.ts";

export const HOUR = 3600;
export const DAY = 24 * HOUR;
export const MINUTE = 60;
const LEAST_WITHOUT_DECIMALS = 1000;
/** They would read as part of the number. */
const UNSPOKEN_UNITS = ["share", "0 to 1", "start = 100"];

/** A run longer than this is told in months. */
export const LONGEST_IN_DAYS = 400 * DAY;

export { clockTime as clock, count, MONTH, plural, pValue };

export const moment = (time: number) =>
  time > LONGEST_IN_DAYS ? `Month ${Math.floor(time / MONTH)}` : dayAndTime(time);

/** A moment of a run that ends at `end`. */
export function momentIn(end: number, time: number): string {
  return end > LONGEST_IN_DAYS ? `After ${plural(Math.round(time / MONTH), "month")}` : dayAndTime(time);
}

/** How long a study lasts in simulated time. */
export function span(days: number): string {
  if (days * DAY > LONGEST_IN_DAYS) return plural(Math.round((days * DAY) / MONTH), "month");
  return days < 1
    ? plural(Math.max(1, Math.round((days * DAY) / HOUR)), "hour")
    : plural(Math.round(days), "day");
}

/** Of arms that may differ in size. */
export function agentsInWords(sizes: number[]): string {
  const [fewest, most] = [Math.min(...sizes), Math.max(...sizes)];
  return (fewest < most ? `${count(fewest)} to ` : "") + plural(most, "agent");
}

export const capitalized = (words: string) => words.charAt(0).toUpperCase() + words.slice(1);

export function bytes(value: number): string {
  return value < 1e9 ? `${Math.round(value / 1e6)} MB` : `${(value / 1e9).toFixed(1)} GB`;
}

export function duration(seconds: number): string {
  if (seconds < 1.5 * MINUTE) return plural(Math.max(1, Math.round(seconds)), "second");
  if (seconds < 1.5 * HOUR) return plural(Math.round(seconds / MINUTE), "minute");
  return seconds < 2 * DAY ? `${(seconds / HOUR).toFixed(1)} hours` : `${(seconds / DAY).toFixed(1)} days`;
}

export const percent = (share: number, decimals = 0) => `${(100 * share).toFixed(decimals)}%`;

const digits = (value: number) =>
  Math.abs(value) >= LEAST_WITHOUT_DECIMALS ? count(value) : value.toFixed(2);

/** A value in its unit. Shares show as percentages. */
export function measure(value: number | null, unit: string): string {
  if (value === null) return "–";
  const figure = unit === "share" ? percent(value, 1) : digits(value);
  return figure.replace("-", /[1-9]/.test(figure) ? "−" : "");
}

/** A difference, with its sign. Differences of shares are in percentage points. */
export function difference(value: number | null, unit: string): string {
  if (value === null) return "–";
  const size = unit === "share" ? Math.abs(100 * value).toFixed(1) : digits(Math.abs(value));
  return Number(size) === 0 ? size : `${value > 0 ? "+" : "−"}${size}`;
}

/** A figure from `measure` or `difference`, followed by its unit. A dollar sign goes before the digits. */
export function withUnit(figure: string, unit: string): string {
  if (UNSPOKEN_UNITS.includes(unit) || !/\d/.test(figure)) return figure;
  return unit.startsWith("$") ? figure.replace(/\d/, "$$$&") + unit.slice(1) : `${figure} ${unit}`;
}

export const dateAndTime = (iso: string) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A difference with its unit. */
export const signed = (value: number | null, unit: string) =>
  withUnit(difference(value, unit), unit === "share" ? "pp" : unit);

type Limits = { low: number | null; high: number | null };

export const interval = ({ low, high }: Limits, unit: string, format = difference) =>
  low === null ? "–" : `${format(low, unit)} to ${format(high, unit)}`;
