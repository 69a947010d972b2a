import { DAY } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import type { ChoiceQuestion } from "../../kernel/question.ts";
import { apportion, ration, total } from "../../kernel/shares.ts";
import type { Step } from "../../kernel/system.ts";
import { AID_PLANS, decreed, delivered } from "./events.ts";
import type { Parameters } from "./parameters.ts";
import {
  PRICE_FACTORS,
  rationsOf,
  whatPrice,
  whatRation,
  whetherToAppeal,
  whomToHelp,
  wordTheAppeal,
  type Watching,
} from "./questions.ts";
import { capacityOf, playerOf, type Commons, type Household } from "./state.ts";

/** The whole litres by which a household is below its essential use in a step of so many days. */
export function lackOf({ use }: Parameters, { members, got, usual }: Household, days: number): number {
  return Math.max(0, Math.floor(Math.min(use.essential, usual) * members.length * days) - got);
}

function watch(commons: Commons, shortHouseholds: number): Watching {
  const { level, fall, households } = commons.state;
  return {
    day: Math.floor(commons.world.now / DAY) + 1,
    level: level / capacityOf(commons),
    daysLeft: fall > 0 ? level / fall : null,
    short: shortHouseholds / households.length,
  };
}

/** A measure that the authority may not take is off, and one whose answer fails stays as it was. */
export function* govern(commons: Commons): Step {
  const { world, parameters, state } = commons;
  const { authority } = parameters;
  const before = state.policy;
  const agent = playerOf(world, authority.character);
  const cases = [
    { agent, features: watch(commons, state.households.filter(({ isShort }) => isShort).length) },
  ];
  function* choose(isAllowed: boolean, question: ChoiceQuestion<Watching, Parameters>): Step<number | null> {
    return isAllowed ? (yield* world.choose(question, parameters, cases))[0]! : 0;
  }
  const rationing = yield* choose(authority.rations, whatRation);
  const pricing = yield* choose(authority.prices, whatPrice);
  const appealing = yield* choose(authority.appeals, whetherToAppeal);
  let appeal = appealing === 0 ? null : before.appeal;
  if (appealing === 1 && appeal === null) appeal = (yield* world.say(wordTheAppeal, parameters, cases))[0]!;

  const policy = {
    ration: rationing === null ? before.ration : rationsOf(parameters)[rationing]!,
    priceFactor: pricing === null ? before.priceFactor : PRICE_FACTORS[pricing]!,
    appeal,
  };
  if (
    policy.ration === before.ration &&
    policy.priceFactor === before.priceFactor &&
    appeal === before.appeal
  )
    return;
  state.policy = policy;
  for (const told of new Set([agent, ...state.households.flatMap(({ members }) => members)]))
    world.record(decreed, told, OUTSIDER, policy);
}

/** Each group in turn takes in its supply and sees who is still short. Returns the litres brought and handed out. */
export function* bringAid(commons: Commons, days: number): Step<{ brought: number; handedOut: number }> {
  const { world, parameters, state } = commons;
  const { households, stores } = state;
  const moved = { brought: 0, handedOut: 0 };
  for (const [index, { id, character, supply }] of parameters.aid.entries()) {
    const brought = Math.round(supply * state.residents * days);
    moved.brought += brought;
    const stored = (stores[index]! += brought);
    if (stored === 0) continue;
    const lacks = households.map((household) => lackOf(parameters, household, days));
    const agent = playerOf(world, character);
    const features = { ...watch(commons, lacks.filter((lack) => lack > 0).length), stored };
    const plan = AID_PLANS[(yield* world.choose(whomToHelp, parameters, [{ agent, features }]))[0] ?? 0]!;
    if (plan === "store") continue;

    const gifts =
      plan === "neediest"
        ? ration(stored, lacks)
        : apportion(
            stored,
            households.map(({ members }) => members.length),
          );
    for (const [place, household] of households.entries()) household.got += gifts[place]!;
    const litres = total(gifts);
    stores[index]! -= litres;
    moved.handedOut += litres;
    if (litres > 0)
      world.record(delivered, agent, OUTSIDER, {
        group: id,
        plan,
        litres,
        households: gifts.filter((gift) => gift > 0).length,
      });
  }
  return moved;
}
