import { clockTime, DAY, HOUR } from "../../../kernel/calendar.ts";
import { OUTSIDER } from "../../../kernel/people.ts";
import type { DataOf, Step } from "../../../kernel/system.ts";
import { moodOf } from "../emotions.ts";
import { planned, PURSUITS } from "../events.ts";
import { ABSENT, type Cognition } from "../state.ts";
import { shareOnDuty } from "./appointments.ts";
import { BLOCKS, PURPOSE_WORDS, purposeOf, PURPOSES, spanOf, today, type Purpose } from "./blocks.ts";
import { whatToPlan } from "./questions.ts";
import { appraise, attitudesOf } from "./appraisals.ts";

/** Whoever is up before this is still in the day before. */
const EARLIEST_HOUR = 4;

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
