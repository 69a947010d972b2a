import { mean } from "simple-statistics";
import { metricsNamed, type Metric } from "../../kernel/metric.ts";
import { assortativity } from "../../kernel/network-measures.ts";
import { Sum } from "../../kernel/sum.ts";
import type { World } from "../../kernel/world.ts";
import { attitude } from "./events.ts";
import { NEUTRAL, SCALE_MAX, shiftBetween, wholePoint, type Shift } from "./scale.ts";
import type { OpinionScope } from "./state.ts";

const metric = metricsNamed("opinion");

const shift = (name: Shift, title: string, meaning: string) => ({
  ...metric(name, title, "share", `Share of agents whose rounded view ${meaning}.`),
  partOf: "opinion.shift",
});

const shifts: Record<Shift, Metric> = {
  morePolarized: shift(
    "morePolarized",
    "More polarized",
    "is further from 5 than at the baseline, and has not flipped",
  ),
  moreModerate: shift(
    "moreModerate",
    "More moderate",
    "is closer to 5 than at the baseline, and has not flipped",
  ),
  flipped: shift("flipped", "Flipped", "is on the other side of 5 than at the baseline"),
  unchanged: shift("unchanged", "Unchanged", "equals their rounded baseline"),
};

const points = Array.from({ length: SCALE_MAX + 1 }, (_, point) => ({
  ...metric(`at${point}`, `View ${point}`, "share", `Share of agents whose view rounds to ${point}.`),
  partOf: "opinion.distribution",
}));

const extremity = metric("extremity", "Extremity", "points", "Mean distance of views from the neutral 5.");
const spread = metric("spread", "Spread of views", "points", "Standard deviation of views.");
const meanView = metric("mean", "Mean view", "points", "Mean of views, from 0 to 10.");
const drift = metric(
  "baselineDrift",
  "Drift before the baseline",
  "points",
  "Mean distance between the assigned view and the baseline, measured before any message.",
);

const alike = metric(
  "assortativity",
  "Assortativity of views",
  "correlation",
  "Correlation between the views at the two ends of a tie: 1 if only the like-minded are tied, and 0 if views make no difference.",
);
const twoCamps = metric(
  "bimodality",
  "Bimodality",
  "0 to 1",
  "Sarle's coefficient, (skewness² + 1) ÷ kurtosis: 0.33 for a bell, 0.56 for an even spread and 1 for two sharp camps.",
);
const crossCutting = metric(
  "crossCutting",
  "Cross-cutting exposure",
  "share",
  "Of all views heard so far, the share that were on the other side of 5 from the listener.",
);

function meanOf(views: readonly number[]): number {
  const total = new Sum();
  for (let agent = 0; agent < views.length; agent++) total.add(views[agent]!);
  return total.value / views.length;
}

/** It is 0 where all agree. Products are much quicker than powers, and may differ from them in the last digit. */
export function bimodality(views: readonly number[], byProducts = false): number {
  const centre = meanOf(views);
  const [squares, cubes, fourths] = [new Sum(), new Sum(), new Sum()];
  for (let agent = 0; agent < views.length; agent++) {
    const gap = views[agent]! - centre;
    squares.add(gap * gap);
    cubes.add(byProducts ? gap * gap * gap : gap ** 3);
    fourths.add(byProducts ? gap * gap * gap * gap : gap ** 4);
  }
  const moment = ({ value }: Sum) => value / views.length;
  const variance = moment(squares);
  return variance < Number.EPSILON ? 0 : (moment(cubes) ** 2 / variance + variance ** 2) / moment(fourths);
}

export function measureEchoes({ world, parameters, state }: OpinionScope): void {
  const { views, viewsHeard, viewsAcross } = state;
  world.measure(alike, assortativity(world.network, views));
  world.measure(twoCamps, bimodality(views, parameters.record === "ends"));
  if (viewsHeard > 0) world.measure(crossCutting, viewsAcross / viewsHeard);
}

export const METRICS = [
  extremity,
  spread,
  meanView,
  alike,
  twoCamps,
  crossCutting,
  ...Object.values(shifts),
  ...points,
  drift,
];

export function measureViews(world: World, baselines: readonly number[], views: number[]): void {
  const centre = meanOf(views);
  const distances = new Sum();
  let squares = 0;
  /** How many agents have each whole point at the baseline, and each now. */
  const moves = new Int32Array(points.length ** 2);
  for (let agent = 0; agent < views.length; agent++) {
    const view = views[agent]!;
    distances.add(Math.abs(view - NEUTRAL));
    squares += (view - centre) * (view - centre);
    moves[wholePoint(baselines[agent]!) * points.length + wholePoint(view)]!++;
  }
  world.measure(extremity, distances.value / views.length);
  world.measure(spread, Math.sqrt(squares / views.length));
  world.measure(meanView, centre);

  const counts = new Map([...Object.values(shifts), ...points].map((share) => [share, 0]));
  for (const [move, agents] of moves.entries()) {
    const [baseline, view] = [Math.floor(move / points.length), move % points.length];
    for (const share of [shifts[shiftBetween(baseline, view)], points[view]!])
      counts.set(share, counts.get(share)! + agents);
  }
  for (const [share, agents] of counts) world.measure(share, agents / views.length);
}

export function measureDrift(world: World, assigned: readonly number[], baselines: readonly number[]): void {
  world.measure(drift, mean(assigned.map((view, agent) => Math.abs(view - baselines[agent]!))));
}

const shareOf = ({ id }: Metric, counts: (baseline: number, view: number) => boolean) =>
  [id, { variable: attitude.id, counts }] as const;

export const BEHIND = Object.fromEntries([
  ...Object.entries(shifts).map(([name, share]) =>
    shareOf(share, (baseline, view) => shiftBetween(baseline, view) === name),
  ),
  ...points.map((share, point) => shareOf(share, (_, view) => wholePoint(view) === point)),
]);
