import { distance, toWholeMetres } from "../../../geo/geometry.ts";
import { lengthOf, linkEnd, nodePoint, streetOf } from "../../../geo/streets.ts";
import type { Ride } from "../../../geo/bus-planner.ts";
import { DAY } from "../../../kernel/calendar.ts";
import type { Point } from "../../../kernel/city-map.ts";
import type { City } from "../city.ts";
import type { Leg, Mode } from "../events.ts";

/** Rounds the parts so that their running total stays true. */
function toWholeSeconds(parts: number[]): number[] {
  let total = 0;
  return parts.map((part) => -Math.round(total) + Math.round((total += part)));
}

/** One trip as it is put together, leg by leg. Each method returns false where there is no way. */
export class Journey {
  readonly legs: Leg[] = [];
  time: number;
  metres = 0;
  waited = 0;
  delayed = 0;
  readonly #city: City;
  #point: Point;
  #walkNode: number;

  constructor(city: City, site: number, leaves: number) {
    this.#city = city;
    this.#point = city.sites.point(site);
    this.#walkNode = city.sites.node(site, "walk");
    this.time = leaves;
  }

  #add(mode: Mode, to: Point, links: number[], parts: number[], metres: number): void {
    const seconds = toWholeSeconds(parts);
    this.legs.push({ mode, start: this.time, from: this.#point, to, links, seconds });
    this.time = seconds.reduce((time, part) => time + part, this.time);
    this.metres += metres;
    this.#point = to;
  }

  get point(): Point {
    return this.#point;
  }

  waitUntil(time: number): void {
    const seconds = Math.max(0, Math.ceil(time - this.time));
    this.waited += seconds;
    this.time += seconds;
  }

  /** The straight lines from the present point to the first link, and from the last link to a door. */
  #connectors(links: number[], to: Point): [number, number] {
    const { streets } = this.#city.map;
    if (links.length === 0) return [0, distance(this.#point, to)];
    const [first, last] = [streets.linkStart[links[0]!]!, linkEnd(streets, links.at(-1)!)];
    return [distance(this.#point, nodePoint(streets, first)), distance(nodePoint(streets, last), to)];
  }

  #walk(to: Point, node: number): boolean {
    const { atlas, map, conditions, parameters } = this.#city;
    const isBarred = conditions.barriers.barring(this.#walkNode, node);
    const links = atlas.routers.walk.route(this.#walkNode, node, atlas.byLength, isBarred);
    if (links === null) return false;
    const [before, after] = this.#connectors(links, to);
    const metres = before + lengthOf(map.streets, links) + after;
    this.#add("walk", to, links, [Math.ceil(metres / parameters.travel.walkingSpeed)], metres);
    this.#walkNode = node;
    return true;
  }

  walkTo(site: number): boolean {
    const { sites } = this.#city;
    return this.#walk(sites.point(site), sites.node(site, "walk"));
  }

  /** Along the given links, with the walks to and from the vehicle. */
  ride(mode: "drive" | "taxi", links: number[], site: number, parkingSeconds: number): void {
    const { sites, map, traffic, parameters } = this.#city;
    const { walkingSpeed } = parameters.travel;
    const to = sites.point(site);
    const [before, after] = this.#connectors(links, to);
    const onLinks = traffic.drive(links, this.time + before / walkingSpeed);
    this.delayed += onLinks.reduce(
      (lost, seconds, at) => lost + seconds - traffic.freeFlowSeconds(links[at]!),
      0,
    );
    const parts = [before / walkingSpeed, ...onLinks, after / walkingSpeed + parkingSeconds];
    this.#add(mode, to, links, parts, before + lengthOf(map.streets, links) + after);
    this.#walkNode = sites.node(site, "walk");
  }

  /** Walks to the stop, and returns false if the bus has gone. Buses keep their timetable but for traffic and weather. */
  takeBus({ line, board, alight, leaves }: Ride): boolean {
    const { world, map, atlas, traffic, timetables } = this.#city;
    const { streets } = map;
    const { stops, hops } = map.busLines[line]!;
    const stopPoint = (position: number) => toWholeMetres(nodePoint(streets, stops[position]!));
    const footNode = (position: number) => atlas.footNodes.get(stops[position]!)!;
    if (!this.#walk(stopPoint(board), footNode(board))) return false;

    const day = Math.floor(world.now / DAY);
    if (this.time > day * DAY + leaves) return false;
    const timetable = timetables.on(day);
    const departure = timetable.nextDeparture(line, board, leaves)!;
    const dueAt = (position: number) => day * DAY + timetable.timeAt(line, departure, position);
    this.waitUntil(dueAt(board));

    const parts: number[] = [];
    let onTime = this.time;
    let clock = this.time;
    for (let position = board; position < alight; position++) {
      const hop = hops[position]!;
      const atTheLimit = hop.map(
        (link) => streets.metres[streetOf(link)]! / streets.speedLimit[streetOf(link)]!,
      );
      const least = atTheLimit.reduce((sum, seconds) => sum + seconds, 0);
      // Timetables in whole minutes may allow no time at all between two stops.
      const allowed = Math.max(least, dueAt(position + 1) - onTime);
      onTime += allowed;
      for (const [at, link] of hop.entries()) {
        const lost = traffic.secondsLostOn(link, clock);
        parts.push((least > 0 ? (allowed * atTheLimit[at]!) / least : 0) + lost);
        clock += parts.at(-1)!;
        this.delayed += lost;
      }
    }
    const links = hops.slice(board, alight).flat();
    this.#add("bus", stopPoint(alight), links, [0, ...parts, 0], lengthOf(streets, links));
    this.#walkNode = footNode(alight);
    return true;
  }
}
