import { distance, type Projection } from "../../geo/geometry.ts";
import { HOUR, MINUTE } from "../../kernel/calendar.ts";
import type { Point } from "../../kernel/city-map.ts";
import { count } from "../../wording.ts";
import { badFile } from "../files.ts";
import type { Feed, FeedRow } from "./feed.ts";

/** Bus and trolleybus, and the extended types for coach, bus and trolleybus. */
const BUS_TYPES = /^(3|11|[27]\d\d|800)$/;
const SHORTEST_HEADWAY_SECONDS = 30;
/** One row of headways stands for up to 12,000 departures. */
const MOST_BY_HEADWAY = { departures: 1e6, calls: 30e6 };

export interface Call {
  sequence: number;
  stop: Point;
  /** Seconds of the service day, which may pass 24 hours. NaN where the feed leaves it blank. */
  time: number;
}

export interface Trip {
  route: string;
  service: string;
  calls: Call[];
  /** Where the feed gives headways, the times at which the trip starts. */
  starts: number[];
}

function timeIn(row: FeedRow, column: string): number {
  if (row.get(column) === "") return NaN;
  const match = /^(\d{1,2}):([0-5]\d)(?::([0-5]\d))?$/.exec(row.get(column));
  if (match === null) throw row.bad(column, "a time such as 07:30:00");
  return HOUR * Number(match[1]) + MINUTE * Number(match[2]) + Number(match[3] ?? 0);
}

function numberIn(row: FeedRow, column: string): number {
  const value = Number(row.get(column).replace(",", ".") || NaN);
  if (!Number.isFinite(value)) throw row.bad(column, "a number");
  return value;
}

/** Fills blank times in proportion to distance. Returns false if the times cannot be used. */
export function fillTimes(calls: Call[]): boolean {
  const timed = [...calls.keys()].filter((index) => !Number.isNaN(calls[index]!.time));
  if (timed[0] !== 0 || timed.at(-1) !== calls.length - 1) return false;
  const covered = [0];
  for (let at = 1; at < calls.length; at++)
    covered.push(covered[at - 1]! + distance(calls[at - 1]!.stop, calls[at]!.stop));
  for (const [index, to] of timed.slice(1).entries()) {
    const from = timed[index]!;
    // Some feeds write 00:10 for 24:10.
    if (calls[to]!.time < calls[from]!.time - 12 * HOUR) calls[to]!.time += 24 * HOUR;
    const seconds = calls[to]!.time - calls[from]!.time;
    if (seconds < 0) return false;
    for (let at = from + 1; at < to; at++) {
      const share = (covered[at]! - covered[from]!) / (covered[to]! - covered[from]!) || 0;
      calls[at]!.time = calls[from]!.time + Math.round(share * seconds);
    }
  }
  return true;
}

function readHeadways(feed: Feed, trips: Map<string, Trip>): Promise<void> {
  const total = { departures: 0, calls: 0 };
  return feed.forEach("frequencies.txt", ["trip_id", "start_time", "end_time", "headway_secs"], (row) => {
    const [start, end] = [timeIn(row, "start_time"), timeIn(row, "end_time")];
    const [headway, trip] = [numberIn(row, "headway_secs"), trips.get(row.get("trip_id"))];
    if (headway < SHORTEST_HEADWAY_SECONDS)
      throw row.bad("headway_secs", `at least ${SHORTEST_HEADWAY_SECONDS}`);
    if (trip === undefined) return;
    for (let time = start; time < end; time += headway) {
      trip.starts.push(time);
      total.departures += 1;
      total.calls += trip.calls.length;
    }
    for (const unit of ["departures", "calls"] as const) {
      if (total[unit] > MOST_BY_HEADWAY[unit])
        throw badFile(
          feed.file,
          `has headways for more than the limit of ${count(MOST_BY_HEADWAY[unit])} ${unit}.`,
        );
    }
  });
}

/** The feed's bus trips, with their calls in order. */
export async function readTrips(feed: Feed, projection: Projection) {
  const routeNames = new Map<string, string | null>();
  await feed.forEach("routes.txt", ["route_id", "route_type"], (row) => {
    const name = row.get("route_short_name") || row.get("route_long_name") || row.get("route_id");
    routeNames.set(row.get("route_id"), BUS_TYPES.test(row.get("route_type")) ? name : null);
  });
  const stops = new Map<string, Point>();
  await feed.forEach("stops.txt", ["stop_id", "stop_lon", "stop_lat"], (row) => {
    if (Number(row.get("location_type")) > 0) return;
    stops.set(row.get("stop_id"), projection.toPoint([numberIn(row, "stop_lon"), numberIn(row, "stop_lat")]));
  });
  const trips = new Map<string, Trip>();
  const otherTrips = new Set<string>();
  await feed.forEach("trips.txt", ["trip_id", "route_id", "service_id"], (row) => {
    const route = routeNames.get(row.get("route_id"));
    if (route === undefined) throw row.bad("route_id", "in routes.txt");
    if (route === null) otherTrips.add(row.get("trip_id"));
    else trips.set(row.get("trip_id"), { route, service: row.get("service_id"), calls: [], starts: [] });
  });

  let [unknownStops, unknownTrips] = [0, 0];
  await feed.forEach("stop_times.txt", ["trip_id", "stop_id", "stop_sequence"], (row) => {
    const [trip, stop] = [trips.get(row.get("trip_id")), stops.get(row.get("stop_id"))];
    if (trip === undefined) return void (unknownTrips += Number(!otherTrips.has(row.get("trip_id"))));
    const time = timeIn(row, row.get("departure_time") === "" ? "arrival_time" : "departure_time");
    if (stop === undefined) unknownStops += 1;
    else trip.calls.push({ sequence: numberIn(row, "stop_sequence"), stop, time });
  });
  for (const { calls } of trips.values()) calls.sort((a, b) => a.sequence - b.sequence);

  if (feed.has("frequencies.txt")) await readHeadways(feed, trips);
  const otherRoutes = [...routeNames.values()].filter((name) => name === null).length;
  return { trips: [...trips.values()], otherRoutes, unknownStops, unknownTrips };
}
