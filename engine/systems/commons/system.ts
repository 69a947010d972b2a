import type { System } from "../../kernel/system.ts";
import { accounted, decreed, delivered, supplyChanged, waterUse } from "./events.ts";
import { MEASURES } from "./metrics.ts";
import { parameters, type Parameters } from "./parameters.ts";
import {
  howMuchWater,
  whatPrice,
  whatRation,
  whetherToAppeal,
  whomToHelp,
  wordTheAppeal,
} from "./questions.ts";
import { initialState, type Commons, type State } from "./state.ts";
import { step } from "./step.ts";
import translations from "./translations.json" with { type: "json" };

function* problems({ use }: Parameters) {
  if (use.essential > use.usual)
    yield { path: "systems.commons.use.essential", message: "must not be more than the usual use" };
}

export const commons: System<Parameters, State> = {
  id: "commons",
  otherExposure: ({ feedback }) => ({ feedback: !feedback }),
  parameters,
  questions: [howMuchWater, whatRation, whatPrice, whetherToAppeal, wordTheAppeal, whomToHelp],
  translations,
  events: [decreed, supplyChanged, delivered, accounted],
  metrics: Object.values(MEASURES),
  variables: () => [waterUse],
  initialState,
  actions: { start: (scope: Commons) => scope.queue(0, "step", 0), step },
  interventions: {},
  problems,
};
