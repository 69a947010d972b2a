import { DAY, MONTH } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import type { Step } from "../../kernel/system.ts";
import { payInterest } from "./bank.ts";
import { CENTS, SECTORS } from "./books.ts";
import { countStints } from "./couplings.ts";
import { paid } from "./events.ts";
import { handOverProfits, hireAndLayOff, payDividends, payWages, setPricesAndWages } from "./firms.ts";
import { collectTaxes, payTransfers } from "./government.ts";
import { planMonth, takeStock } from "./households.ts";
import { clearMarket } from "./market.ts";
import { balance } from "./metrics.ts";
import { openEconomy } from "./opening.ts";
import { dropLapsed } from "./policies.ts";
import { FULL_TIME_HOURS, type Economy } from "./state.ts";
import { publish, updatePrices } from "./statistics.ts";

export function start(economy: Economy): void {
  openEconomy(economy);
  economy.queue(0, "beginMonth", 0);
  if (economy.world.map) economy.queue(DAY, "payday");
}

/** What is left of a run makes a month of its own from half a month up. A few days, such as a weekend, would stand for one badly. */
export function* beginMonth(economy: Economy, month: number): Step {
  const { world } = economy;
  yield* planMonth(economy, month);
  const isLast = world.endTime - (world.now + MONTH) < MONTH / 2;
  economy.queue(isLast ? world.endTime : world.now + MONTH, "endMonth", month);
}

function audit({ world, books }: Economy): void {
  const { held, flows } = books.audit();
  for (const flow of flows) world.record(paid, OUTSIDER, OUTSIDER, flow);
  for (const [index, sector] of SECTORS.entries()) world.measure(balance, held[index]! / CENTS, sector);
}

function closeAccounts(economy: Economy, months: number): void {
  const { received, basicIncome, necessities, otherGoods, lastIncome } = economy.state.homes;
  for (const home of economy.homes) {
    const { household } = home;
    const bought = necessities[household]! + otherGoods[household]!;
    lastIncome[household] = (received[household]! - basicIncome[household]!) / months;
    takeStock(economy, home, months, received[household]!, necessities[household]!, bought);
  }
}

function turnThePage({ world, state }: Economy): void {
  const { received, basicIncome, necessities, otherGoods } = state.homes;
  for (const column of [
    received,
    basicIncome,
    necessities,
    otherGoods,
    state.adults.hours,
    state.adults.taxable,
  ])
    column.fill(0);
  state.output = 0;
  state.monthBegan = world.now;
}

export function endMonth(economy: Economy, month: number): void {
  const { world, state } = economy;
  const months = (world.now - state.monthBegan) / MONTH;
  if (world.map) countStints(economy);
  else
    for (const agent of economy.labourForce)
      state.adults.unpaidHours[agent] = months * FULL_TIME_HOURS * state.adults.work[agent]!;

  payInterest(economy, months);
  payWages(economy);
  payDividends(economy, months);
  updatePrices(economy);
  const cost = payTransfers(economy, months);
  collectTaxes(economy);
  clearMarket(economy, months);
  handOverProfits(economy);
  audit(economy);

  closeAccounts(economy, months);
  publish(economy, months, cost);
  dropLapsed(economy);
  turnThePage(economy);
  if (world.now === world.endTime) return;
  setPricesAndWages(economy);
  hireAndLayOff(economy);
  economy.queue(world.now, "beginMonth", month + 1);
}
