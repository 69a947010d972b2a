import { count } from "../../engine/api/shared.ts";

export const HOUR = 3600;
export const DAY = 24 * HOUR;
const MINUTE = 60;

export { count };

export function plural(amount: number, noun: string): string {
  return `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function bytes(value: number): string {
  return value < 1e9 ? `${Math.round(value / 1e6)} MB` : `${(value / 1e9).toFixed(1)} GB`;
}

export function duration(seconds: number): string {
  if (seconds < 1.5 * MINUTE) return plural(Math.max(1, Math.round(seconds)), "second");
  if (seconds < 1.5 * HOUR) return plural(Math.round(seconds / MINUTE), "minute");
  return seconds < 2 * DAY ? `${(seconds / HOUR).toFixed(1)} hours` : `${(seconds / DAY).toFixed(1)} days`;
}

/** A simulated moment, as in "Day 2, 08:00". */
export function moment(time: number): string {
  const twoDigits = (value: number) => String(Math.floor(value)).padStart(2, "0");
  return `Day ${Math.floor(time / DAY) + 1}, ${twoDigits((time % DAY) / HOUR)}:${twoDigits((time % HOUR) / MINUTE)}`;
}

export const percent = (share: number, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/** A value in its unit. Shares show as percentages. */
export function measure(value: number | null, unit: string): string {
  if (value === null) return "–";
  return (unit === "share" ? percent(value, 1) : value.toFixed(2)).replace("-", "−");
}

/** A difference, with its sign. Differences of shares are in percentage points. */
export function difference(value: number | null, unit: string): string {
  if (value === null) return "–";
  const size = unit === "share" ? Math.abs(100 * value).toFixed(1) : Math.abs(value).toFixed(2);
  return Number(size) === 0 ? size : `${value > 0 ? "+" : "−"}${size}`;
}
