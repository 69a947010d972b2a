import { distance, PointIndex, type Projection } from "../../geo/geometry.ts";
import { lengthOf, linkEnd, nodePoint } from "../../geo/streets.ts";
import type { BusLine, Point } from "../../kernel/city-map.ts";
import type { Feature } from "../osm/features.ts";
import type { OsmData, OsmRelation, Tags } from "../osm/osm-data.ts";
import type { BusNetwork } from "./bus-network.ts";

const MOST_RECONSTRUCTED_LINES = 60;
/** A reconstructed line serves the stops this close to its way. */
const SERVES_WITHIN_METRES = 80;
const STOP_SPACING_METRES = 200;
/** The share of its cost that a link keeps near a stop that no line serves yet. */
const PULL_OF_A_STOP = 0.25;

const withoutRepeats = (stops: number[]) => stops.filter((stop, index) => stop !== stops[index - 1]);

/** The lines of route relations that list at least two stops on the map. */
export function linesFromRelations(data: OsmData, projection: Projection, network: BusNetwork): BusLine[] {
  const stopsOf = ({ members }: OsmRelation, role: string) => {
    const nodes = members.filter((member) => member.type === "node" && member.role.includes(role));
    const positions = nodes.map(({ id }) => data.position(id)).filter((position) => position !== undefined);
    return withoutRepeats(
      positions.flatMap((position) => network.stopAt(projection.toPoint(position)) ?? []),
    );
  };
  const routes = [...data.relations.values()].filter(
    ({ tags }) => tags.route === "bus" || tags.route === "trolleybus",
  );
  return routes.flatMap((route) => {
    // A stop may be listed twice, as a platform and as a position on the road, and older routes give no role.
    const listed = [stopsOf(route, "stop"), stopsOf(route, "platform")].sort(
      (a, b) => b.length - a.length,
    )[0]!;
    const stops = listed.length > 1 ? listed : stopsOf(route, "");
    const name = route.tags.ref ?? route.tags.name ?? String(route.id);
    return stops.length > 1 ? [{ name, stops, hops: network.hopsAlong(stops), times: null }] : [];
  });
}

function isBusStop(tags: Tags): boolean {
  const isRail =
    tags.railway !== undefined || [tags.train, tags.tram, tags.subway, tags.ferry].includes("yes");
  return tags.highway === "bus_stop" || (tags.public_transport === "platform" && !isRail);
}

export function mappedStops(features: Feature[], network: BusNetwork): Set<number> {
  return new Set(
    features.filter(({ tags }) => isBusStop(tags)).flatMap(({ centre }) => network.stopAt(centre) ?? []),
  );
}

/**
 * Invents lines where only stops are mapped. Each runs both ways between the two unserved stops that are
 * furthest apart, drawn toward other unserved stops, until all are served.
 */
export function linesFromStops(stops: Set<number>, network: BusNetwork): BusLine[] {
  const { streets, router } = network;
  const pointOf = (node: number) => nodePoint(streets, node);
  const unserved = new Set(stops);
  const index = new PointIndex([...unserved], pointOf);
  const furthestFrom = (point: Point) =>
    [...unserved].reduce((a, b) => (distance(pointOf(b), point) > distance(pointOf(a), point) ? b : a));

  const lay = (name: string, from: number, to: number): BusLine => {
    const byLink = network.costs.byLink.map((cost, link) =>
      unserved.has(linkEnd(streets, link)) ? PULL_OF_A_STOP * cost : cost,
    );
    const links = router.route(from, to, {
      byLink,
      leastPerMetre: PULL_OF_A_STOP * network.costs.leastPerMetre,
    })!;
    const line: BusLine = { name, stops: [from], hops: [], times: null };
    let hop: number[] = [];
    for (const link of links) {
      const node = linkEnd(streets, link);
      const near = index.within(pointOf(node), SERVES_WITHIN_METRES);
      for (const stop of near) unserved.delete(stop);
      hop.push(link);
      if (node !== to && (near.length === 0 || lengthOf(streets, hop) < STOP_SPACING_METRES)) continue;
      line.stops.push(node);
      line.hops.push(hop);
      hop = [];
    }
    return line;
  };

  const lines: BusLine[] = [];
  for (let number = 1; number <= MOST_RECONSTRUCTED_LINES && unserved.size > 1; number++) {
    const from = furthestFrom([0, 0]);
    unserved.delete(from);
    const to = furthestFrom(pointOf(from));
    lines.push(lay(`R${number}`, from, to), lay(`R${number}`, to, from));
  }
  return lines;
}
