import { z } from "zod";
import { MOVES, playsOf } from "../analysis/games/plays.ts";
import { transcriptOf } from "../analysis/meeting/transcript.ts";
import { handler, identifier, ofRun, wholeNumber } from "./handler.ts";

/** Games and meetings. */
export const groupHandlers = {
  plays: handler(
    {
      study: identifier,
      move: z.enum(MOVES),
      by: identifier,
      round: wholeNumber.optional(),
      withTouched: z.boolean().default(false),
    },
    ({ engine }, query) => playsOf(engine.workspace, engine.runs, query),
  ),

  minutes: ofRun({ group: wholeNumber }, (run, { group }) => transcriptOf(run, group)),
};
