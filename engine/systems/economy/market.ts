import { apportion, clamp, ration, total } from "../../kernel/shares.ts";
import { FIRST_FIRM, OUTSIDE, SHOPS } from "./books.ts";
import { meansOf } from "./households.ts";
import type { Economy, Home } from "./state.ts";

export type Good = "necessities" | "otherGoods";

export function buy(
  { state, books }: Economy,
  { household, account }: Pick<Home, "household" | "account">,
  cents: number,
  good: Good,
): void {
  books.pay(account, SHOPS, cents, good);
  state.homes[good][household]! += cents;
}

/** What is left of the month's budget, as far as the household can still pay for it. */
function wishesOf(economy: Economy, home: Home, months: number): Record<Good, number> {
  const { budget, necessitiesShare, necessities, otherGoods } = economy.state.homes;
  const { household } = home;
  const planned = months * budget[household]!;
  const left = Math.floor(
    clamp(planned - necessities[household]! - otherGoods[household]!, 0, meansOf(economy, home)),
  );
  const first = Math.round(clamp(planned * necessitiesShare[household]! - necessities[household]!, 0, left));
  return { necessities: first, otherGoods: left - first };
}

/** Demand falls on firms by what they have to sell, and less on the dearer. Returns the cents that each can take. */
function meetDemand({ parameters, state }: Economy, demand: number, months: number): number[] {
  const { priceElasticity, spoilage } = parameters.firms;
  const pulls = state.firms.map(
    ({ stock, level }) => stock * (level / state.published.prices) ** -priceElasticity,
  );
  const demands = apportion(demand, pulls);
  return state.firms.map((firm, index) => {
    const [wanted, supply] = [demands[index]!, Math.floor(firm.stock * firm.level)];
    const sold = Math.min(wanted, supply);
    firm.imbalance = wanted === supply ? 0 : (wanted - supply) / Math.max(wanted, supply);
    firm.stock = (firm.stock - sold / firm.level) * (1 - spoilage) ** months;
    return sold;
  });
}

/**
 * Households pay the shops, and the shops pay the firms. In a shortage all necessities come before any other goods.
 * What a donor has brought in can buy goods from outside, where the firms have too few.
 */
export function clearMarket(economy: Economy, months: number): void {
  const { books, homes } = economy;
  const wishes = homes.map((home) => wishesOf(economy, home, months));
  const prepaid = books.balance(SHOPS);
  const demand = prepaid + total(wishes.map(({ necessities, otherGoods }) => necessities + otherGoods));
  const imports = Math.round(
    clamp(
      demand - total(economy.state.firms.map(({ stock, level }) => stock * level)),
      0,
      Math.max(0, -books.balance(OUTSIDE)),
    ),
  );
  const sales = meetDemand(economy, demand - imports, months);

  let available = Math.max(0, total(sales) + imports - prepaid);
  for (const good of ["necessities", "otherGoods"] as const) {
    const served = ration(
      available,
      wishes.map((wish) => wish[good]),
    );
    for (const [index, home] of homes.entries()) buy(economy, home, served[index]!, good);
    available -= total(served);
  }
  books.pay(SHOPS, OUTSIDE, Math.min(imports, books.balance(SHOPS)), "imports");
  for (const [firm, cents] of apportion(books.balance(SHOPS), sales).entries())
    books.pay(SHOPS, FIRST_FIRM + firm, cents, "sales");
}
