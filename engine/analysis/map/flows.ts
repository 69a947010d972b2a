import { PointIndex } from "../../geo/geometry.ts";
import { reverseOf, shapeOf, streetOf } from "../../geo/streets.ts";
import { HOUR } from "../../kernel/calendar.ts";
import type { Point } from "../../kernel/city-map.ts";
import type { Movements, Trip } from "./movements.ts";

const MOST_ARCS = 80;
const MOST_STREETS = 8000;

function arcsOf({ map, projection }: Movements, trips: Trip[]) {
  const index = new PointIndex(map.districts, ({ x, y }) => [x, y]);
  const districtAt = (point: Point) => index.nearest(point)[0]!;
  const ends = trips.map(({ legs }) => ({
    from: districtAt(legs[0]!.from),
    to: districtAt(legs.at(-1)!.to),
  }));
  const pairs = Map.groupBy(
    ends.filter(({ from, to }) => from !== to),
    ({ from, to }) => `${from.name}\n${to.name}`,
  );
  const busiest = [...pairs.values()].sort((a, b) => b.length - a.length).slice(0, MOST_ARCS);
  return busiest.map((alike) => {
    const { from, to } = alike[0]!;
    const [source, target] = [projection.toLonLat([from.x, from.y]), projection.toLonLat([to.x, to.y])];
    return { from: from.name, to: to.name, source, target, trips: alike.length };
  });
}

function loadsOf({ map: { streets }, projection }: Movements, trips: Trip[], since: number, until: number) {
  const byLink = new Map<number, number>();
  for (const { legs, vehicles } of trips.filter((trip) => trip.vehicles > 0)) {
    const { start, links, seconds } = legs.at(-1)!;
    let time = start + seconds[0]!;
    for (const [at, link] of links.entries()) {
      time += seconds[at + 1]!;
      if (since < time && time <= until) byLink.set(link, (byLink.get(link) ?? 0) + vehicles);
    }
  }
  // A street is drawn once, for its busier direction.
  const isBusier = ([link, vehicles]: [number, number]) =>
    vehicles + (link % 2) / 100 > (byLink.get(reverseOf(link)) ?? 0);
  const busiest = [...byLink]
    .filter(isBusier)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_STREETS);
  return busiest.reverse().map(([link, vehicles]) => ({
    name: streets.names[streetOf(link)]!,
    vehicles: Math.round(vehicles),
    capacity: streets.capacity[streetOf(link)]!,
    path: shapeOf(streets, link).map((point) => projection.toLonLat(point)),
  }));
}

/** The trips between districts, and the vehicles on each street, in the hour up to a moment. */
export function flowsAt(movements: Movements, asked: number) {
  const until = Math.min(asked, movements.latestTime);
  const since = until - HOUR;
  const underWay = movements.trips.filter(({ leaves, arrives }) => leaves <= until && arrives > since);
  return {
    arcs: arcsOf(
      movements,
      underWay.filter(({ leaves }) => leaves > since),
    ),
    loads: loadsOf(movements, underWay, since, until),
  };
}
