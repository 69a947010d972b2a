import { metricsNamed } from "../../kernel/metric.ts";
import { total } from "../../kernel/shares.ts";
import type { World } from "../../kernel/world.ts";
import { DEEPEST, LEVELS, STANCES } from "./stances.ts";
import type { Standing } from "./standing.ts";
import { countMessages, type Move, type Tally } from "./tally.ts";

const metric = metricsNamed("crowd");

const FLOWS = STANCES.flatMap((from, held) =>
  STANCES.map((to, ended) => ({ part: `${from} to ${to}`, held, ended })).filter(
    ({ ended }) => ended !== held,
  ),
);
const byStance = { title: "Stance", parts: STANCES };

const everyone = metric("share", "Stances", "share", "Share of all agents who hold each stance.", byStance);
const listeners = metric(
  "listenerShare",
  "Listeners' stances",
  "share",
  "Share of the listeners who hold each stance. Seeding does not touch it at the start.",
  byStance,
);
const flow = metric(
  "flow",
  "Flows between stances",
  "per agent",
  "Changes from one stance to another so far.",
  {
    title: "Change",
    parts: FLOWS.map(({ part }) => part),
  },
);
const changeRate = metric(
  "changeRate",
  "Change rate",
  "share",
  "Of all messages so far, the share that changed a stance.",
);
const messages = metric("messages", "Messages", "per agent", "Messages heard so far.");
const reach = metric("reach", "Reach", "share", "Share of agents who have heard a message.");
const deepest = metric(
  "depth",
  "Deepest cascade",
  "steps",
  `The longest chain of changes of mind so far, each caused by the one before. Counted up to ${DEEPEST}.`,
);
const atDepth = metric(
  "atDepth",
  "Changes by depth",
  "share",
  "Of all changes so far, the share at each depth. At depth 1 the speaker had never changed their stance.",
  {
    title: "Depth",
    whole: "changes",
    parts: Array.from({ length: DEEPEST }, (_, index) => String(index + 1)),
  },
);

const TRAITS = (["education", "income"] as const).map((trait) => {
  const name = trait === "education" ? "Education" : "Income";
  const by = { title: name, parts: LEVELS };
  const ofDissent = "Of the messages so far that differed from the listener's stance, the share";
  return {
    trait,
    influence: metric(
      `influenceBy${name}`,
      `Influence by ${trait}`,
      "share",
      `${ofDissent} that moved the listener toward the speaker, by the speaker's ${trait}.`,
      by,
    ),
    resistance: metric(
      `resistanceBy${name}`,
      `Resistance by ${trait}`,
      "share",
      `${ofDissent} that left it as it was, by the listener's ${trait}.`,
      by,
    ),
  };
});

export const METRICS = [
  everyone,
  listeners,
  flow,
  changeRate,
  messages,
  reach,
  deepest,
  atDepth,
  ...TRAITS.flatMap(({ influence, resistance }) => [influence, resistance]),
];

function measureStandings(world: World, { bySpeaker, byListener }: Tally, kinds: Standing[]): void {
  const isWonOver = ({ told, held, ended }: Move) => Math.abs(ended - told) < Math.abs(held - told);
  const isUnmoved = ({ held, ended }: Move) => ended === held;
  for (const { trait, influence, resistance } of TRAITS) {
    for (const level of LEVELS) {
      const isDissent = ({ kind, told, held }: Move) => told !== held && kinds[kind]![trait] === level;
      for (const [measured, counts, isCounted] of [
        [influence, bySpeaker, isWonOver],
        [resistance, byListener, isUnmoved],
      ] as const) {
        const all = countMessages(counts, isDissent);
        const counted = countMessages(counts, (move) => isDissent(move) && isCounted(move));
        if (all > 0) world.measure(measured, counted / all, level);
      }
    }
  }
}

export function measureCrowd(world: World, tally: Tally, kinds: Standing[]): void {
  const agents = total(tally.stances);
  const listening = agents - total(tally.influencers);
  for (const [index, stance] of STANCES.entries()) {
    world.measure(everyone, tally.stances[index]! / agents, stance);
    if (listening > 0)
      world.measure(listeners, (tally.stances[index]! - tally.influencers[index]!) / listening, stance);
  }
  for (const { part, held, ended } of FLOWS) {
    const changed = countMessages(tally.byListener, (move) => move.held === held && move.ended === ended);
    world.measure(flow, changed / agents, part);
  }

  const [heard, changes] = [total(tally.byListener), total(tally.changesByDepth)];
  const depth = Math.max(
    0,
    tally.changesByDepth.findLastIndex((count) => count > 0),
  );
  world.measure(messages, heard / agents);
  world.measure(reach, tally.reached[0]! / agents);
  world.measure(deepest, depth);
  if (heard > 0) world.measure(changeRate, changes / heard);
  for (let step = 1; changes > 0 && step <= DEEPEST; step++)
    world.measure(atDepth, tally.changesByDepth[step]! / changes, String(step));
  measureStandings(world, tally, kinds);
}
