import data from "../../assets/fitness.json" with { type: "json" };
import type { Scale } from "../kernel/question.ts";
import { METHODS } from "./methods.ts";

export const SIZES = ["quick", "full"] as const;
export type Size = (typeof SIZES)[number];

/** A question whose answer follows from the persona. It has two options or a scale, so two orders cover it. */
export interface Item {
  id: string;
  kind: "recall" | "opinion";
  text: string;
  options?: string[];
  scale?: Scale;
  column: string;
  /** The column's values for those who should lean to the first answer, and for those who should lean to the last. */
  sides: { from: number; to: number }[];
}

export interface Game {
  template: string;
  arm: string;
  /** Each stands beside the template's published figure for `outcome`. Without `option`, it is the mean share. */
  figures: { outcome: string; title: string; question: string; option?: number; meaning: string }[];
}

const ORDERS = 2;

export const probe = { ...data, items: data.items as Item[], games: data.games as Game[] };

export function planOf(size: Size) {
  const plan = probe.sizes[size];
  return { ...plan, items: probe.items.filter(({ id }) => plan.items.includes(id)) };
}

/** There may be fewer, since nobody is asked to return money who was sent none. */
export function mostCalls(size: Size): number {
  const { items, pairs, longRunPairs, gamePairs } = planOf(size);
  const moves = probe.games.flatMap(({ figures }) => [...new Set(figures.map(({ question }) => question))]);
  return ORDERS * (2 * items.length * (METHODS.length * pairs + longRunPairs) + gamePairs * moves.length);
}
