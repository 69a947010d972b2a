import type { Step } from "../../kernel/system.ts";
import type { World } from "../../kernel/world.ts";
import type { Parameters } from "./parameters.ts";
import { nextStance, type Message } from "./questions.ts";
import { AGREE, DISAGREE, NEUTRAL, STANCES } from "./stances.ts";
import type { Standings } from "./standing.ts";
import { cellOf, DRAWS, type Transitions } from "./transitions.ts";

const PROFILES_AT_ONCE = 250;

/** In the order of their cells. */
function casesOf({ kinds, ofProfile }: Standings, first: number, end: number) {
  // Listeners of one kind share these objects, so that a surrogate looks at each once.
  const messages = kinds.map((listener) =>
    kinds.flatMap((speaker) =>
      STANCES.flatMap((told) => STANCES.map((held): Message => ({ held, told, speaker, listener }))),
    ),
  );
  const cases: { agent: number; features: Message }[] = [];
  for (let agent = first; agent < end; agent++)
    for (const features of messages[ofProfile[agent]!]!) cases.push({ agent, features });
  return cases;
}

/** Asks every profile about every message, once for the whole run. Where an answer fails, the stance stays. */
export function* askTransitions(
  world: World,
  parameters: Parameters,
  standings: Standings,
): Step<Transitions> {
  const profiles = world.people.size;
  const transitions = new Uint16Array(cellOf(standings.kinds.length, profiles, 0, 0, 0));
  let cell = 0;
  for (let first = 0; first < profiles; first += PROFILES_AT_ONCE) {
    const cases = casesOf(standings, first, Math.min(profiles, first + PROFILES_AT_ONCE));
    const answers = yield* world.weigh(nextStance, parameters, cases);
    for (const [index, { features }] of cases.entries()) {
      const weights = answers[index] ?? STANCES.map((stance) => Number(stance === features.held));
      const notAgreeing = weights[DISAGREE]! + weights[NEUTRAL]!;
      const total = notAgreeing + weights[AGREE]!;
      transitions[cell++] = Math.round((DRAWS * weights[DISAGREE]!) / total);
      transitions[cell++] = Math.round((DRAWS * notAgreeing) / total);
    }
  }
  return transitions;
}
