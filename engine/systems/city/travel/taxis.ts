import { distance } from "../../../geo/geometry.ts";
import { nodePoint } from "../../../geo/streets.ts";
import type { City } from "../city.ts";

/** How much longer than the straight line people expect a way to be. */
export const DETOUR = 1.3;
/** What people expect of driving in town in fair weather, in metres per second. */
const EXPECTED_DRIVING_SPEED = 8;

/** From the call until a free taxi sets off. */
export const DISPATCH_SECONDS = 120;

export function expectedDrivingSeconds({ conditions }: City, straightMetres: number): number {
  return (DETOUR * straightMetres) / (EXPECTED_DRIVING_SPEED * conditions.roadSpeed);
}

/** The taxi that can be at a site first, and when it is expected. */
export function soonestTaxi(city: City, site: number): { taxi: number; expectedAt: number } | undefined {
  const { world, state, sites, map, conditions } = city;
  const { node, freeAt } = state.taxis;
  const door = sites.point(site);
  let soonest: { taxi: number; expectedAt: number } | undefined;
  for (let taxi = 0; taxi < node.length && conditions.hasTransit; taxi++) {
    const free = Math.max(world.now + DISPATCH_SECONDS, freeAt[taxi]!);
    if (soonest !== undefined && free >= soonest.expectedAt) continue;
    const expectedAt =
      free + expectedDrivingSeconds(city, distance(nodePoint(map.streets, node[taxi]!), door));
    if (soonest === undefined || expectedAt < soonest.expectedAt) soonest = { taxi, expectedAt };
  }
  return soonest;
}
