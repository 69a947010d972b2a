import { OUTSIDER } from "../../kernel/people.ts";
import type { Step } from "../../kernel/system.ts";
import { EMOTION, stirred } from "../cognition/events.ts";
import { attitude, heard, moved, wrote, type Message } from "./events.ts";
import { tellAFriend, whereDoYouStand } from "./questions.ts";
import { isAcross, wholePoint } from "./scale.ts";
import type { OpinionScope } from "./state.ts";

/** A view further away than this angers an agent who has emotions, by half of the excess. A nearer one pleases. */
const IRKSOME_GAP = 3;
const JOY_OF_AGREEING = 0.3;

export const VOICES = "opinion.voices";

/** Whom a listener hears from. The draw does not depend on any view, so it is the same in every arm. */
export function voicesDrawn({ world, parameters }: OpinionScope, listener: number): number[] {
  const random = world.random(VOICES, listener);
  if (parameters.exposure === "everyone") {
    const others = random.sample(world.people.size - 1, parameters.voices);
    return others.map((other) => (other < listener ? other : other + 1));
  }
  const contacts = world.network.sourcesOf(listener);
  return random.sample(contacts.length, parameters.voices).map((index) => contacts[index]!);
}

function* writeMessages({ world, parameters, state }: OpinionScope, speakers: number[]): Step {
  const authors = [...new Set(speakers)].filter((agent) => state.messages[agent] === null);
  const cases = authors.map((agent) => ({ agent, features: { view: state.views[agent]! } }));
  const texts = yield* world.say(tellAFriend, parameters, cases);
  for (const [index, { agent, features }] of cases.entries()) {
    const text = texts[index]!;
    if (text === null) continue;
    const message = { view: features.view, text };
    state.messages[agent] = message;
    world.record(wrote, agent, OUTSIDER, message);
  }
}

/** A view has reached the listener, from this system or another, and waits for their next turn. */
export function takeIn({ world, state }: OpinionScope, listener: number, view: number): void {
  const own = state.views[listener]!;
  state.unweighed[listener]!.push(view);
  state.viewsHeard += 1;
  state.viewsAcross += Number(isAcross(view, own));
  const excess = Math.abs(view - own) - IRKSOME_GAP;
  world.signal(stirred, listener, excess > 0 ? { anger: excess / 2 } : { joy: JOY_OF_AGREEING });
}

export function deliver(scope: OpinionScope, listener: number, speaker: number, message: Message): void {
  scope.world.record(heard, listener, speaker, message);
  if (message.view !== null) takeIn(scope, listener, message.view);
}

/** An agent whose answer fails keeps their view. */
export function* takeStand({ world, parameters, state }: OpinionScope, agents: number[]): Step {
  const cases = agents.map((agent) => ({
    agent,
    features: {
      view: state.views[agent]!,
      heard: state.unweighed[agent]!,
      openness: state.openness[agent]!,
      anger: world.excess(EMOTION.anger, agent),
    },
  }));
  const views = yield* world.rate(whereDoYouStand, parameters, cases);
  for (const [index, { agent, features }] of cases.entries()) {
    const view = views[index] ?? features.view;
    state.views[agent] = view;
    state.unweighed[agent] = [];
    state.messages[agent] = null;
    if (view !== features.view) world.track(attitude, agent, view);
    if (wholePoint(view) !== wholePoint(features.view)) world.record(moved, agent, OUTSIDER, { view });
  }
}

/** The listeners all hear from others as those stand now, and then all reconsider. */
export function* takeTurn(scope: OpinionScope, listeners: number[]): Step {
  const { world, state } = scope;
  const isOnline = (agent: number) => !state.silenced?.has(agent);
  const voices = listeners.map((listener) =>
    voicesDrawn(scope, listener).filter(
      (speaker) => isOnline(listener) && isOnline(speaker) && !world.network.isCut(listener, speaker),
    ),
  );
  yield* writeMessages(scope, voices.flat());
  for (const [index, listener] of listeners.entries()) {
    for (const speaker of voices[index]!) {
      const message = scope.state.messages[speaker];
      if (message) deliver(scope, listener, speaker, message);
    }
  }
  yield* takeStand(scope, listeners);
}
