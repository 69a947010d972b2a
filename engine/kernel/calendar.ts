import { z } from "zod";
import { group } from "./parameters.ts";

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;
export const MONTHS_A_YEAR = 12;
/** A twelfth of 365 days, which is 730 hours. */
export const MONTH = (365 * DAY) / MONTHS_A_YEAR;
/** The latest that a timeline can name. */
export const LAST_HOUR = 1_000_000;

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
    description: "Days off, on which places and buses keep their Sunday hours.",
    advanced: true,
  }),
});

/** Simulated time is a whole number of seconds, so that equal times compare equal. */
export function hoursToSeconds(hours: number): number {
  return Math.round(hours * HOUR);
}

/** The start of the day that a moment belongs to. Midnight itself ends the day before. */
export const midnightBefore = (time: number) => DAY * Math.max(0, Math.ceil(time / DAY) - 1);

/** For example "08:00". */
export function clockTime(time: number): string {
  const twoDigits = (value: number) => String(Math.floor(value)).padStart(2, "0");
  return `${twoDigits((time % DAY) / HOUR)}:${twoDigits((time % HOUR) / MINUTE)}`;
}

/** For example "Day 2, 08:00". */
export function dayAndTime(time: number): string {
  return `Day ${Math.floor(time / DAY) + 1}, ${clockTime(time)}`;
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

  /** From 0 for Monday to 6 for Sunday. */
  dayOfWeek(time: number): number {
    return (this.#moment(time).getUTCDay() + WEEKDAYS.length - 1) % WEEKDAYS.length;
  }

  dayType(time: number): "weekday" | "weekend" | "holiday" {
    if (this.#holidays.has(this.date(time))) return "holiday";
    return ["Saturday", "Sunday"].includes(this.weekday(time)) ? "weekend" : "weekday";
  }

  /** For example "Monday 08:00". */
  describe(time: number): string {
    return `${this.weekday(time)} ${clockTime(time)}`;
  }
}
