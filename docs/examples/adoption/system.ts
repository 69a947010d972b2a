import { group } from "../../kernel/parameters.ts";
import { intervention, type System } from "../../kernel/system.ts";
import { adopted, ownership } from "./events.ts";
import { parameters, type Parameters } from "./parameters.ts";
import { adoptOrWait } from "./questions.ts";
import { adopt, share, start, step, type Adoption, type State } from "./step.ts";
import translations from "./translations.json" with { type: "json" };

const giveAway = intervention(
  group("Give it away", "Each agent reached gets the innovation for nothing.", {}),
  (scope: Adoption, _settings, targets) => {
    for (const agent of targets) adopt(scope, agent, true);
  },
);

export const adoption: System<Parameters, State> = {
  id: "adoption",
  parameters,
  questions: [adoptOrWait],
  translations,
  events: [adopted],
  metrics: [share],
  variables: () => [ownership],
  initialState: (world) => ({ hasAdopted: new Uint8Array(world.people.size) }),
  actions: { start, step },
  interventions: { giveAway },
};
