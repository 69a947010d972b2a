import { clamp } from "../../../kernel/shares.ts";
import { spiritsOf } from "../emotions.ts";
import { PURSUITS, type Pursuit } from "../events.ts";
import { NEUTRAL, SCALE_MAX } from "../parameters.ts";
import { verdictOn } from "../reflection.ts";
import { ABSENT, HAUNTS_KEPT, type Cognition } from "../state.ts";
import { BLOCKS } from "./blocks.ts";
import { type Appraisal } from "./questions.ts";

const EVENING_HOUR = 17;
const CLOSING_HOUR = 20;
const NORM = { unusual: 0, neutral: 0.3, usual: 0.5 };
const PLAIN_ATTITUDE = 0.5;
/** Going out takes an effort that staying in does not. */
const CONTROL_OF_GOING_OUT = 0.8;
const FRIENDS_CONSIDERED = 4;

/** Those outside the household whom the agent likes best. */
export function friendsOf({ world: { people }, impressions }: Cognition, agent: number) {
  return impressions
    .known(agent)
    .filter((other) => people.householdOf(other) !== people.householdOf(agent) && people.isPerson(other))
    .map((friend) => ({
      friend,
      name: people.name(friend),
      liking: impressions.warmthOrNeutral(agent, friend),
    }))
    .sort((a, b) => b.liking - a.liking)
    .slice(0, FRIENDS_CONSIDERED);
}

export function hauntsOf(cognition: Cognition, agent: number) {
  const { haunts, siteNames } = cognition.state;
  const sites = [...haunts.subarray(agent * HAUNTS_KEPT, (agent + 1) * HAUNTS_KEPT)].filter(
    (site) => site !== ABSENT,
  );
  return sites.map((site) => {
    const name = siteNames.get(site)!;
    return { site, name, liking: verdictOn(cognition, agent, name) };
  });
}

/** How much the agent wants each pursuit today. A host who has guests to invite wants company. */
export function attitudesOf(cognition: Cognition, agent: number): Record<Pursuit, number> {
  const { world, state } = cognition;
  const taste = world.trait("cognition.taste", agent);
  const spirits = spiritsOf(cognition, agent);
  const favourite = Math.max(NEUTRAL, ...hauntsOf(cognition, agent).map(({ liking }) => liking));
  const dearest = friendsOf(cognition, agent)[0]?.liking ?? 0;
  const attitudes = {
    pastime: PLAIN_ATTITUDE - spirits / 2,
    errand: taste.between(0, PLAIN_ATTITUDE),
    outing: taste.between(0, PLAIN_ATTITUDE) + spirits / 2 + (favourite - NEUTRAL) / SCALE_MAX,
    meet: PLAIN_ATTITUDE + spirits / 2 + (dearest - NEUTRAL) / SCALE_MAX - taste.between(0, PLAIN_ATTITUDE),
  };
  const isHosting = state.appointments
    .get(agent)
    ?.some(({ id }) => state.facts.get(id)?.gathering?.host === agent);
  const goal = isHosting ? "meet" : state.goals.get(agent);
  return goal === undefined ? attitudes : { ...attitudes, [goal]: 1 };
}

export function appraise(
  attitudes: Record<Pursuit, number>,
  fear: number,
  hour: number,
  isDayOff: boolean,
): Appraisal[] {
  const leisure =
    hour < BLOCKS[0][1] ? NORM.unusual : isDayOff || hour >= EVENING_HOUR ? NORM.usual : NORM.neutral;
  const errand = hour < BLOCKS[0][1] || hour >= CLOSING_HOUR ? NORM.unusual : NORM.usual;
  const norms = { pastime: NORM.usual, errand, outing: leisure, meet: leisure };
  return PURSUITS.map((pursuit) => ({
    attitude: clamp(attitudes[pursuit]),
    norm: norms[pursuit],
    control: pursuit === "pastime" ? 1 : CONTROL_OF_GOING_OUT * (1 - fear),
  }));
}
