import { OUTSIDER } from "../../kernel/people.ts";
import type { Intervention } from "../../kernel/system.ts";
import { persuaderSettings, type PersuaderSettings } from "./parameters.ts";
import { campaign } from "./questions.ts";
import { NEUTRAL } from "./scale.ts";
import type { OpinionScope } from "./state.ts";
import { deliver } from "./turn.ts";

/** An agent who was exactly neutral at the baseline is given a side by a coin, once. */
function standsHigh({ world, state }: OpinionScope, agent: number): boolean {
  const baseline = state.baselines[agent]!;
  return baseline === NEUTRAL ? world.trait("opinion.side", agent).next() < 1 / 2 : baseline > NEUTRAL;
}

export const persuade: Intervention<OpinionScope, PersuaderSettings> = {
  title: "A persuader writes",
  description: "Each agent reached reads one message from a stranger, and weighs it on their next turn.",
  settings: persuaderSettings,

  *apply(scope, { side, lowPosition, highPosition, otherTopic }, targets) {
    if (targets.length === 0) return;
    const { world, parameters } = scope;
    const briefs =
      side === "off-topic"
        ? [{ view: null, subject: otherTopic }]
        : [lowPosition, highPosition].map((view) => ({ view, subject: parameters.topic }));
    const cases = briefs.map((features) => ({ agent: OUTSIDER, features }));
    const texts = yield* world.say(campaign, parameters, cases);

    for (const agent of targets) {
      const hearsHigh = side !== "off-topic" && standsHigh(scope, agent) === (side === "same");
      const persuader = hearsHigh ? 1 : 0;
      const text = texts[persuader]!;
      if (text !== null) deliver(scope, agent, OUTSIDER, { view: briefs[persuader]!.view, text });
    }
  },
};
