import { HOUR, MINUTE } from "../../../kernel/calendar.ts";
import { OUTSIDER } from "../../../kernel/people.ts";
import type { Step } from "../../../kernel/system.ts";
import type { City } from "../city.ts";
import { conferred, VERDICTS } from "../events.ts";
import { activityOf, interrupt } from "../life/doing.ts";
import { updateNeeds } from "../life/needs.ts";
import { travel, type Errand } from "../travel/trips.ts";
import { leaveOrStay, whichRefuge } from "./evacuation-questions.ts";
import { hasComplied, type Ordered } from "./evacuation-state.ts";

const NEAREST_OF_A_KIND = 3;

interface Household {
  /** Adults first. */
  members: number[];
  voters: number[];
  hasCar: boolean;
  ordered: Ordered;
}

/** The majority decides. In a tie, one member's vote prevails by lot. With no valid vote, the household waits. */
export function verdictOf(votes: (number | null)[], draw: number): (typeof VERDICTS)[number] {
  const tallies = VERDICTS.map((_, option) => votes.filter((vote) => vote === option).length);
  const leading = VERDICTS.filter(
    (_, option) => tallies[option]! > 0 && tallies[option] === Math.max(...tallies),
  );
  return leading[Math.floor(draw * leading.length)] ?? "wait";
}

function* confer(city: City, households: Household[]): Step {
  if (households.length === 0) return;
  const { world, parameters, state } = city;
  const zones = Map.groupBy(state.evacuation.values(), ({ zone }) => zone);
  const leavingShares = new Map(
    [...zones].map(([zone, all]) => [zone, all.filter(hasComplied).length / all.length]),
  );
  const cases = households.flatMap(({ voters, hasCar, ordered: { heard, zone, votes: round } }) => {
    const { text, urgency, dangerAt } = heard;
    const hoursLeft = (dangerAt - world.now) / HOUR;
    const features = {
      ...city.conditions.situation,
      text,
      urgency,
      hoursLeft,
      hasCar,
      leavingShare: leavingShares.get(zone)!,
    };
    return voters.map((agent) => ({ agent, features, round }));
  });
  const answers = (yield* world.choose(leaveOrStay, parameters, cases)).values();

  for (const { members, voters, ordered } of households) {
    const votes = voters.map(() => answers.next().value ?? null);
    const verdict = verdictOf(votes, world.trait(`city.verdict.${ordered.votes++}`, members[0]!).next());
    ordered.stage = ({ leave: "gathering", wait: "weighing", stay: "staying" } as const)[verdict];
    ordered.nextAt = world.now + MINUTE * parameters.evacuation.reconsiderMinutes;
    for (const [index, agent] of members.entries()) {
      world.record(conferred, agent, OUTSIDER, { vote: VERDICTS[votes[index] ?? -1] ?? null, verdict });
      if (verdict === "leave") interrupt(city, agent);
    }
  }
}

function* chooseRefuges(city: City, households: Household[]): Step<Errand[]> {
  const { sites } = city;
  const cases = households.map(({ members, hasCar }) => {
    const agent = members[0]!;
    const nearestFirst = sites.refuges
      .map(({ site, name, isExit }) => ({
        site,
        name,
        isExit,
        metres: sites.metresBetween(sites.homeOf(agent), site),
      }))
      .sort((a, b) => a.metres - b.metres);
    const options = [false, true].flatMap((wanted) =>
      nearestFirst.filter(({ isExit }) => isExit === wanted).slice(0, NEAREST_OF_A_KIND),
    );
    const refuges = options.map(({ name, isExit, metres }) => ({ name, isExit, metres }));
    return { agent, options, features: { hasCar, refuges } };
  });
  const chosen = yield* city.world.chooseAmong(whichRefuge, city.parameters, cases);
  return households.flatMap(({ members }, index): Errand[] => {
    const refuge = chosen[index];
    return refuge ? [{ party: members, activity: "shelter", site: refuge.site }] : [];
  });
}

function householdOf({ world: { people }, state }: City, household: number, ordered: Ordered): Household {
  const all = people.households[household]!;
  const adults = all.filter((agent) => people.isAdult(agent));
  const members = [...adults, ...all.filter((agent) => !adults.includes(agent))];
  return {
    members,
    voters: adults.length > 0 ? adults : members,
    hasCar: state.homes.hasCar[household] === 1,
    ordered,
  };
}

/** Moves each household under an order on by a tick: it confers, gathers at home, packs, leaves and returns together. */
export function* evacuate(city: City): Step {
  const { world, parameters, state, sites } = city;
  const mayAct = ({ stage, heard }: Ordered) =>
    stage === "away" ? heard.liftedAt <= world.now : !["unaware", "staying", "back"].includes(stage);
  const households = [...state.evacuation]
    .filter(([, ordered]) => mayAct(ordered))
    .map((entry) => householdOf(city, ...entry));
  const at = (stage: Ordered["stage"]) => households.filter(({ ordered }) => ordered.stage === stage);
  const isDue = ({ ordered }: Household) => ordered.nextAt <= world.now;
  const areAll = (activity: "gather" | "shelter") => (household: Household) =>
    household.members.every((agent) => activityOf(city, agent) === activity && !state.isTravelling[agent]);

  yield* confer(
    city,
    at("weighing").filter((household) => isDue(household) && world.now < household.ordered.heard.dangerAt),
  );
  for (const { members, ordered } of at("gathering").filter(areAll("gather"))) {
    ordered.stage = "packing";
    ordered.nextAt =
      world.now +
      world.trait("city.packing", members[0]!).exponential(MINUTE * parameters.evacuation.prepareMinutes);
  }

  const leaving = at("packing").filter(isDue).filter(areAll("gather"));
  const returning = at("away").filter(areAll("shelter"));
  for (const agent of [...leaving, ...returning].flatMap(({ members }) => members)) updateNeeds(city, agent);
  const homeward = returning.map(({ members }): Errand => ({
    party: members,
    activity: "rest",
    site: sites.homeOf(members[0]!),
  }));
  yield* travel(city, [...(yield* chooseRefuges(city, leaving)), ...homeward]);

  for (const { members, ordered } of leaving) {
    if (!state.isTravelling[members[0]!]) continue;
    ordered.stage = "away";
    ordered.safeAt = Math.min(ordered.safeAt, state.dueAt[members[0]!]!);
  }
  for (const { ordered } of returning) ordered.stage = "back";
}
