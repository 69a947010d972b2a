import type { z } from "zod";
import { group, oneOf, quantity, text } from "./parameters.ts";
import type { Random } from "./random.ts";

export const scheduleSettings = group("Schedule", "Who acts when, on each tick of a system.", {
  order: oneOf({
    title: "Order of turns",
    description:
      "Synchronous agents all read the state before the tick. In the other orders an agent sees " +
      "what earlier agents did, and the model answers one agent at a time, which is slower.",
    options: {
      synchronous: "Synchronous",
      random: "Random order",
      "round-robin": "Round-robin",
      priority: "By priority",
      asynchronous: "Asynchronous clocks",
    },
    default: "synchronous",
  }),
  activeShare: quantity({
    title: "Share active per tick",
    description:
      "The share of agents who take a turn on each tick. With asynchronous clocks it is the mean " +
      "number of turns per agent and tick.",
    min: 0,
    max: 1,
    default: 1,
  }),
  priorityBy: text({
    title: "Priority by",
    description: "In priority order, agents with higher values in this column go first.",
    names: "column",
    onlyWhen: ["order", "priority"],
    default: "age",
  }),
});

export type ScheduleSettings = z.output<typeof scheduleSettings>;

export interface Tick {
  agents: number;
  /** How many ticks of this system came before. */
  index: number;
  /** A fresh stream for this agent on this tick. */
  random(agent: number): Random;
  priority(agent: number): number;
}

interface Turn {
  agent: number;
  rank: number;
}

function byRank(turns: Turn[]): number[] {
  return turns.sort((a, b) => a.rank - b.rank || a.agent - b.agent).map((turn) => turn.agent);
}

/** Several times as quick as `Array.from`. */
function everyone({ agents }: Tick): number[] {
  const all: number[] = [];
  for (let agent = 0; agent < agents; agent++) all.push(agent);
  return all;
}

/** A window that moves on each tick, so that everyone has a turn before anyone has a second. */
function roundRobin({ agents, index }: Tick, activeShare: number): number[] {
  const first = Math.round(index * agents * activeShare);
  const end = Math.round((index + 1) * agents * activeShare);
  return Array.from({ length: end - first }, (_, offset) => (first + offset) % agents);
}

/** Each agent has a Poisson clock, which may ring once, several times or not at all in a tick. */
function clockRings(tick: Tick, activeShare: number): number[] {
  const rings: Turn[] = [];
  for (let agent = 0; agent < tick.agents; agent++) {
    const random = tick.random(agent);
    let rank = random.exponential(1 / activeShare);
    while (rank < 1) {
      rings.push({ agent, rank });
      rank += random.exponential(1 / activeShare);
    }
  }
  return byRank(rings);
}

/** The active agents in random order. */
function drawActive(tick: Tick, activeShare: number): number[] {
  const lots: Turn[] = [];
  for (let agent = 0; agent < tick.agents; agent++) {
    lots.push({ agent, rank: tick.random(agent).next() });
  }
  return byRank(lots).slice(0, roundRobin(tick, activeShare).length);
}

/**
 * The turns of one tick, as groups that act one after another. The members of a group act at once,
 * on the state that the group found.
 */
export function turnsOf({ order, activeShare }: ScheduleSettings, tick: Tick): number[][] {
  const oneByOne = (agents: number[]) => agents.map((agent) => [agent]);
  switch (order) {
    case "synchronous":
      if (activeShare === 1) return [everyone(tick)];
      return [drawActive(tick, activeShare).sort((a, b) => a - b)];
    case "random":
      return oneByOne(drawActive(tick, activeShare));
    case "round-robin":
      return oneByOne(roundRobin(tick, activeShare));
    case "priority":
      return oneByOne(drawActive(tick, activeShare).sort((a, b) => tick.priority(b) - tick.priority(a)));
    case "asynchronous":
      return oneByOne(clockRings(tick, activeShare));
  }
}
