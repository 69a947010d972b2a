import { reconsider } from "./bounded-confidence.ts";
import { isAcross } from "./scale.ts";
import type { OpinionScope } from "./state.ts";
import { takeIn, VOICES, voicesDrawn } from "./turn.ts";

/** The usual tick, on which everyone hears one contact at once, with no object made for any agent. */
function hearOneEach({ world, parameters: { rule }, state }: OpinionScope): void {
  const { views, openness, unweighed } = state;
  const draws = world.firstDraws(VOICES);
  const before = new Float64Array(views);
  const { sources, starts } = world.network.flat;
  const single = [NaN];
  let viewsHeard = 0;
  let viewsAcross = 0;
  for (let listener = 0; listener < views.length; listener++) {
    const own = before[listener]!;
    const contacts = starts[listener + 1]! - starts[listener]!;
    const earlier = unweighed[listener]!;
    let heard = earlier;
    if (contacts > 0) {
      const view = before[sources[starts[listener]! + Math.floor(draws[listener]! * contacts)]!]!;
      viewsHeard += 1;
      viewsAcross += +isAcross(view, own);
      if (earlier.length > 0) earlier.push(view);
      else (heard = single)[0] = view;
    }
    views[listener] = reconsider(own, heard, openness[listener]!, rule);
    if (earlier.length > 0) unweighed[listener] = [];
  }
  state.viewsHeard += viewsHeard;
  state.viewsAcross += viewsAcross;
}

function hearAny(scope: OpinionScope, listeners: number[]): void {
  const { parameters, state } = scope;
  const { views, openness, unweighed } = state;
  for (const listener of listeners) {
    for (const speaker of voicesDrawn(scope, listener)) takeIn(scope, listener, views[speaker]!);
  }
  for (const listener of listeners) {
    views[listener] = reconsider(
      views[listener]!,
      unweighed[listener]!,
      openness[listener]!,
      parameters.rule,
    );
    unweighed[listener] = [];
  }
}

/**
 * A turn under rules that leaves no record of any agent. It has the draws and the rule of `takeTurn`, and so gives the
 * same views, without a message, a question or an event for each.
 */
export function takeBareTurn(scope: OpinionScope, listeners: number[]): void {
  const { world, parameters } = scope;
  const isUsual =
    parameters.voices === 1 && parameters.exposure === "contacts" && listeners.length === world.people.size;
  if (isUsual) hearOneEach(scope);
  else hearAny(scope, listeners);
  world.countByRule(listeners.length);
}
