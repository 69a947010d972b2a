import { z } from "zod";
import type { Ride } from "../../../geo/bus-planner.ts";
import { distance, KILOMETRE } from "../../../geo/geometry.ts";
import { DAY, HOUR, MINUTE } from "../../../kernel/calendar.ts";
import type { Point } from "../../../kernel/city-map.ts";
import type { ChoiceQuestion } from "../../../kernel/question.ts";
import type { City } from "../city.ts";
import { MODE_TITLES, MODES, type Mode } from "../events.ts";
import { distanceInWords, situation } from "../life/questions.ts";
import type { Parameters } from "../parameters.ts";
import { NOWHERE } from "../sites.ts";
import { DETOUR, expectedDrivingSeconds, soonestTaxi } from "./taxis.ts";

/** Nobody takes a vehicle for less, in a straight line. */
const ALWAYS_WALKED_METRES = 300;
/** How far people stroll from a car that is parked away from home. */
const STROLL_METRES = 600;

const terms = z.object({
  mode: z.enum(MODES),
  minutes: z.number().describe("Expected from door to door"),
  minutesOutdoors: z.number().describe("Of those, walking or waiting in the open"),
  cost: z.number().describe("Expected, in dollars"),
});
export type Offer = z.output<typeof terms> & { rides?: Ride[] };

export function costOf({ travel }: Parameters, mode: Mode, metres: number, isHomeward: boolean): number {
  const kilometres = metres / KILOMETRE;
  if (mode === "drive") return kilometres * travel.carCostPerKilometre + (isHomeward ? 0 : travel.parkingFee);
  if (mode === "taxi") return travel.taxiBaseFare + kilometres * travel.taxiFarePerKilometre;
  return mode === "bus" ? travel.busFare : 0;
}

/** The quickest way by bus from a point at a time, if it beats walking. */
export function planBus(city: City, from: Point, site: number, leaves: number) {
  const { world, parameters, sites, atlas, conditions, timetables } = city;
  if (!conditions.hasTransit) return null;
  const day = Math.floor(world.now / DAY);
  const [to, time] = [sites.point(site), leaves - day * DAY];
  const secondsPerMetre = DETOUR / parameters.travel.walkingSpeed;
  const before = time + secondsPerMetre * distance(from, to);
  const plan = atlas.buses.plan({
    from,
    to,
    time,
    before,
    secondsPerMetre,
    timetable: timetables.on(day),
    isBarred: conditions.barriers.barring(),
  });
  return plan && { ...plan, seconds: plan.arrives - time };
}

/** The ways in which an agent could get to a site, as they expect them to be. */
export function offersFor(city: City, agent: number, to: number, leaves: number): Offer[] {
  const { world, parameters, state, sites, atlas } = city;
  const [from, home, car] = [state.site[agent]!, sites.homeOf(agent), state.carSite[agent]!];
  const metres = sites.metresBetween(from, to);
  const secondsPerMetre = DETOUR / parameters.travel.walkingSpeed;
  const offer = (mode: Mode, seconds: number, secondsOutdoors: number): Offer => ({
    mode,
    minutes: seconds / MINUTE,
    minutesOutdoors: secondsOutdoors / MINUTE,
    cost: costOf(parameters, mode, DETOUR * metres, to === home),
  });
  const walk = offer("walk", secondsPerMetre * metres, secondsPerMetre * metres);
  const drivingSeconds = expectedDrivingSeconds(city, metres);
  const drive = offer("drive", drivingSeconds + MINUTE * parameters.travel.parkingMinutes, 0);

  // Whoever drove out keeps the car with them, and brings it home.
  if (car !== NOWHERE && car !== home)
    return [to !== home && sites.metresBetween(car, to) <= STROLL_METRES ? walk : drive];
  if (metres < ALWAYS_WALKED_METRES) return [walk];

  const offers = car === from && atlas.routers.drive.nodes.length > 0 ? [walk, drive] : [walk];
  const plan = planBus(city, sites.point(from), to, leaves);
  if (plan)
    offers.push({ ...offer("bus", plan.seconds, plan.seconds - plan.secondsAboard), rides: plan.rides });
  const taxi = soonestTaxi(city, from);
  if (taxi !== undefined) offers.push(offer("taxi", taxi.expectedAt - world.now + drivingSeconds, 0));
  return offers;
}

const trip = z.object({ ...situation, place: z.string(), metres: z.number(), offers: z.array(terms) });

export const howToGetThere: ChoiceQuestion<z.output<typeof trip>, Parameters> = {
  id: "city.mode",
  title: "How to get there?",
  form: "choice",
  features: trip,
  prompt:
    "You are heading for {{place}}, {{distance}} away. The weather is {{weather}}. How do you get there?",
  words: ({ place, metres, weather }) => ({ place, weather, distance: distanceInWords(metres) }),
  options: ({ offers }) =>
    offers.map(
      ({ mode, minutes, cost }) =>
        `${MODE_TITLES[mode]}: ${Math.ceil(minutes)} min, ${cost > 0 ? `$${cost.toFixed(2)}` : "free"}`,
    ),
  ruleInWords:
    "A logit over minutes and money, in which minutes outdoors count for more as the weather worsens.",
  rule({ offers, severity }, { modeChoice: { valueOfTime, noiseMinutes, exposureFactor } }) {
    const burdens = offers.map(
      ({ minutes, minutesOutdoors, cost }) =>
        minutes + exposureFactor * severity * minutesOutdoors + (cost / valueOfTime) * (HOUR / MINUTE),
    );
    const least = Math.min(...burdens);
    return burdens.map((burden) => Math.exp((least - burden) / noiseMinutes));
  },
};
