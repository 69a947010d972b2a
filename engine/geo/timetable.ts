import { DAY, MINUTE } from "../kernel/calendar.ts";
import type { BusLine, ServiceDay, Streets } from "../kernel/city-map.ts";
import { firstWhere } from "../kernel/search.ts";
import { distance } from "./geometry.ts";
import { lengthOf, nodePoint } from "./streets.ts";

/** How lines run where the map has no timetable. Times are in seconds. */
export interface AssumedService {
  first: number;
  last: number;
  headway: number;
  metresPerSecond: number;
}

function assumedTimes(streets: Streets, line: BusLine, index: number, service: AssumedService): number[] {
  const offsets = [0];
  for (const hop of line.hops)
    offsets.push(offsets.at(-1)! + lengthOf(streets, hop) / service.metresPerSecond);
  // Lines are staggered by a minute each, so that they do not all leave together.
  const stagger = (MINUTE * index) % service.headway;
  const times: number[] = [];
  for (let leaves = service.first + stagger; leaves <= service.last; leaves += service.headway) {
    times.push(...offsets.map((offset) => Math.round(leaves + offset)));
  }
  return times;
}

function topSpeedOf(streets: Streets, { stops }: BusLine, times: Int32Array): number {
  const points = stops.map((stop) => nodePoint(streets, stop));
  const metres = points.slice(1).reduce((sum, point, at) => sum + distance(points[at]!, point), 0);
  let shortest = Infinity;
  for (let first = 0; first < times.length; first += stops.length) {
    shortest = Math.min(shortest, times[first + stops.length - 1]! - times[first]!);
  }
  return metres / Math.max(MINUTE, shortest);
}

/** The departures of one day, with those of the day before that are still under way. Times are seconds of the day. */
export class Timetable {
  /** In metres per second, from stop to stop in straight lines, over the whole of the fastest departure. */
  readonly fastest: number;
  readonly #lines: BusLine[];
  readonly #times: Int32Array[];

  constructor(
    streets: Streets,
    lines: BusLine[],
    service: AssumedService,
    today: ServiceDay,
    yesterday: ServiceDay,
  ) {
    this.#lines = lines;
    this.#times = lines.map((line, index) => {
      const timesOn = (day: ServiceDay) => [
        ...(line.times?.[day] ?? assumedTimes(streets, line, index, service)),
      ];
      const earlier = timesOn(yesterday);
      const firstLate = earlier.findIndex((time) => time >= DAY);
      const late = firstLate < 0 ? [] : earlier.slice(firstLate - (firstLate % line.stops.length));
      return Int32Array.from([...late.map((time) => time - DAY), ...timesOn(today)]);
    });
    const speeds = lines.map((line, index) => topSpeedOf(streets, line, this.#times[index]!));
    this.fastest = speeds.reduce((a, b) => Math.max(a, b), service.metresPerSecond);
  }

  timeAt(line: number, departure: number, position: number): number {
    return this.#times[line]![departure * this.#lines[line]!.stops.length + position]!;
  }

  /** The first departure that is at this position of the line at or after a time. */
  nextDeparture(line: number, position: number, time: number): number | undefined {
    const departures = this.#times[line]!.length / this.#lines[line]!.stops.length;
    const next = firstWhere(departures, (departure) => this.timeAt(line, departure, position) >= time);
    return next < departures ? next : undefined;
  }
}
