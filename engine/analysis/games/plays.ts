import { mean, sampleStandardDeviation } from "simple-statistics";
import type { Workspace } from "../../store/workspace.ts";
import { played, type Play } from "../../systems/games/events.ts";
import type { Parameters } from "../../systems/games/parameters.ts";
import { TENTHS } from "../../systems/games/payoffs.ts";
import { untouched } from "../effects.ts";
import { grouping, groupOf, MOST_GROUPS, type Group } from "../groups.ts";
import { meanInterval } from "../intervals.ts";
import type { RunShelf } from "../open-run.ts";
import { RUN, TIME, type Table } from "../export/tables.ts";

export const MOVES = ["sent", "returned", "refused"] as const;
const STEPS_OF_GROWTH = [1, 2, 5];

export const PLAYS_TABLE: Table = {
  name: "plays",
  columns: {
    ...RUN,
    ...TIME,
    agent: "Index of the first mover",
    other: "Index of the second mover",
    ...Object.fromEntries(
      Object.entries(played.data.shape).map(([name, field]) => [name, String(field.description)]),
    ),
  },
  rows: ({ file }) =>
    file.view
      .eventsOfType<Play>([played.id])
      .map(({ time, agent, other, data }) => ({ time, agent, other, ...data })),
};

export interface PlaysQuery {
  study: string;
  move: (typeof MOVES)[number];
  /** A trait or state of whoever made the move, as it was at the start. */
  by: string;
  /** All of them, if unset. */
  round?: number;
  withTouched: boolean;
}

interface Move {
  replicate: number;
  agent: number;
  /** From 0 to 1. */
  value: number;
  group: Group;
}

/** The move that a play holds, if it holds that kind. */
function valueOf(
  move: PlaysQuery["move"],
  game: Parameters["game"],
  { sent, reply }: Play,
): number | undefined {
  if (move === "sent") return sent / TENTHS;
  if (reply === null) return undefined;
  if (move === "returned") return game === "trust" ? reply / TENTHS : undefined;
  return game === "offer" ? 1 - reply : undefined;
}

function meansByReplicate(moves: Move[]): number[] {
  return Array.from(Map.groupBy(moves, ({ replicate }) => replicate).values(), (own) =>
    mean(own.map(({ value }) => value)),
  );
}

/** 10, 20, 50, 100 and so on, and then the whole. */
function sizesUpTo(agents: number): number[] {
  const sizes = [];
  for (let decade = 10; decade < agents; decade *= 10)
    sizes.push(...STEPS_OF_GROWTH.map((step) => step * decade));
  return [...sizes.filter((size) => size < agents), agents];
}

/** A smaller population is the first agents of a larger one, so each size takes the moves of that many. */
function growthOf(moves: Move[], agents: number) {
  return sizesUpTo(agents).map((size) => {
    const means = meansByReplicate(moves.filter(({ agent }) => agent < size));
    return {
      agents: size,
      ...meanInterval(means),
      spread: means.length > 1 ? sampleStandardDeviation(means) : null,
    };
  });
}

/** One kind of move over a study's finished runs: by group, and as the population grows. Intervals come from replicates. */
export function playsOf(
  workspace: Workspace,
  shelf: RunShelf,
  { study, move, by, round, withTouched }: PlaysQuery,
) {
  const runs = (withTouched ? workspace.runs(study) : untouched(workspace.runs(study))).filter(
    ({ result }) => result !== null,
  );
  const arms = new Map<string, { agents: number; moves: Move[] }>();
  for (const { id, arm, replicate } of runs) {
    using run = shelf.open(id);
    const parameters = run.stage.header.study.systems.games as Parameters | undefined;
    if (parameters === undefined) continue;
    const split = groupOf(run, by, 0);
    if (!arms.has(arm)) arms.set(arm, { agents: run.stage.cast.people.size, moves: [] });
    for (const { agent: first, other, data } of run.view.eventsOfType<Play>([played.id])) {
      const [value, agent] = [valueOf(move, parameters.game, data), move === "sent" ? first : other];
      if (value !== undefined && (round ?? data.round) === data.round)
        arms.get(arm)!.moves.push({ replicate, agent, value, group: split(agent) });
    }
  }

  const { nameOf, names } = grouping(
    [...arms.values()].flatMap(({ moves }) => moves.map(({ group }) => group)),
  );
  const byArm = [...arms].map(([arm, { agents, moves }]) => ({
    arm,
    agents,
    moves,
    byGroup: Map.groupBy(moves, ({ group }) => nameOf(group)),
  }));
  const groups = names.filter((name) => byArm.some(({ byGroup }) => byGroup.has(name)));
  const describe = (moves: Move[] = []) => {
    const counts = Array.from({ length: TENTHS + 1 }, () => 0);
    for (const { value } of moves) counts[Math.round(TENTHS * value)]! += 1;
    return { moves: moves.length, counts, ...meanInterval(meansByReplicate(moves)) };
  };
  return {
    groups: groups.slice(0, MOST_GROUPS),
    groupsLeftOut: Math.max(0, groups.length - MOST_GROUPS),
    arms: byArm.map(({ arm, agents, moves, byGroup }) => ({
      arm,
      byGroup: groups.slice(0, MOST_GROUPS).map((name) => describe(byGroup.get(name))),
      growth: growthOf(moves, agents),
    })),
  };
}
