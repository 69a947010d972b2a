import { hoursToSeconds } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import { type Outline, reaction, type Step, type System } from "../../kernel/system.ts";
import { stateSet } from "../agents/events.ts";
import { banned, viewMet } from "../social/events.ts";
import { takeBareTurn } from "./bare-turn.ts";
import { assigned, attitude, heard, moved, wrote } from "./events.ts";
import { BEHIND, measureDrift, measureEchoes, measureViews, METRICS } from "./metrics.ts";
import { parameters, type Parameters } from "./parameters.ts";
import { persuade } from "./persuade.ts";
import { campaign, tellAFriend, whereDoYouStand } from "./questions.ts";
import { initialState, type OpinionScope, type State } from "./state.ts";
import translations from "./translations.json" with { type: "json" };
import { deliver, takeIn, takeStand, takeTurn } from "./turn.ts";

function measureAndWait(scope: OpinionScope, nextTick: number): void {
  const { world, state } = scope;
  measureViews(world, state.baselines, state.views);
  measureEchoes(scope);
  scope.queue(world.now + hoursToSeconds(scope.parameters.tickHours), "tick", nextTick);
}

/**
 * Agents state their view once before they hear anything. Change is counted from that baseline, so
 * a model's drift from the assigned view toward the persona is not read as persuasion.
 */
function* start(scope: OpinionScope): Step {
  const { world, state } = scope;
  const assignedViews = [...state.views];
  for (const [agent, view] of assignedViews.entries()) {
    world.record(assigned, agent, OUTSIDER, { view });
    world.track(attitude, agent, view);
  }
  yield* takeStand(scope, [...assignedViews.keys()]);
  state.baselines = [...state.views];
  measureDrift(world, assignedViews, state.baselines);
  measureAndWait(scope, 0);
}

function* tick(scope: OpinionScope, index: number): Step {
  const { world, parameters: own, state } = scope;
  const isBare = own.record === "ends";
  for (const listeners of world.turns("opinion.turns", index)) {
    if (isBare) takeBareTurn(scope, listeners);
    else yield* takeTurn(scope, listeners);
  }
  const isLast = world.now + hoursToSeconds(own.tickHours) > world.endTime;
  if (isBare && isLast) state.views.forEach((view, agent) => world.track(attitude, agent, view));
  measureAndWait(scope, index + 1);
}

function* problems({ record }: Parameters, { isAloneUnderRules }: Outline) {
  if (record === "ends" && !isAloneUnderRules)
    yield {
      path: "systems.opinion.record",
      message:
        "must keep every turn, which a model, another system, another kind of intervention or an audience by conditions may read",
    };
}

function warnings({ tickHours }: Parameters, { endTime, timeline }: Outline) {
  const lastTurn = endTime - (endTime % hoursToSeconds(tickHours));
  if (lastTurn === 0) return ["The run ends before the first turn, so no view can change."];
  const unweighed = timeline.filter(({ atHour }) => hoursToSeconds(atHour) > lastTurn);
  return unweighed.map(({ id }) => `“${id}” comes after the last turn, so no agent ever weighs it.`);
}

const onStateSet = reaction(
  stateSet,
  ({ world, state }: OpinionScope, { agent, data: { variable, value } }) => {
    if (variable !== attitude.id) return;
    state.views[agent] = value;
    state.messages[agent] = null;
    world.track(attitude, agent, value);
  },
);

/** What others post reaches the rule as a view, and a model as a memory. */
const onViewMet = reaction(viewMet, (scope: OpinionScope, { agent, data: { author, view, text } }) => {
  if (text === null) takeIn(scope, agent, view);
  else deliver(scope, agent, author, { view, text });
});

const onBanned = reaction(banned, ({ state }: OpinionScope, { agent, other }) => {
  if (other === OUTSIDER) (state.silenced ??= new Set()).add(agent);
});

export const opinion: System<Parameters, State> = {
  id: "opinion",
  otherExposure: ({ exposure }) => ({ exposure: exposure === "contacts" ? "everyone" : "contacts" }),
  parameters,
  questions: [whereDoYouStand, tellAFriend, campaign],
  translations,
  events: [assigned, wrote, heard, moved],
  metrics: METRICS,
  behind: BEHIND,
  variables: () => [attitude],
  initialState,
  actions: { start, tick },
  interventions: { persuade },
  reactions: [onStateSet, onViewMet, onBanned],
  problems,
  warnings,
  inReport: ({ record }) =>
    record === "ends" ? { observation: "Only the first and last view of each agent are recorded." } : {},
};
