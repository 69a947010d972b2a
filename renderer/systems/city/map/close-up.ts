import { max, median, min } from "simple-statistics";
import type { Bounds } from "../../../../engine/api/shared.ts";
import type { Frame } from "./use-frame.ts";

/** Of the city's width and height. */
const NEAR_SHARE = 0.1;
const MARGIN_SHARE = 0.03;
/** Of the agents. The others are out for the moment. */
const LEAST_NEAR = 2 / 3;
const MOST_LOOKED_AT = 200;

/** The surroundings of agents who keep to one neighbourhood, and would be a speck in the whole city. */
export function closeUpOf({ positions }: Frame, [west, south, east, north]: Bounds): Bounds | undefined {
  const [width, height] = [east - west, north - south];
  const agents = Array.from({ length: Math.min(MOST_LOOKED_AT, positions.length / 2) }, (_, agent) => ({
    x: positions[2 * agent]!,
    y: positions[2 * agent + 1]!,
  }));
  if (agents.length === 0) return undefined;
  const middle = { x: median(agents.map(({ x }) => x)), y: median(agents.map(({ y }) => y)) };
  const near = agents.filter(
    ({ x, y }) =>
      Math.abs(x - middle.x) <= NEAR_SHARE * width && Math.abs(y - middle.y) <= NEAR_SHARE * height,
  );
  if (near.length < LEAST_NEAR * agents.length) return undefined;
  const [xs, ys] = [near.map(({ x }) => x), near.map(({ y }) => y)];
  const [across, up] = [MARGIN_SHARE * width, MARGIN_SHARE * height];
  return [min(xs) - across, min(ys) - up, max(xs) + across, max(ys) + up];
}
