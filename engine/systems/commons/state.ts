import { OUTSIDER } from "../../kernel/people.ts";
import type { Scope } from "../../kernel/system.ts";
import type { World } from "../../kernel/world.ts";
import type { Policy } from "./events.ts";
import type { Parameters } from "./parameters.ts";

const SPREAD_OF_HABITS = 1 / 3;

export interface Household {
  /** The first of them decides. */
  members: number[];
  /** Litres a day for each member. */
  usual: number;
  /** What it last asked for, as a share of the usual. */
  asks: number;
  /** Whole litres in this step. */
  got: number;
  isShort: boolean;
}

/** Water is counted in whole litres. */
export interface State {
  households: Household[];
  residents: number;
  level: number;
  /** By aid group. */
  stores: number[];
  policy: Policy;
  /** Of the latest draws, one for each household at most, each as a share of the usual. */
  seen: number[];
  /** Litres a day by which the level fell in the last step. */
  fall: number;
}

export type Commons = Scope<Parameters, State>;

/** The agent who plays a part, or an outsider. */
export const playerOf = ({ people }: World, character: string) =>
  character === "" ? OUTSIDER : people.find(character)!;

export const capacityOf = ({ parameters, state }: Commons) =>
  Math.round(parameters.reservoir.capacity * state.residents);

export function initialState(world: World, { reservoir, use, aid }: Parameters): State {
  const { people } = world;
  const households = people.households
    .map((members) => members.filter((agent) => people.isPerson(agent)))
    .filter((members) => members.length > 0)
    .map((members) => ({
      members,
      usual:
        use.usual *
        (1 + world.trait("commons.habit", members[0]!).between(-SPREAD_OF_HABITS, SPREAD_OF_HABITS)),
      asks: 1,
      got: 0,
      isShort: false,
    }));
  const residents = households.reduce((sum, { members }) => sum + members.length, 0);
  return {
    households,
    residents,
    level: Math.round(reservoir.startsAt * reservoir.capacity * residents),
    stores: aid.map(() => 0),
    policy: { ration: null, priceFactor: 1, appeal: null },
    seen: households.map(() => 1),
    fall: 0,
  };
}
