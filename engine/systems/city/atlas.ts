import { BusPlanner } from "../../geo/bus-planner.ts";
import { PointIndex } from "../../geo/geometry.ts";
import { costsBy, Router } from "../../geo/router.ts";
import { nodePoint } from "../../geo/streets.ts";
import type { CityMap } from "../../kernel/city-map.ts";
import { total } from "../../kernel/shares.ts";

function indexMap({ streets, places, busLines, homes }: CityMap) {
  const kinds = [...Map.groupBy(places.keys(), (place) => places[place]!.kind)].map(([kind, members]) => {
    const index = new PointIndex(members, (place) => [places[place]!.x, places[place]!.y]);
    return [kind, { index, hours: members.map((place) => places[place]!.hours) }] as const;
  });
  const walk = new Router(streets, "walk");
  const stops = new Set(busLines.flatMap((line) => line.stops));
  return {
    routers: { walk, drive: new Router(streets, "drive") },
    /** Where each bus stop joins the ways on foot. */
    footNodes: new Map(stops.values().map((stop) => [stop, walk.nearestNode(nodePoint(streets, stop))!])),
    byLength: costsBy(streets, () => 1),
    buses: new BusPlanner(streets, busLines),
    kinds: new Map(kinds),
    residents: total(homes.residents),
  };
}

/** The indexes that follow from a map alone. */
export type Atlas = ReturnType<typeof indexMap>;

const atlases = new WeakMap<CityMap, Atlas>();

export function atlasOf(map: CityMap): Atlas {
  if (!atlases.has(map)) atlases.set(map, indexMap(map));
  return atlases.get(map)!;
}
