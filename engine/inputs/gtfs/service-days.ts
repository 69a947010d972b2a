import type { ServiceDay } from "../../kernel/city-map.ts";
import { count } from "../../wording.ts";
import { badFile } from "../files.ts";
import type { Feed, FeedRow } from "./feed.ts";

const DAY_MILLISECONDS = 86_400_000;
/** On either side of the start of the newest service. */
const DAYS_SEARCHED = 365;
const DAY_COLUMNS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
/** Mondays and Fridays often have timetables of their own. */
const DAYS_OF_WEEK: Record<ServiceDay, number[]> = { weekday: [2, 3, 4], saturday: [6], sunday: [0] };
/** A day with fewer of the busiest such day's trips lies outside the main timetable. Two timetables may overlap on that one. */
const LEAST_SHARE_OF_TRIPS = 0.4;
/** Each is listed under every day on which it runs. */
const MOST_PERIODS = 100_000;
const EXCEPTIONS = { added: 1, removed: 2 };

export interface TypicalDay {
  /** One date that had these services, as YYYY-MM-DD. */
  date: string | null;
  services: Set<string>;
}

const dateOf = (day: number) => new Date(day * DAY_MILLISECONDS);

function dayIn(row: FeedRow, column: string): number {
  const [, year, month, day] = /^(\d{4})-?(\d\d)-?(\d\d)$/.exec(row.get(column)) ?? [];
  const time = Date.parse(`${year}-${month}-${day}`);
  if (year === undefined || Number.isNaN(time)) throw row.bad(column, "a date such as 20240131");
  return time / DAY_MILLISECONDS;
}

/** A spreadsheet may have written 1 as 1.0. An empty cell is 0. */
function codeIn(row: FeedRow, column: string, codes: number[]): number {
  const code = Number(row.get(column));
  if (!codes.includes(code)) throw row.bad(column, codes.join(" or "));
  return code;
}

async function servicesByDay(feed: Feed): Promise<Map<number, Set<string>>> {
  const byDay = new Map<number, Set<string>>();
  const on = (day: number) => byDay.get(day) ?? byDay.set(day, new Set()).get(day)!;
  const periods: { service: string; first: number; last: number; runs: boolean[] }[] = [];
  if (feed.has("calendar.txt")) {
    await feed.forEach("calendar.txt", ["service_id", "start_date", "end_date", ...DAY_COLUMNS], (row) => {
      const runs = DAY_COLUMNS.map((column) => codeIn(row, column, [0, 1]) === 1);
      if (periods.length === MOST_PERIODS)
        throw badFile(feed.file, `has more than the limit of ${count(MOST_PERIODS)} rows in calendar.txt.`);
      periods.push({
        service: row.get("service_id"),
        first: dayIn(row, "start_date"),
        last: dayIn(row, "end_date"),
        runs,
      });
    });
  }
  const newest = periods.reduce((latest, { first }) => Math.max(latest, first), -Infinity);
  for (const { service, first, last, runs } of periods) {
    for (
      let day = Math.max(first, newest - DAYS_SEARCHED);
      day <= Math.min(last, newest + DAYS_SEARCHED);
      day++
    ) {
      if (runs[dateOf(day).getUTCDay()]) on(day).add(service);
    }
  }
  if (feed.has("calendar_dates.txt")) {
    await feed.forEach("calendar_dates.txt", ["service_id", "date", "exception_type"], (row) => {
      const services = on(dayIn(row, "date"));
      const exception = codeIn(row, "exception_type", Object.values(EXCEPTIONS));
      if (exception === EXCEPTIONS.added) services.add(row.get("service_id"));
      else services.delete(row.get("service_id"));
    });
  }
  if (byDay.size === 0)
    throw badFile(feed.file, "has no day of service in calendar.txt or calendar_dates.txt.");
  return byDay;
}

/**
 * The services that most often run together on each kind of day. A study's dates rarely lie within a
 * feed's own, and most feeds that people have on disk have expired.
 */
export async function typicalDays(
  feed: Feed,
  tripsByService: Map<string, unknown[]>,
): Promise<Record<ServiceDay, TypicalDay>> {
  const days = [...(await servicesByDay(feed))]
    .map(([day, services]) => ({ day, services: services.intersection(tripsByService) }))
    .filter(({ services }) => services.size > 0);
  const typical = (kind: ServiceDay): TypicalDay => {
    const ofKind = days.filter(({ day }) => DAYS_OF_WEEK[kind].includes(dateOf(day).getUTCDay()));
    const tripsOn = ({ services }: (typeof days)[number]) =>
      [...services].reduce((trips, service) => trips + tripsByService.get(service)!.length, 0);
    const most = ofKind.reduce((trips, day) => Math.max(trips, tripsOn(day)), 0);
    const alike = Map.groupBy(
      ofKind.filter((day) => tripsOn(day) >= LEAST_SHARE_OF_TRIPS * most),
      ({ services }) => [...services].sort().join("\n"),
    );
    const example = [...alike.values()].sort((a, b) => b.length - a.length)[0]?.at(-1);
    if (example === undefined) return { date: null, services: new Set() };
    return { date: dateOf(example.day).toISOString().split("T")[0]!, services: example.services };
  };
  return { weekday: typical("weekday"), saturday: typical("saturday"), sunday: typical("sunday") };
}
