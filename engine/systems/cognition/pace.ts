import { HOUR, MINUTE } from "../../kernel/calendar.ts";
import type { Step } from "../../kernel/system.ts";
import { feelStrains, hundredths, withinScale } from "./emotions.ts";
import { measureMinds } from "./metrics.ts";
import { dropPastAppointments } from "./plans/appointments.ts";
import { plan } from "./plans/drafting.ts";
import { refine } from "./plans/refining.ts";
import { crowdsOf, lookAround } from "./presence.ts";
import { reflect } from "./reflection.ts";
import { ABSENT, type Cognition } from "./state.ts";
import { publish } from "./talk/bulletins.ts";
import { converse } from "./talk/conversation.ts";
import { perceive, weighArguments } from "./thoughts.ts";
import { attitudeId, EMOTION } from "./variables.ts";

/** A long run is measured less often than hourly, so as to have about this many points. */
const MOST_MEASUREMENTS = 1000;

export function start(cognition: Cognition): void {
  const { world, parameters } = cognition;
  for (const agent of world.people.members.keys()) {
    for (const variable of parameters.parts.emotions ? Object.values(EMOTION) : []) {
      if (world.level(variable, agent) === undefined)
        world.track(variable, agent, parameters.emotions.baseline);
    }
    for (const { id, start: mean, spread } of parameters.topics) {
      const attitude = world.trait(`cognition.attitude.${id}`, agent).between(mean - spread, mean + spread);
      world.track(attitudeId(id), agent, hundredths(withinScale(attitude)));
    }
  }
  cognition.queue(0, "measure", 0);
  wake(cognition);
}

/** Queues a tick if there is anything for it to do, so that with no city idle time costs nothing. */
export function wake({ world, parameters, state, queue }: Cognition): void {
  if (state.isTickQueued) return;
  if (
    world.map === undefined &&
    state.notable.length + state.arguments.length + state.bulletins.length + state.reflecting.size === 0
  )
    return;
  const tickSeconds = MINUTE * parameters.tickMinutes;
  const index = Math.floor(world.now / tickSeconds) + 1;
  state.isTickQueued = true;
  queue(index * tickSeconds, "tick", index);
}

function* mingle(cognition: Cognition, index: number): Step {
  const { world, parameters, state } = cognition;
  const looking: number[] = [];
  for (let agent = 0; agent < world.people.size; agent++) {
    if (state.site[agent] !== ABSENT && state.looksAt[agent]! <= world.now) looking.push(agent);
  }
  if (looking.length === 0) return;
  const crowds = crowdsOf(cognition);
  const busy = new Set<number>();
  for (const group of world.turns("cognition.turns", index, looking)) {
    const encounters = group.map((agent) => ({ agent, others: lookAround(cognition, agent, crowds) }));
    if (parameters.parts.conversation) yield* converse(cognition, encounters, busy);
  }
}

/** Observe and talk, judge what was notable, reflect, and then plan. */
export function* tick(cognition: Cognition, index: number): Step {
  const { world, parameters, state } = cognition;
  dropPastAppointments(cognition);
  yield* publish(cognition);
  if (world.map) yield* mingle(cognition, index);
  yield* perceive(cognition);
  yield* weighArguments(cognition);
  yield* reflect(cognition);
  if (world.map && parameters.parts.planning) {
    yield* plan(cognition);
    yield* refine(cognition);
  }
  state.revisions.clear();
  state.isTickQueued = false;
  wake(cognition);
}

/** It queues itself once more for the same instant, so as to come after that instant's ticks. */
export function measure(cognition: Cognition, secondsSinceLast: number): void {
  cognition.queue(cognition.world.now, "measureNow", secondsSinceLast);
}

export function measureNow(cognition: Cognition, secondsSinceLast: number): void {
  const { world, parameters } = cognition;
  // An emotion settles within a few half-lives, so a longer strain adds nothing.
  feelStrains(cognition, Math.min(secondsSinceLast, parameters.emotions.halfLifeHours * HOUR));
  measureMinds(cognition);
  const next = Math.min(
    world.endTime,
    world.now + HOUR * Math.ceil(world.endTime / HOUR / MOST_MEASUREMENTS),
  );
  if (next > world.now) cognition.queue(next, "measure", next - world.now);
}
