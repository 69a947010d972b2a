import { InputError } from "../../errors.ts";
import { DAY } from "../../kernel/calendar.ts";
import type { Played } from "../../systems/crowd/biography.ts";
import { crowd } from "../../systems/crowd/system.ts";
import type { OpenRun } from "../open-run.ts";

/** How many rounds are over by a moment. */
export const roundsBy = (time: number) => Math.floor(time / DAY);

/** As far as the run is on record. */
export function playedOf(run: OpenRun): Played {
  if (!run.isCrowd) throw new InputError("not-a-crowd", `The run ${run.id} has no crowd.`);
  const { blueprint, roundSeeds } = run.savedState(crowd.id) as Played;
  return { blueprint, roundSeeds };
}
