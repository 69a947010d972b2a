import { DAY, hoursToSeconds, MONTH, MONTHS_A_YEAR } from "../../kernel/calendar.ts";
import type { Outline, System } from "../../kernel/system.ts";
import type { TimelineEntry } from "../../kernel/timeline.ts";
import { payday, REACTIONS } from "./couplings.ts";
import { howOften, ITEMS, screening } from "./depression.ts";
import * as events from "./events.ts";
import { METRICS, OF_ELIGIBLE } from "./metrics.ts";
import { beginMonth, endMonth, start } from "./month.ts";
import { parameters, type Parameters } from "./parameters.ts";
import { endIncome, POLICIES } from "./policies.ts";
import { howMuchToSpend, howMuchWork, howToSplit } from "./questions.ts";
import { equip, initialState, type Economy, type State } from "./state.ts";
import translations from "./translations.json" with { type: "json" };

/** Systems that act every few hours, which makes years slow. */
const BUSY_SYSTEMS = ["city", "cognition", "social", "opinion"];
const LONGEST_BUSY_RUN = 366 * DAY;

function parts(_: Parameters, timeline: TimelineEntry[]) {
  const incomes = timeline.filter(({ action }) => action === "economy.basicIncome");
  return Object.fromEntries(
    Object.values(OF_ELIGIBLE).map(({ id }) => [
      id,
      incomes.map((entry): [string, string] => [entry.id, entry.id]),
    ]),
  );
}

function* problems({ government: { brackets, rates }, income }: Parameters, { timeline }: Outline) {
  const at = (path: string, message: string) => ({ path: `systems.economy.${path}`, message });
  if (brackets.some((from, index) => from <= (brackets[index - 1] ?? -1)))
    yield at(
      "government.brackets",
      "must rise from each to the next. Write them without commas inside a number",
    );
  if (rates.length !== brackets.length)
    yield at("government.rates", `must have ${brackets.length} numbers, one for each bracket`);
  if (rates.some((rate) => rate > 1))
    yield at("government.rates", "must be from 0 to 1, such as 0.22 or 22%");
  if (income.from === "bands" && income.bands.length === 0)
    yield at("income.bands", "must have a sum for each band");
  for (const { id, action, settings } of timeline) {
    if (action === "economy.screening" && (settings.statements as string[]).length !== ITEMS)
      yield { path: `timeline.${id}.settings.statements`, message: `must have ${ITEMS} lines` };
  }
}

function* warnings(_: Parameters, { endTime, systems, timeline }: Outline) {
  if (endTime < MONTH)
    yield "The run is shorter than a month, so the economy closes its books once, and scales those days up to its monthly figures.";
  for (const { id, action, atHour, settings } of timeline) {
    if (action === "economy.screening") continue;
    const months = settings.months as number;
    if (hoursToSeconds(atHour) === endTime) yield `“${id}” begins as the run ends, so it does nothing.`;
    else if (action !== "economy.basicIncome" && months > 0 && months < 1)
      yield `“${id}” lasts less than a month, so it may end before it is first applied.`;
    const movesMoney =
      (settings.paidBy === "debt" && settings.amount !== 0) ||
      (settings.offset === "debt" && settings.change !== 0);
    if (movesMoney && (months === 0 || months > MONTHS_A_YEAR))
      yield `Government debt is this economy's money, so over years “${id}” can bring strong inflation or a deep slump.`;
  }
  const busy = BUSY_SYSTEMS.filter((id) => systems.includes(id));
  if (endTime > LONGEST_BUSY_RUN && busy.length > 0)
    yield `The economy moves by the month, but ${busy.join(" and ")} by the hour, so a run of years will be slow.`;
}

export const economy: System<Parameters, State, Economy> = {
  id: "economy",
  behind: {
    "economy.consumption": { variable: "economy.spending" },
    "economy.eligibleSpending": { variable: "economy.spending" },
    "economy.eligibleHours": { variable: "economy.hours" },
    "economy.eligibleDepression": { variable: "economy.depression" },
    "economy.atRisk": { variable: "economy.depression" },
    "economy.gini": { variable: "economy.income" },
    "economy.poverty": { variable: "economy.income" },
  },
  parameters,
  questions: [howMuchWork, howMuchToSpend, howToSplit, howOften],
  translations,
  events: [events.paid, events.jobChanged, events.fortuneTurned, events.enrolled, events.announced],
  metrics: METRICS,
  parts,
  variables: () => [
    events.income,
    events.ownIncome,
    events.spending,
    events.savings,
    events.hours,
    events.hardship,
    events.depression,
  ],
  initialState,
  equip,
  actions: { start, beginMonth, endMonth, payday, endIncome },
  interventions: { ...POLICIES, screening },
  reactions: REACTIONS,
  problems,
  warnings,
};
