import { costsBy, type Costs } from "../../../geo/router.ts";
import { streetOf } from "../../../geo/streets.ts";
import { HOUR, MINUTE } from "../../../kernel/calendar.ts";
import type { Streets } from "../../../kernel/city-map.ts";
import type { Parameters } from "../parameters.ts";

const PERIOD_SECONDS = 15 * MINUTE;

/** For each quarter of an hour, the vehicles that have been given passage through each link. */
export type Loads = Map<number, Map<number, number>>;

/**
 * Road traffic. A vehicle books its passage through every link as it sets off. A link slows by the BPR
 * curve as it fills, and once it is full for a period, later vehicles queue for the next period with room.
 */
export class Traffic {
  readonly #streets: Streets;
  readonly #settings: Parameters["travel"];
  readonly #loads: Loads;
  readonly #vehiclesEach: number;
  readonly #freeFlow: Costs;
  /** What drivers expect, as of the last survey. */
  readonly costs: Costs;
  /** The links whose expected cost is not that of an empty road, or may have changed. */
  readonly #busy = new Set<number>();
  readonly #booked = new Set<number>();
  /** By link, the last stretch of full periods that was looked through, so that a long queue is walked once. */
  readonly #fullSpans = new Map<number, { first: number; end: number }>();
  #surveyed = { time: NaN, roadSpeed: NaN };

  constructor(streets: Streets, settings: Parameters["travel"], loads: Loads, vehiclesEach: number) {
    this.#streets = streets;
    this.#settings = settings;
    this.#loads = loads;
    this.#vehiclesEach = vehiclesEach;
    this.#freeFlow = costsBy(streets, (street) => 1 / (streets.speedLimit[street]! * settings.cruisingShare));
    this.costs = { byLink: this.#freeFlow.byLink.slice(), leastPerMetre: this.#freeFlow.leastPerMetre };
  }

  /** On an empty road in fair weather. */
  freeFlowSeconds(link: number): number {
    return this.#freeFlow.byLink[link]!;
  }

  /** Brings what drivers expect up to date with the weather and with all bookings so far. */
  survey(time: number, roadSpeed: number): void {
    const { byLink } = this.costs;
    const last = this.#surveyed;
    this.#surveyed = { time, roadSpeed };
    this.costs.leastPerMetre = this.#freeFlow.leastPerMetre / roadSpeed;
    if (roadSpeed !== last.roadSpeed) byLink.set(this.#freeFlow.byLink.map((seconds) => seconds / roadSpeed));
    if (time !== last.time) {
      const period = Math.floor(time / PERIOD_SECONDS);
      for (const past of this.#loads.keys()) if (past < period) this.#loads.delete(past);
      for (const link of [...this.#busy, ...(this.#loads.get(period)?.keys() ?? [])]) this.#booked.add(link);
      this.#busy.clear();
    }
    for (const link of this.#booked) {
      byLink[link] = this.#passage(link, time).seconds;
      if (byLink[link] !== this.freeFlowSeconds(link) / roadSpeed) this.#busy.add(link);
    }
    this.#booked.clear();
  }

  #capacityOf(link: number): number {
    return (this.#streets.capacity[streetOf(link)]! * PERIOD_SECONDS) / HOUR;
  }

  #loadOf(link: number, period: number): number {
    return this.#loads.get(period)?.get(link) ?? 0;
  }

  #nextWithRoom(link: number, full: number): number {
    const known = this.#fullSpans.get(link);
    const span = known && known.first <= full && full <= known.end ? known : { first: full, end: full };
    while (this.#loadOf(link, span.end) >= this.#capacityOf(link)) span.end++;
    this.#fullSpans.set(link, span);
    return span.end;
  }

  #passage(link: number, enters: number): { seconds: number; period: number } {
    const { congestionFactor, congestionPower } = this.#settings;
    const capacity = this.#capacityOf(link);
    const first = Math.floor(enters / PERIOD_SECONDS);
    const fullness = this.#loadOf(link, first) / capacity;
    const slowing = fullness === 0 ? 1 : 1 + congestionFactor * fullness ** congestionPower;
    const running = (slowing * this.freeFlowSeconds(link)) / this.#surveyed.roadSpeed;

    const period = fullness < 1 ? first : this.#nextWithRoom(link, first);
    const queued =
      period === first ? 0 : PERIOD_SECONDS * (period + this.#loadOf(link, period) / capacity) - enters;
    return { seconds: queued + running, period };
  }

  #book(link: number, firstPeriod: number): void {
    const capacity = this.#capacityOf(link);
    for (let period = firstPeriod, left = this.#vehiclesEach; left > 0; period++) {
      const load = this.#loadOf(link, period);
      if (!this.#loads.has(period)) this.#loads.set(period, new Map());
      this.#loads.get(period)!.set(link, Math.min(capacity, load + left));
      left -= capacity - load;
    }
    this.#booked.add(link);
  }

  /** For a vehicle that adds nothing to the flow, such as one of a few buses. */
  secondsLostOn(link: number, enters: number): number {
    return this.#passage(link, enters).seconds - this.freeFlowSeconds(link);
  }

  /** Sends one agent's vehicle along links, and returns the seconds that it spends on each. */
  drive(links: number[], leaves: number): number[] {
    let time = leaves;
    return links.map((link) => {
      const { seconds, period } = this.#passage(link, time);
      this.#book(link, period);
      time += seconds;
      return seconds;
    });
  }
}
