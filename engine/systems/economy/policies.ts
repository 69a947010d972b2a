import type { z } from "zod";
import { MONTH } from "../../kernel/calendar.ts";
import { group, oneOf, quantity } from "../../kernel/parameters.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import { intervention } from "../../kernel/system.ts";
import { dollars } from "../../wording.ts";
import { CENTS } from "./books.ts";
import { announced, enrolled, FUNDERS } from "./events.ts";
import type { Economy } from "./state.ts";

const months = quantity({
  title: "Lasts",
  description: "0 means until the run ends.",
  unit: "months",
  min: 0,
  max: 1200,
  default: 0,
});

const incomeSettings = group(
  "A basic income",
  "Paid to each adult who is eligible when it starts, and not taxed. Repeat it to test eligibility again.",
  {
    amount: quantity({
      title: "Amount",
      description:
        "It does not rise with prices. 0 follows the same people and pays nothing, as a control does.",
      unit: "$ a month",
      min: 0,
      max: 100_000,
      default: 1000,
    }),
    months,
    paidBy: oneOf({
      title: "Paid by",
      description: "Taxes means a higher flat contribution. A donor's money can also buy goods from outside.",
      options: FUNDERS,
      default: "tax",
    }),
  },
);

const taxSettings = group(
  "A tax change",
  "Raises or cuts the marginal rate from some income up, from the next whole month.",
  {
    change: quantity({
      title: "Change of the rate",
      description: "0.05 adds five points, and −0.05 takes five off.",
      min: -1,
      max: 1,
      default: 0.05,
    }),
    fromIncome: quantity({
      title: "On income above",
      description: "At starting prices.",
      unit: "$ a year",
      min: 0,
      max: 10_000_000,
      default: 85_525,
    }),
    offset: oneOf({
      title: "Offset by",
      description: "What takes up the revenue that is won or lost.",
      options: { contribution: "The flat contribution", debt: "Government debt" },
      default: "contribution",
    }),
    months,
  },
);

const wageSettings = group(
  "A minimum wage",
  "From the next payday on. Firms are slower to hire, and quicker to lay off, whoever makes less than that.",
  {
    hourly: quantity({
      title: "Least pay",
      description: "It does not rise with prices.",
      unit: "$ an hour",
      min: 0,
      max: 1000,
      default: 15,
    }),
    months,
  },
);

const shockSettings = group(
  "A productivity shock",
  "From the next payday on, an hour makes and earns more or less.",
  {
    change: quantity({
      title: "Change of output",
      description: "−0.1 takes a tenth off.",
      min: -0.9,
      max: 2,
      default: -0.1,
    }),
    months,
  },
);

/** It is in force from `from` up to, but not including, `until`. */
type Policy<Settings extends z.ZodType> = z.output<Settings> & { id: string; from: number; until: number };

export interface Policies {
  incomes: (Policy<typeof incomeSettings> & { recipients: number[] })[];
  taxes: Policy<typeof taxSettings>[];
  minimumWages: Policy<typeof wageSettings>[];
  shocks: Policy<typeof shockSettings>[];
}

type Period = { id: string; from: number; until: number };

export const inForce = <Each extends Period>(policies: Each[], time: number) =>
  policies.filter(({ from, until }) => from <= time && time < until);

/** For how many months it is in force between two moments. */
export const monthsBetween = ({ from, until }: Period, start: number, end: number) =>
  Math.max(0, Math.min(until, end) - Math.max(from, start)) / MONTH;

/** An entry that repeats takes the place of its last occurrence, which is returned. */
function enact<Settings extends { months: number }>(
  { world }: Economy,
  policies: (Settings & Period)[],
  id: string,
  settings: Settings,
) {
  const replaced = inForce(policies, world.now).find((policy) => policy.id === id);
  if (replaced) replaced.until = world.now;
  const until = settings.months > 0 ? world.now + Math.round(settings.months * MONTH) : Infinity;
  policies.push({ ...settings, id, from: world.now, until });
  return replaced;
}

