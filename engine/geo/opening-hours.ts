import type { OpeningHours } from "../kernel/city-map.ts";

export const MINUTES_PER_DAY = 24 * 60;
export const MINUTES_PER_WEEK = 7 * MINUTES_PER_DAY;

/** How much longer a place stays open at a minute of the week. 0 if it is closed. */
export function minutesUntilClosing(hours: OpeningHours, minuteOfWeek: number): number {
  const span = hours.find(([opens, closes]) => opens <= minuteOfWeek && minuteOfWeek < closes);
  if (span === undefined) return 0;
  const runsIntoMonday = span[1] === MINUTES_PER_WEEK && hours[0]![0] === 0;
  return span[1] - minuteOfWeek + (runsIntoMonday ? hours[0]![1] : 0);
}
