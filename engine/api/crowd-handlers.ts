import { crowdMember, crowdOutline, crowdStory } from "../analysis/crowd/members.ts";
import { spreadBySize } from "../analysis/crowd/spread-by-size.ts";
import { handler, identifier, ofAnyRun, page, wholeNumber } from "./handler.ts";

export const crowdHandlers = {
  crowd: ofAnyRun({}, crowdOutline),

  crowdMember: ofAnyRun({ agent: wholeNumber }, (run, { agent }) => crowdMember(run, agent)),

  /** Where opinions can cascade, the first call for an agent takes about as long as the run did. */
  crowdStory: handler(
    { run: identifier, agent: wholeNumber, time: wholeNumber.optional(), ...page },
    async ({ engine }, input) => {
      using run = engine.runs.open(input.run);
      const time = run.moment(input.time);
      return crowdStory(run, await engine.biographies.of(run, input.agent, time), { ...input, time });
    },
  ),

  spreadBySize: handler({ study: identifier }, ({ engine: { workspace } }, { study }) =>
    spreadBySize(workspace.study(study).document, workspace.runs(study)),
  ),
};
