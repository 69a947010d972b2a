import { z } from "zod";
import type { Meaning } from "./parameters.ts";

const MOST_SHAPES = 200;
const MOST_CORNERS = 2000;

const degrees = (limit: number, noun: string) => {
  const error = `must be a ${noun} from −${limit} to ${limit}`;
  return z.number(error).min(-limit, error).max(limit, error);
};
const lonLat = z.tuple([degrees(180, "longitude"), degrees(90, "latitude")], "must be [longitude, latitude]");
const name = z
  .string("must be text")
  .trim()
  .min(1, "must not be empty")
  .max(80, "must be at most 80 characters");

const area = z.strictObject({
  name,
  outline: z
    .array(lonLat, "must be a list of corners")
    .min(3, "must have at least three corners")
    .max(MOST_CORNERS, `must have at most ${MOST_CORNERS} corners`),
});
const spot = z.strictObject({ name, at: lonLat });

export type DrawnArea = z.output<typeof area>;
export type DrawnSpot = z.output<typeof spot>;

function listOf<Shape extends z.ZodType>(shape: Shape, meaning: Meaning) {
  const list = z.array(shape, "must be a list").max(MOST_SHAPES, `must have at most ${MOST_SHAPES} entries`);
  return list.default([]).meta({ ...meaning });
}

/** Parameters that the user draws on the study's map. */
export const areas = (meaning: Meaning) => listOf(area, { ...meaning, draws: "areas" });
export const spots = (meaning: Meaning) => listOf(spot, { ...meaning, draws: "spots" });
