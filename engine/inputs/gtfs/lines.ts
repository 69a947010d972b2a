import type { Projection } from "../../geo/geometry.ts";
import { SERVICE_DAYS, type BusLine, type Point, type ServiceDay } from "../../kernel/city-map.ts";
import type { BusNetwork } from "../city/bus-network.ts";
import { badFile, type InputFile } from "../files.ts";
import { count } from "../../wording.ts";
import { Feed } from "./feed.ts";
import { typicalDays, type TypicalDay } from "./service-days.ts";
import { fillTimes, readTrips, type Trip } from "./trips.ts";

/** A trip as far as it lies on the map. */
interface Run {
  trip: Trip;
  stops: number[];
  times: number[];
}

function runsOf(trip: Trip, nodeOf: (stop: Point) => number | undefined): Run[] {
  const run: Run = { trip, stops: [], times: [] };
  for (const { stop, time } of trip.calls) {
    const node = nodeOf(stop);
    if (node === undefined || node === run.stops.at(-1)) continue;
    run.stops.push(node);
    run.times.push(time);
  }
  if (run.stops.length < 2) return [];
  const shifts = trip.starts.length > 0 ? trip.starts.map((start) => start - trip.calls[0]!.time) : [0];
  return shifts.map((shift) => ({ ...run, times: run.times.map((time) => time + shift) }));
}

function lineOf(runs: Run[], days: Record<ServiceDay, TypicalDay>, network: BusNetwork): BusLine {
  const { trip, stops } = runs[0]!;
  const inOrder = runs.toSorted((a, b) => a.times[0]! - b.times[0]!);
  const timesOn = (day: ServiceDay) =>
    Int32Array.from(
      inOrder.filter((run) => days[day].services.has(run.trip.service)).flatMap(({ times }) => times),
    );
  const times = { weekday: timesOn("weekday"), saturday: timesOn("saturday"), sunday: timesOn("sunday") };
  return { name: trip.route, stops, hops: network.hopsAlong(stops), times };
}

/** The bus lines of a GTFS zip, laid on the map's streets. */
export async function linesFromGtfs(file: InputFile, projection: Projection, network: BusNetwork) {
  using feed = await Feed.open(file);
  const { trips, otherRoutes, unknownStops, unknownTrips } = await readTrips(feed, projection);
  const days = await typicalDays(
    feed,
    Map.groupBy(trips, ({ service }) => service),
  );
  const typical = trips.filter(({ service }) => SERVICE_DAYS.some((day) => days[day].services.has(service)));
  const blank = typical.filter(({ calls }) => calls.some(({ time }) => Number.isNaN(time))).length;
  const usable = typical.filter(({ calls }) => fillTimes(calls));

  const nodes = new Map<Point, number | undefined>();
  const nodeOf = (stop: Point) => (nodes.has(stop) ? nodes : nodes.set(stop, network.stopAt(stop))).get(stop);
  const runs = usable.flatMap((trip) => runsOf(trip, nodeOf));
  if (usable.length === 0) throw badFile(file, "has no bus trip with usable times.");
  if (runs.length === 0)
    throw badFile(file, "has no bus that calls twice on this map. Is it another city's timetable?");
  const patterns = Map.groupBy(runs, ({ trip, stops }) => `${trip.route}\n${stops.join(" ")}`);

  const dates = SERVICE_DAYS.map((day) => `${days[day].date ?? "no service"} (${day})`).join(", ");
  const tallies: [number, string][] = [
    [trips.length - typical.length, "Trips that run only on other days, and are left out"],
    [otherRoutes, "Routes that are no buses, and are left out"],
    [
      [...nodes.values()].filter((node) => node === undefined).length,
      "Stops that are off the map, and are skipped",
    ],
    [unknownStops, "Calls at stops that stops.txt lacks, which are skipped"],
    [unknownTrips, "Calls of trips that trips.txt lacks, which are skipped"],
    [blank, "Trips with blank stop times, which are filled in by distance"],
    [typical.length - usable.length, "Trips whose times are missing or run backward, and are left out"],
  ];
  return {
    lines: [...patterns.values()].map((alike) => lineOf(alike, days, network)),
    warnings: [
      `Whatever a study's dates, buses keep the feed's usual timetables, which it gives for example for ${dates}.`,
      ...tallies.filter(([amount]) => amount > 0).map(([amount, what]) => `${what}: ${count(amount)}.`),
    ],
  };
}
