import { type Outline, reaction, remembered, type Reaction, type System } from "../../kernel/system.ts";
import { aimed, factArose, stateSet, told } from "../agents/events.ts";
import { departed, placed, rostered } from "../city/events.ts";
import { stir } from "./emotions.ts";
import { EVENTS, stirred } from "./events.ts";
import { learn } from "./facts.ts";
import { Impressions } from "./impressions.ts";
import { METRICS, parts } from "./metrics.ts";
import { measure, measureNow, start, tick, wake } from "./pace.ts";
import { parameters, type Parameters } from "./parameters.ts";
import { whatToPlan, whereOrWithWhom, willYouGo } from "./plans/questions.ts";
import { leave, settleAt } from "./presence.ts";
import { putItInWords, whatItComesTo, whatToPonder } from "./reflection.ts";
import { initialState, type Cognition, type State } from "./state.ts";
import { whatToBringUp, whatToSay, whatYouThinkOfThem, whomToTalkTo } from "./talk/questions.ts";
import { howItFeels, howMuchItMatters, takeIn, whatYouThink, whereYouStand } from "./thoughts.ts";
import translations from "./translations.json" with { type: "json" };
import { variables } from "./variables.ts";

const reactions: Reaction<Cognition>[] = [
  reaction(remembered, (cognition: Cognition, { agent, data }) => {
    takeIn(cognition, agent, data.memory, data.impact);
    wake(cognition);
  }),
  reaction(stirred, (cognition: Cognition, { agent, data }) => stir(cognition, agent, data)),
  reaction(placed, (cognition: Cognition, { agent, data }) => settleAt(cognition, agent, data)),
  reaction(departed, (cognition: Cognition, { agent }) => leave(cognition, agent)),
  reaction(rostered, ({ state }: Cognition, { agent, data }) => state.shifts.set(data.flat(), 4 * agent)),
  reaction(factArose, ({ state }: Cognition, { data }) => void state.facts.set(data.id, data)),
  reaction(told, (cognition: Cognition, { agent, other, data }) => {
    learn(cognition, agent, cognition.state.facts.get(data.fact)!, other, data.isSource ? "source" : "told");
    wake(cognition);
  }),
  reaction(aimed, (cognition: Cognition, { agent, other, data: { aim, fact } }) => {
    if (aim === "gathering") learn(cognition, agent, cognition.state.facts.get(fact!)!, other, "goal");
    else if (aim !== "words") cognition.state.goals.set(agent, aim);
    wake(cognition);
  }),
  reaction(stateSet, ({ world }: Cognition, { agent, data: { variable, value } }) => {
    if (variable.startsWith("cognition.")) world.track({ id: variable }, agent, value);
  }),
];

function warnings({ parts: { planning, observation, conversation } }: Parameters, { systems }: Outline) {
  const isIdle = (planning || observation || conversation) && !systems.includes("city");
  return isIdle
    ? ["With the city off there are no places, so agents do not plan, observe or talk face to face."]
    : [];
}

export const cognition: System<Parameters, State, Cognition> = {
  id: "cognition",
  parameters,
  questions: [
    howMuchItMatters,
    howItFeels,
    whatYouThink,
    whereYouStand,
    whatToPonder,
    whatItComesTo,
    putItInWords,
    whatToPlan,
    whereOrWithWhom,
    whomToTalkTo,
    whatToBringUp,
    whatToSay,
    willYouGo,
    whatYouThinkOfThem,
  ],
  translations,
  events: EVENTS,
  metrics: METRICS,
  parts,
  variables,
  retrieval: ({ memory, parts: { retrieval } }) => ({ ...memory, recalled: retrieval ? memory.recalled : 0 }),
  initialState,
  equip: (scope) => ({ ...scope, impressions: new Impressions(scope.world, scope.state.impressions) }),
  actions: { start, tick, measure, measureNow },
  interventions: {},
  reactions,
  warnings,
};
