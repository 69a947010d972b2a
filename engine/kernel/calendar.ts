import { z } from "zod";
import { group } from "./parameters.ts";

export const HOUR = 3600;
export const DAY = 24 * HOUR;

const MILLISECONDS = 1000;
const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const isoDate = z.iso.date("must be a date such as 2024-01-31");

export const calendarSettings = group("Calendar", "The dates on which the simulated days fall.", {
  start: isoDate.default("2024-01-01").meta({
    title: "First day",
    description: "The run starts at midnight on this date.",
    advanced: true,
  }),
  holidays: z.array(isoDate).max(10_000).default([]).meta({
    title: "Holidays",
    description: "Dates that count as days off, for systems that follow the working week.",
    advanced: true,
  }),
});

/** Simulated time is a whole number of seconds, so that equal times compare equal. */
export function hoursToSeconds(hours: number): number {
  return Math.round(hours * HOUR);
}

/** Local time with no zones and no daylight saving: every day has 24 hours. */
export class Calendar {
  readonly #startMilliseconds: number;
  readonly #holidays: Set<string>;

  constructor({ start, holidays }: z.output<typeof calendarSettings>) {
    this.#startMilliseconds = Date.parse(start);
    this.#holidays = new Set(holidays);
  }

  #moment(time: number): Date {
    return new Date(this.#startMilliseconds + time * MILLISECONDS);
  }

  date(time: number): string {
    return this.#moment(time).toISOString().slice(0, "2024-01-31".length);
  }

  weekday(time: number): string {
    return WEEKDAYS[this.#moment(time).getUTCDay()]!;
  }

  dayType(time: number): "weekday" | "weekend" | "holiday" {
    if (this.#holidays.has(this.date(time))) return "holiday";
    return ["Saturday", "Sunday"].includes(this.weekday(time)) ? "weekend" : "weekday";
  }

  /** For example "Monday 08:00". */
  describe(time: number): string {
    const clock = this.#moment(time).toISOString().split("T")[1]!.slice(0, "08:00".length);
    return `${this.weekday(time)} ${clock}`;
  }
}
