import type { CityMap, Point } from "../../kernel/city-map.ts";
import { Zones } from "./hazards/closures.ts";
import type { Parameters } from "./parameters.ts";

/** Whether a point lies where the study has its agents live. With no neighbourhood, all do. */
export function neighbourhoodOf(
  map: CityMap,
  { neighbourhood, drawn }: Parameters,
): (point: Point) => boolean {
  if (neighbourhood === "") return () => true;
  const zones = new Zones(map, drawn.zones);
  return (point) => zones.contains(neighbourhood, point);
}
