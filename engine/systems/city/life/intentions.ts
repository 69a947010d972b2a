import { MINUTE } from "../../../kernel/calendar.ts";
import type { Step } from "../../../kernel/system.ts";
import { EMOTION } from "../../cognition/events.ts";
import { hardship } from "../../economy/events.ts";
import type { City } from "../city.ts";
import { ACTIVITY, NEEDS, type Activity } from "./activities.ts";
import { venuesFor } from "./destinations.ts";
import { isOut } from "./doing.ts";
import { hazardOf, levelsOf, NOTICEABLE, triggerOf, warningOf, type Levels } from "./needs.ts";
import { dueAppointment, intentionOf } from "./plans.ts";
import { whatNext, type Appraisal } from "./questions.ts";

const MEAL_HOURS = [
  [6, 9],
  [12, 14],
  [19, 21],
] as const;
const EVENING_HOUR = 17;
/** How much an activity is expected, from frowned upon to required. */
const NORM = { against: 0, neutral: 0.3, usual: 0.5, expected: 1 };
/** What nobody craves or dreads. Tastes for errands and outings are drawn from 0 to this. */
const PLAIN_ATTITUDE = 0.5;
/** Being at home is in one's power at once, or after a trip. */
const CONTROL_OF_GOING_HOME = 0.9;
/** Nobody goes back for less of a shift than this. */
const SHORTEST_STINT_SECONDS = 30 * MINUTE;

function dutyOf(city: City, agent: number): Activity | undefined {
  const { world, state, sites, routines, conditions } = city;
  const shift = routines.shiftToday(agent);
  if (shift === undefined || world.now < shift.leaves || world.now >= shift.ends - SHORTEST_STINT_SECONDS)
    return undefined;
  if (conditions.isShut(sites.place(state.workplace[agent]!)!)) return undefined;
  return world.people.members[agent]!.occupation === "student" ? "study" : "work";
}

/** What the agent could do now, with the three appraisals of the Theory of Planned Behavior (Ajzen 1991). */
function appraise(city: City, agent: number, needs: Levels): Appraisal[] {
  const { world, parameters, routines, conditions } = city;
  const night = routines.night(agent);
  const isNight = night.begins <= world.now && world.now < night.ends;
  const duty = dutyOf(city, agent);
  const hazard = hazardOf(city, agent);
  // A commitment ranks above company.
  const pressing = NEEDS.find(
    (need) => needs[need] <= triggerOf(parameters, need) && !(duty && need === "social"),
  );
  const taste = world.trait("city.taste", agent);
  const appointment = dueAppointment(city, agent);
  const pursuit = duty ? undefined : intentionOf(city, agent)?.pursuit;
  const planned = appointment?.isPlanned ? "attend" : pursuit;
  const cheer = (world.excess(EMOTION.joy, agent) - world.excess(EMOTION.sadness, agent)) / 2;

  const atHome = isOut(city, agent) ? CONTROL_OF_GOING_HOME : 1;
  const goingOut = ((1 - hazard) * (1 + needs.energy)) / 2;
  const payingOut = goingOut * (1 - (world.level(hardship, agent) ?? 0));
  const whenFree = (norm: number) => (duty || isNight || planned === "attend" ? NORM.against : norm);
  const isMealTime = MEAL_HOURS.some(([from, to]) => from <= conditions.hour && conditions.hour < to);
  const isLeisureTime = conditions.isDayOff || conditions.hour >= EVENING_HOUR;
  const leisureNorm = whenFree(isLeisureTime ? NORM.usual : NORM.neutral);

  const appraisals: Appraisal[] = [];
  const consider = (activity: Activity, attitude: number, norm: number, control: number) => {
    const { motive, venues } = ACTIVITY[activity];
    const openShare = venues
      ? Math.max(0, ...venuesFor(city, agent, activity).map((venue) => venue.openShare))
      : 1;
    if (openShare === 0) return;
    appraisals.push({
      activity,
      attitude,
      norm,
      control: control * openShare,
      isPressing: motive === pressing,
      isPlanned: activity === planned,
    });
  };
  if (isNight) consider("sleep", 1 - needs.energy, NORM.expected, atHome);
  if (needs.hunger < NOTICEABLE)
    consider("eat", 1 - needs.hunger, isMealTime ? NORM.expected : NORM.neutral, 1);
  if (needs.energy < NOTICEABLE && !isNight) consider("rest", 1 - needs.energy, whenFree(NORM.usual), atHome);
  if (Math.min(needs.safety, 1 - hazard) <= NOTICEABLE) consider("hide", 1 - needs.safety, hazard, atHome);
  if (duty) consider(duty, PLAIN_ATTITUDE, NORM.expected, 1 - hazard);
  if (appointment)
    consider(
      "attend",
      PLAIN_ATTITUDE + cheer,
      appointment.isPlanned ? NORM.expected : leisureNorm,
      appointment.site !== city.state.site[agent] ? goingOut : 1,
    );
  if (needs.social < NOTICEABLE || planned === "meet")
    consider("meet", 1 - needs.social, leisureNorm, goingOut);
  consider("errand", taste.between(0, PLAIN_ATTITUDE), whenFree(NORM.usual), payingOut);
  consider("outing", Math.max(0, taste.between(0, PLAIN_ATTITUDE) + cheer), leisureNorm, payingOut);
  consider("pastime", PLAIN_ATTITUDE, whenFree(NORM.usual), atHome);
  return appraisals;
}

export function* chooseIntentions(city: City, agents: number[]): Step<(Activity | undefined)[]> {
  const { state, sites } = city;
  const situation = city.conditions.situation;
  const cases = agents.map((agent) => {
    const needs = levelsOf(city, agent);
    const appraisals = appraise(city, agent, needs);
    const place = sites.name(state.site[agent]!, agent);
    const warning = warningOf(city, agent)?.text ?? "";
    const occasion = state.plans.appointments.get(agent)?.title ?? "";
    const features = { ...situation, place, needs, warning, occasion, appraisals };
    return { agent, features, options: appraisals.map(({ activity }) => activity) };
  });
  return yield* city.world.chooseAmong(whatNext, city.parameters, cases);
}
