import { DAY, HOUR } from "../../../kernel/calendar.ts";
import type { Scope } from "../../../kernel/system.ts";
import { PURSUITS } from "../events.ts";

/** The waking day, in hours. Appointments are laid over these as blocks of their own. */
export const BLOCKS = [
  [6, 9],
  [9, 12],
  [12, 14],
  [14, 17],
  [17, 20],
  [20, 23],
] as const;

/** A block is `open` where the answer failed, or it had passed before the agent was up. */
export const PURPOSES = ["open", "duty", ...PURSUITS] as const;
export type Purpose = (typeof PURPOSES)[number];

export const PURPOSE_WORDS: Record<Purpose, string> = {
  open: "nothing planned",
  duty: "work or school",
  pastime: "time at home",
  errand: "errands",
  outing: "going out",
  meet: "seeing someone",
};

type Planner = Scope<unknown, { plan: Uint8Array }>;

export const today = ({ world }: Planner) => Math.floor(world.now / DAY);

export const spanOf = (day: number, block: number) =>
  BLOCKS[block]!.map((hour) => day * DAY + hour * HOUR) as [number, number];

export const purposeOf = ({ state }: Planner, agent: number, block: number) =>
  PURPOSES[state.plan[agent * BLOCKS.length + block]!]!;
