import { clockTime, DAY, HOUR } from "../../../kernel/calendar.ts";
import { OUTSIDER } from "../../../kernel/people.ts";
import type { DataOf, Step } from "../../../kernel/system.ts";
import { moodOf, spiritsOf } from "../emotions.ts";
import { intended, planned, PURSUITS, refined, type Pursuit } from "../events.ts";
import { NEUTRAL, SCALE_MAX } from "../parameters.ts";
import { verdictOn } from "../reflection.ts";
import { ABSENT, HAUNTS_KEPT, type Cognition } from "../state.ts";
import { shareOnDuty } from "./appointments.ts";
import { BLOCKS, PURPOSE_WORDS, PURPOSES, type Purpose } from "./blocks.ts";
import { whatToPlan, whereOrWithWhom, type Appraisal } from "./questions.ts";

/** Whoever is up before this is still in the day before. */
const EARLIEST_HOUR = 4;
const EVENING_HOUR = 17;
const CLOSING_HOUR = 20;
const NORM = { unusual: 0, neutral: 0.3, usual: 0.5 };
const PLAIN_ATTITUDE = 0.5;
/** Going out takes an effort that staying in does not. */
const CONTROL_OF_GOING_OUT = 0.8;
const FRIENDS_CONSIDERED = 4;

const today = ({ world }: Cognition) => Math.floor(world.now / DAY);
const spanOf = (day: number, block: number) =>
  BLOCKS[block]!.map((hour) => day * DAY + hour * HOUR) as [number, number];
const purposeOf = ({ state }: Cognition, agent: number, block: number) =>
  PURPOSES[state.plan[agent * BLOCKS.length + block]!]!;

/** Those outside the household whom the agent likes best. */
function friendsOf({ world: { people }, impressions }: Cognition, agent: number) {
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

function hauntsOf(cognition: Cognition, agent: number) {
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
function attitudesOf(cognition: Cognition, agent: number): Record<Pursuit, number> {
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

function appraise(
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
    attitude: Math.min(1, Math.max(0, attitudes[pursuit])),
    norm: norms[pursuit],
    control: pursuit === "pastime" ? 1 : CONTROL_OF_GOING_OUT * (1 - fear),
  }));
}

/** Fills the blocks that have not ended. A block keeps its draw, so only a change of mind changes it. */
function* fillBlocks(cognition: Cognition, agents: number[]): Step {
  const { world, parameters, state } = cognition;
  const day = today(cognition);
  const isDayOff = world.calendar.dayType(world.now) !== "weekday";
  const minds = agents.map((agent) => ({
    agent,
    attitudes: attitudesOf(cognition, agent),
    fear: moodOf(cognition, agent).fear,
  }));
  const set = (agent: number, block: number, purpose: Purpose) =>
    (state.plan[agent * BLOCKS.length + block] = PURPOSES.indexOf(purpose));
  for (const [block, [hour]] of BLOCKS.entries()) {
    const [starts, ends] = spanOf(day, block);
    if (ends <= world.now) continue;
    const span = `${world.calendar.describe(starts)} to ${clockTime(ends)}`;
    const cases = [];
    for (const { agent, attitudes, fear } of minds) {
      if (shareOnDuty(cognition, agent, starts, ends) >= 1 / 2) set(agent, block, "duty");
      else
        cases.push({
          agent,
          round: starts,
          features: { span, appraisals: appraise(attitudes, fear, hour, isDayOff) },
        });
    }
    const choices = yield* world.choose(whatToPlan, parameters, cases);
    for (const [index, { agent }] of cases.entries())
      set(agent, block, PURSUITS[choices[index] ?? -1] ?? "open");
  }
}

