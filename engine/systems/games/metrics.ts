import { mean } from "simple-statistics";
import { metricsNamed } from "../../kernel/metric.ts";
import { total } from "../../kernel/shares.ts";
import type { World } from "../../kernel/world.ts";
import type { Play } from "./events.ts";
import type { Parameters } from "./parameters.ts";
import { TENTHS } from "./payoffs.ts";

const metric = metricsNamed("games");
const PERCENTS = Array.from({ length: TENTHS + 1 }, (_, tenths) => String((100 * tenths) / TENTHS));

const sent = metric(
  "sent",
  "Sent",
  "share",
  "The mean share of the stake that first movers sent, offered or gave in the round.",
);
const returned = metric(
  "returned",
  "Returned",
  "share",
  "The mean share of what arrived that was returned, where anything was sent.",
);
const refused = metric("refused", "Refused", "share", "The share of offers that were refused in the round.");
const firstPayoff = metric("firstPayoff", "First movers' payoff", "$", "The mean in the round.");
const secondPayoff = metric("secondPayoff", "Second movers' payoff", "$", "The mean in the round.");
const sentShares = metric(
  "sentShares",
  "Distribution of first moves",
  "share",
  "Of all first moves so far.",
  {
    title: "% of the stake",
    whole: "first moves",
    parts: PERCENTS,
  },
);
const returnedShares = metric(
  "returnedShares",
  "Distribution of returns",
  "share",
  "Of all returns so far.",
  {
    title: "% of what arrived",
    whole: "returns",
    parts: PERCENTS,
  },
);
const refusedByOffer = metric(
  "refusedByOffer",
  "Refusals by offer",
  "share",
  "Of all offers of that size so far, the share that were refused.",
  {
    title: "% of the stake offered",
    parts: PERCENTS,
  },
);

export const METRICS = [
  sent,
  returned,
  refused,
  firstPayoff,
  secondPayoff,
  sentShares,
  returnedShares,
  refusedByOffer,
];

/** Counts over all rounds so far, by tenths. */
export type Tallies = Record<"sent" | "returned" | "refused", number[]>;

export function noTallies(): Tallies {
  return { sent: PERCENTS.map(() => 0), returned: PERCENTS.map(() => 0), refused: PERCENTS.map(() => 0) };
}

export function measureRound(world: World, { game }: Parameters, plays: Play[], tallies: Tallies): void {
  if (plays.length === 0) return;
  const replies = plays.flatMap(({ reply }) => reply ?? []);
  for (const play of plays) {
    tallies.sent[play.sent]! += 1;
    if (game === "trust" && play.reply !== null) tallies.returned[play.reply]! += 1;
    if (game === "offer" && play.reply === 0) tallies.refused[play.sent]! += 1;
  }
  world.measure(sent, mean(plays.map((play) => play.sent)) / TENTHS);
  world.measure(firstPayoff, mean(plays.map(({ first }) => first)));
  world.measure(secondPayoff, mean(plays.map(({ second }) => second)));
  if (game === "trust" && replies.length > 0) world.measure(returned, mean(replies) / TENTHS);
  if (game === "offer") world.measure(refused, 1 - mean(replies));

  const [moves, returns] = [total(tallies.sent), total(tallies.returned)];
  for (const [tenths, part] of PERCENTS.entries()) {
    const made = tallies.sent[tenths]!;
    world.measure(sentShares, made / moves, part);
    if (returns > 0) world.measure(returnedShares, tallies.returned[tenths]! / returns, part);
    if (game === "offer" && made > 0) world.measure(refusedByOffer, tallies.refused[tenths]! / made, part);
  }
}