function announce({ world }: Economy, agents: number[], text: string): void {
  for (const agent of agents) world.record(announced, agent, OUTSIDER, { text });
}

const INCOME_ENDED = "your basic income ended.";
const points = (share: number) => Number(Math.abs(100 * share).toFixed(1));

const basicIncome = intervention(incomeSettings, (economy: Economy, settings, targets, { id }) => {
  const { world, state } = economy;
  const recipients = targets.filter((agent) => state.isAdult[agent]);
  const replaced = enact(economy, state.policies.incomes, id, { ...settings, recipients });
  if (settings.amount === 0) return;
  const [before, now] = [new Set(replaced?.recipients), new Set(recipients)];
  announce(economy, [...before.difference(now)], INCOME_ENDED);
  for (const agent of now.difference(before)) world.record(enrolled, agent, OUTSIDER, settings);
  const { until } = state.policies.incomes.at(-1)!;
  if (until <= world.endTime) economy.queue(until, "endIncome", { id, from: world.now });
});

/** Does nothing if the entry has been renewed since. */
export function endIncome(economy: Economy, { id, from }: Omit<Period, "until">): void {
  const latest = economy.state.policies.incomes.findLast((policy) => policy.id === id);
  if (latest?.from === from) announce(economy, latest.recipients, INCOME_ENDED);
}

const taxChange = intervention(taxSettings, (economy: Economy, settings, _, { id }) => {
  const { change, fromIncome } = settings;
  if (enact(economy, economy.state.policies.taxes, id, settings) || change === 0) return;
  const text = `tax on income above ${dollars(fromIncome)} a year ${change > 0 ? "rose" : "fell"} by ${points(change)} points.`;
  announce(economy, economy.adults, text);
});

const minimumWage = intervention(wageSettings, (economy: Economy, settings, _, { id }) => {
  if (enact(economy, economy.state.policies.minimumWages, id, settings) || settings.hourly === 0) return;
  announce(economy, economy.adults, `a minimum wage of ${dollars(settings.hourly)} an hour came in.`);
});

const productivityShock = intervention(shockSettings, (economy: Economy, settings, _, { id }) => {
  const { change } = settings;
  if (enact(economy, economy.state.policies.shocks, id, settings) || change === 0) return;
  announce(
    economy,
    economy.adults,
    `output and pay by the hour ${change > 0 ? "rose" : "fell"} by ${points(change)}%.`,
  );
});

export const POLICIES = {
  basicIncome,
  taxChange: { ...taxChange, isForEveryone: true },
  minimumWage: { ...minimumWage, isForEveryone: true },
  productivityShock: { ...productivityShock, isForEveryone: true },
};

/** The cents of basic income that each agent is due between two moments. */
export function basicIncomesDue({ world, state }: Economy, start: number, end: number): Float64Array {
  const due = new Float64Array(world.people.size);
  for (const policy of state.policies.incomes) {
    const cents = Math.round(CENTS * policy.amount * monthsBetween(policy, start, end));
    for (const agent of policy.recipients) due[agent]! += cents;
  }
  return due;
}

/** What decides hourly pay at a moment. */
export function termsOfWork({ state: { policies } }: Economy, time: number) {
  return {
    productivity: inForce(policies.shocks, time).reduce((product, { change }) => product * (1 + change), 1),
    leastPay: CENTS * Math.max(0, ...inForce(policies.minimumWages, time).map(({ hourly }) => hourly)),
  };
}

export type Terms = ReturnType<typeof termsOfWork>;

/** One that lapses at this moment stays for a measurement that may follow. */
export function dropLapsed({ world, state: { policies } }: Economy): void {
  for (const list of Object.values(policies) as Period[][])
    list.splice(0, list.length, ...list.filter(({ until }) => until >= world.now));
}
