import type { Bounds } from "../../../../engine/api/shared.ts";
import type { Frame } from "./use-frame.ts";

/** Of the city's width and height. */
const LARGEST_SHARE = 0.2;
const MARGIN_SHARE = 0.03;

/** The surroundings of agents who keep to one neighbourhood, and would be a speck in the whole city. */
export function closeUpOf({ positions }: Frame, [west, south, east, north]: Bounds): Bounds | undefined {
  const [width, height] = [east - west, north - south];
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = 0; at < positions.length; at += 2) {
    [left, right] = [Math.min(left, positions[at]!), Math.max(right, positions[at]!)];
    [bottom, top] = [Math.min(bottom, positions[at + 1]!), Math.max(top, positions[at + 1]!)];
    if (right - left > LARGEST_SHARE * width || top - bottom > LARGEST_SHARE * height) return undefined;
  }
  const [across, up] = [MARGIN_SHARE * width, MARGIN_SHARE * height];
  return [left - across, bottom - up, right + across, top + up];
}
