import { DAY } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import { clamp, gini, ration, total } from "../../kernel/shares.ts";
import type { Step } from "../../kernel/system.ts";
import { billed } from "../economy/events.ts";
import { accounted, supplyChanged, waterUse } from "./events.ts";
import { bringAid, govern, lackOf } from "./institutions.ts";
import { MEASURES } from "./metrics.ts";
import { howMuchWater, TENTHS } from "./questions.ts";
import { capacityOf, type Commons, type Household } from "./state.ts";

const LITRES_PRICED = 1000;
/** A household notices what this many others drew last. */
const OTHERS_SEEN = 10;

const stepSeconds = ({ parameters }: Pick<Commons, "parameters">) => Math.round(parameters.stepDays * DAY);

function replenish(commons: Commons, days: number) {
  const { world, parameters, state } = commons;
  const { inflow: first, lowestInflow, declineDays, variability, evaporation } = parameters.reservoir;
  const onset = declineDays > 0 ? clamp(world.now / DAY / declineDays) : 1;
  const weather = 1 + world.random("commons.rain", OUTSIDER).between(-variability, variability);
  const inflow = Math.round((first + onset * (lowestInflow - first)) * weather * state.residents * days);
  const evaporated = Math.round(state.level * (1 - (1 - evaporation) ** days));
  state.level += inflow - evaporated;
  return { inflow, evaporated };
}

/** Those of one turn decide on what they find. Whoever gets no answer asks for as much as before. */
function* decide(commons: Commons, deciding: Household[]): Step {
  const { world, parameters, state } = commons;
  const { feedback } = parameters;
  const around = {
    ...state.policy,
    day: Math.floor(world.now / DAY) + 1,
    level: feedback ? clamp(state.level / capacityOf(commons)) : null,
    others: feedback ? total(state.seen) / state.seen.length : null,
  };
  const cases = deciding.map(({ members: [agent], usual }) => ({
    agent: agent!,
    features: { ...around, usual, care: world.trait("commons.care", agent!).between(0, 2) },
  }));
  const answers = yield* world.rate(howMuchWater, parameters, cases);
  for (const [index, household] of deciding.entries())
    household.asks = (answers[index] ?? TENTHS * household.asks) / TENTHS;
}

/** Those who draw together share any shortage in proportion. Returns the litres drawn. */
function draw({ state }: Commons, drawing: Household[], days: number): number {
  const wishes = drawing.map(({ asks, usual, members }) =>
    Math.round(Math.min(asks * usual, state.policy.ration ?? Infinity) * members.length * days),
  );
  const litres = ration(state.level, wishes);
  for (const [index, household] of drawing.entries()) household.got = litres[index]!;
  const shares = drawing.map(({ got, usual, members }) => got / (usual * members.length * days));
  state.seen = [...state.seen, ...shares].slice(-Math.max(OTHERS_SEEN, shares.length));
  state.level -= total(litres);
  return total(litres);
}

/** Under the study's schedule. A household draws once, at its first turn, and those with none draw last, as they did before. */
function* drawInTurn(commons: Commons, index: number, days: number): Step<number> {
  const { world, state } = commons;
  const waiting = new Map(state.households.map((household) => [household.members[0]!, household]));
  let drawn = 0;
  for (const heads of world.turns("commons.turns", index, [...waiting.keys()])) {
    const deciding = heads.flatMap((head) => waiting.get(head) ?? []);
    for (const head of heads) waiting.delete(head);
    yield* decide(commons, deciding);
    drawn += draw(commons, deciding, days);
  }
  return drawn + (waiting.size > 0 ? draw(commons, [...waiting.values()], days) : 0);
}

const priceOf = ({ parameters, state }: Commons) => parameters.use.price * state.policy.priceFactor;

function takeStock(commons: Commons, days: number, inflow: number, handedOut: number): void {
  const { world, parameters, state } = commons;
  const { households, residents, policy } = state;
  const uses = households.map(({ got, members }) => got / members.length / days);
  for (const [index, household] of households.entries()) {
    const isShort = lackOf(parameters, household, days) > 0;
    const use = Math.round(uses[index]!);
    for (const agent of household.members) {
      if (use !== world.level(waterUse, agent)) world.track(waterUse, agent, use);
      if (isShort !== household.isShort) world.record(supplyChanged, agent, OUTSIDER, { isShort });
    }
    household.isShort = isShort;
  }
  const shareOf = (test: (household: Household) => boolean) =>
    households.filter(test).length / households.length;
  const figures = {
    level: state.level / capacityOf(commons),
    use: total(households.map(({ got }) => got)) / residents / days,
    inflow: inflow / residents / days,
    short: shareOf(({ isShort }) => isShort),
    shortfall: total(households.map((household) => lackOf(parameters, household, days))) / residents / days,
    inequality: gini(uses),
    rationed: shareOf(({ asks, usual }) => asks * usual > (policy.ration ?? Infinity)),
    price: priceOf(commons),
    appeal: Number(policy.appeal !== null),
    aid: handedOut / residents / days,
  };
  for (const [name, value] of Object.entries(figures))
    world.measure(MEASURES[name as keyof typeof figures], value);
}

/** The water of the days that now begin. Throws if a litre is lost or made. */
export function* step(commons: Commons, index: number): Step {
  const { world, state } = commons;
  const days = Math.min(stepSeconds(commons), world.endTime - world.now) / DAY;
  const before = { level: state.level, stored: total(state.stores) };
  yield* govern(commons);
  const { inflow, evaporated } = replenish(commons, days);
  const drawn = yield* drawInTurn(commons, index, days);
  const spilled = Math.max(0, state.level - capacityOf(commons));
  state.level -= spilled;
  for (const { members, got } of state.households)
    world.signal(billed, members[0]!, (got * priceOf(commons)) / LITRES_PRICED);
  state.fall = (before.level - state.level) / days;
  const { brought, handedOut } = yield* bringAid(commons, days);

  const [level, stored] = [state.level, total(state.stores)];
  const used = total(state.households.map(({ got }) => got));
  const missing =
    before.level + before.stored + inflow + brought - (level + stored + used + spilled + evaporated);
  if (missing !== 0 || level < 0)
    throw new Error(`Water is not conserved: ${missing} litres are missing, and ${level} are left`);
  world.record(accounted, OUTSIDER, OUTSIDER, {
    inflow,
    spilled,
    evaporated,
    drawn,
    brought,
    handedOut,
    level,
    stored,
  });
  takeStock(commons, days, inflow, handedOut);
  const next = world.now + stepSeconds(commons);
  if (next < world.endTime) commons.queue(next, "step", index + 1);
}