function blocksOf(cognition: Cognition, agent: number): DataOf<typeof planned>["blocks"] {
  const day = today(cognition);
  const appointments = (cognition.state.appointments.get(agent) ?? []).filter(
    ({ starts }) => Math.floor(starts / DAY) === day,
  );
  const ofDay = BLOCKS.map((_, block): [number, number, string] => [
    ...spanOf(day, block),
    PURPOSE_WORDS[purposeOf(cognition, agent, block)],
  ]);
  for (const { starts, ends, title } of appointments) {
    for (const block of ofDay) {
      if (starts <= block[0] && block[0] < ends) block[0] = ends;
      else if (block[0] < starts && starts < block[1]) block[1] = starts;
    }
    ofDay.push([starts, ends, title]);
  }
  return ofDay.filter(([starts, ends]) => starts < ends).sort((a, b) => a[0] - b[0]);
}

/** Those who are up draft the day once, and revise what is left of it after something notable. */
export function* plan(cognition: Cognition): Step {
  const { world, state } = cognition;
  const day = today(cognition);
  const causes = new Map<number, string | null>(
    [...state.revisions].filter(([agent]) => state.plannedDay[agent] === day),
  );
  state.revisions.clear();
  if (world.now % DAY < EARLIEST_HOUR * HOUR || world.now % DAY >= BLOCKS.at(-1)![1] * HOUR) return;
  for (let agent = 0; agent < world.people.size; agent++) {
    if (state.plannedDay[agent] === day || state.site[agent] === ABSENT) continue;
    state.plannedDay[agent] = day;
    state.plan.fill(0, agent * BLOCKS.length, (agent + 1) * BLOCKS.length);
    causes.set(agent, null);
  }

  const agents = [...causes.keys()];
  const before = agents.map((agent) => BLOCKS.map((_, block) => purposeOf(cognition, agent, block)));
  yield* fillBlocks(cognition, agents);
  for (const [index, agent] of agents.entries()) {
    const cause = causes.get(agent) ?? null;
    const hasChanged = (block: number) => before[index]![block] !== purposeOf(cognition, agent, block);
    const isNewAppointment = state.appointments
      .get(agent)
      ?.some(({ title, starts }) => title === cause && starts < (day + 1) * DAY);
    if (cause !== null && !isNewAppointment && ![...BLOCKS.keys()].some(hasChanged)) continue;
    world.record(planned, agent, OUTSIDER, { cause, blocks: blocksOf(cognition, agent) });
    if (hasChanged(state.blockInHand[agent]! - day * BLOCKS.length)) state.blockInHand[agent] = ABSENT;
  }
}

/** As a block begins, the agent settles where or with whom to spend it, and the city hears of the intention. */
export function* refine(cognition: Cognition): Step {
  const { world, parameters, state } = cognition;
  const day = today(cognition);
  const block = BLOCKS.findIndex(
    (_, each) => spanOf(day, each)[0] <= world.now && world.now < spanOf(day, each)[1],
  );
  if (block < 0) return;
  const [starts, until] = spanOf(day, block);
  const cases = [];
  for (let agent = 0; agent < world.people.size; agent++) {
    if (state.plannedDay[agent] !== day || state.blockInHand[agent] === day * BLOCKS.length + block) continue;
    state.blockInHand[agent] = day * BLOCKS.length + block;
    const pursuit = purposeOf(cognition, agent, block);
    if (pursuit === "open" || pursuit === "duty") continue;
    const isVisit = pursuit === "meet";
    const options: { name: string; liking: number; site?: number; friend?: number }[] = isVisit
      ? friendsOf(cognition, agent)
      : pursuit === "outing"
        ? [...hauntsOf(cognition, agent), { name: "Somewhere new", liking: NEUTRAL }]
        : [];
    cases.push({
      agent,
      pursuit,
      options,
      features: { isVisit, choices: options.map(({ name, liking }) => ({ name, liking })) },
    });
  }
  const chosen = yield* world.chooseAmong(whereOrWithWhom, parameters, cases);
  for (const [index, { agent, pursuit }] of cases.entries()) {
    const { name, site, friend } = chosen[index] ?? {};
    if (friend !== undefined) world.record(refined, agent, friend, { starts, detail: `call on ${name}` });
    if (site !== undefined) world.record(refined, agent, OUTSIDER, { starts, detail: `go to ${name}` });
    world.signal(intended, agent, { pursuit, until, site, friend });
  }
}
