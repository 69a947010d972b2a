import type { Scope } from "../../kernel/system.ts";
import type { World } from "../../kernel/world.ts";
import type { Message } from "./events.ts";
import type { Parameters } from "./parameters.ts";
import { SCALE_MAX } from "./scale.ts";

/** Each list has one entry per agent. */
export interface State {
  views: number[];
  baselines: number[];
  openness: number[];
  /** What the agent has to say, written when somebody first listens after their last turn. */
  messages: (Message | null)[];
  /** Views that the agent has heard and not yet weighed. */
  unweighed: number[][];
  /** Over all agents so far: the views heard, and those of them from the other side of neutral. */
  viewsHeard: number;
  viewsAcross: number;
  /** Those whose account the platform has suspended, once there are any. */
  silenced?: Set<number>;
}

export type OpinionScope = Scope<Parameters, State>;

function startingView(world: World, { start }: Parameters, agent: number): number {
  const random = world.trait("opinion.start", agent);
  if (start.from === "spread") return random.between(0, SCALE_MAX);

  const value = world.people.attribute(agent, start.column);
  const middle = world.people.column(start.column)?.middle;
  const columnDecides = start.from === "column" && value !== null && value !== middle;
  const isLow = columnDecides ? Number(value) < middle! : random.next() < 1 / 2;
  return isLow ? start.whenLow : start.whenHigh;
}

export function initialState(world: World, parameters: Parameters): State {
  const forEachAgent = <Value>(value: (agent: number) => Value) =>
    Array.from({ length: world.people.size }, (_, agent) => value(agent));
  const views = forEachAgent((agent) => startingView(world, parameters, agent));
  return {
    views,
    baselines: [...views],
    openness: forEachAgent((agent) => world.trait("opinion.openness", agent).between(-1, 1)),
    messages: forEachAgent(() => null),
    unweighed: forEachAgent(() => []),
    viewsHeard: 0,
    viewsAcross: 0,
  };
}
