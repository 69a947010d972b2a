import { DAY, HOUR } from "../../kernel/calendar.ts";
import { reaction } from "../../kernel/system.ts";
import { stateSet } from "../agents/events.ts";
import { began, departed } from "../city/events.ts";
import { CENTS, GOVERNMENT, OUTSIDE } from "./books.ts";
import { billed, savings } from "./events.ts";
import { payWages } from "./firms.ts";
import { meansOf, noteSavings } from "./households.ts";
import { buy, type Good } from "./market.ts";
import { dailyPay } from "./metrics.ts";
import { credit, type Economy } from "./state.ts";

/** Nothing, for a household with no adult. */
const homeOf = ({ world, homeByHousehold }: Economy, agent: number) =>
  homeByHousehold.get(world.people.householdOf(agent));

/** Counts the hours of a stint so far, which goes on if `stays` is set. */
function clock({ world, state: { adults } }: Economy, agent: number, stays: boolean): void {
  const since = adults.workingSince[agent]!;
  if (since > 0) adults.unpaidHours[agent]! += (world.now - since) / HOUR;
  adults.workingSince[agent] = stays ? world.now : 0;
}

export function countStints(economy: Economy): void {
  for (const agent of economy.labourForce)
    clock(economy, agent, economy.state.adults.workingSince[agent]! > 0);
}

/** Wages are paid at each midnight, for the hours really spent at work. */
export function payday(economy: Economy): void {
  const { world, state, homes, labourForce } = economy;
  countStints(economy);
  payWages(economy);
  world.measure(dailyPay, state.wagesToday / CENTS / (labourForce.length || 1));
  state.wagesToday = 0;
  for (const home of homes) noteSavings(economy, home);
  economy.queue(world.now + DAY, "payday");
}

/** Nobody pays beyond their credit. */
function charge(economy: Economy, agent: number, dollars: number, good: Good): void {
  const home = homeOf(economy, agent);
  const cents = Math.round(CENTS * dollars * economy.state.published.prices);
  if (home) buy(economy, home, Math.min(cents, meansOf(economy, home)), good);
}

const onDeparted = reaction(departed, (economy: Economy, { agent, data }) => {
  clock(economy, agent, false);
  economy.state.adults.isVisiting[agent] = Number(data.place !== "home");
  charge(economy, agent, data.cost, "necessities");
});

const onBegan = reaction(began, (economy: Economy, { agent, data: { activity } }) => {
  const { isVisiting } = economy.state.adults;
  clock(economy, agent, activity === "work");
  if (isVisiting[agent] && (activity === "eat" || activity === "errand" || activity === "outing"))
    charge(
      economy,
      agent,
      economy.parameters.visits[activity],
      activity === "errand" ? "necessities" : "otherGoods",
    );
  isVisiting[agent] = 0;
});

/** It counts as a tax does, against income. */
const onBilled = reaction(billed, (economy: Economy, { agent, data: dollars }) => {
  if (homeOf(economy, agent)) credit(economy, GOVERNMENT, agent, -Math.round(CENTS * dollars), "bill");
});

/** Savings that are set by an intervention come from outside, or go there. */
const onStateSet = reaction(stateSet, (economy: Economy, { agent, data: { variable, value } }) => {
  const { world, books } = economy;
  const home = homeOf(economy, agent);
  if (variable !== savings.id || home === undefined) return;
  books.pay(OUTSIDE, home.account, Math.round(CENTS * value) - books.balance(home.account), "gift");
  for (const member of home.members) world.track(savings, member, books.balance(home.account) / CENTS);
});

export const REACTIONS = [onDeparted, onBegan, onBilled, onStateSet];
