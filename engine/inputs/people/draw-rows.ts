import type { Attribute } from "../../kernel/people.ts";
import { Lottery, Random } from "../../kernel/random.ts";
import type { SamplingFrame } from "../frame.ts";

export interface Drawn {
  /** The respondent's place in the frame. */
  place: number;
  /** Tells apart the copies of a household that is drawn more than once. */
  copy: number;
}

/** Where the population gives households, they are drawn whole, but for the last. */
export function unitsOf({ rows }: SamplingFrame, households: Attribute[] | undefined): number[][] {
  if (households === undefined) return rows.map((_, place) => [place]);
  return [...Map.groupBy(rows.keys(), (place) => households[place] ?? place).values()];
}

/** Nobody appears twice until all have been used. Those who pass `isWanted` come first. */
export function drawEvenly(
  units: number[][],
  agents: number,
  seed: number,
  isWanted?: (place: number) => boolean,
): Drawn[] {
  const size = units.reduce((sum, unit) => sum + unit.length, 0);
  const needed = Math.max(agents, isWanted ? size : 0);
  const random = new Random(seed, "population");
  let places: number[] = [];
  while (places.length < needed)
    places = places.concat(
      random.sample(units.length, needed - places.length).flatMap((unit) => units[unit]!),
    );
  const rank = (place: number) => Number(isWanted?.(place) ?? 0);
  return places
    .slice(0, size)
    .sort((a, b) => rank(b) - rank(a))
    .concat(places.slice(size))
    .slice(0, agents)
    .map((place, agent) => ({ place, copy: Math.floor(agent / size) }));
}

/** With replacement, since otherwise the heaviest would run out and count for too little. A household has its members' mean weight. */
export function drawByWeight(
  units: number[][],
  weights: Float64Array,
  agents: number,
  seed: number,
): Drawn[] {
  const lottery = new Lottery(
    units.map((unit) => unit.reduce((sum, place) => sum + weights[place]!, 0) / unit.length),
  );
  const random = new Random(seed, "population");
  const drawn: Drawn[] = [];
  for (let copy = 0; drawn.length < agents; copy++)
    for (const place of units[lottery.pick(random.next())]!) drawn.push({ place, copy });
  return drawn.slice(0, agents);
}
