import { DAY, HOUR, MINUTE } from "../../../kernel/calendar.ts";
import type { World } from "../../../kernel/world.ts";
import type { Parameters } from "../parameters.ts";
import { NOWHERE, type Sites } from "../sites.ts";
import type { State } from "../state.ts";

const BEDTIME_SPREAD_HOURS = 1.5;
/** What people allow for a commute: this much, plus the straight line at this speed. */
const COMMUTE = { seconds: 10 * MINUTE, metresPerSecond: 4 };
const GETTING_READY_SECONDS = HOUR;

type Jobs = Pick<State, "workplace" | "workShares">;

export interface Shift {
  /** When the agent should set off. */
  leaves: number;
  ends: number;
}

/** Each agent's commitments and nights, on the study's calendar. */
export class Routines {
  readonly #world: World;
  readonly #settings: Parameters["routine"];
  readonly #sites: Sites;
  readonly #jobs: Jobs;
  readonly #isWeekday: boolean[] = [];

  constructor(world: World, settings: Parameters["routine"], sites: Sites, jobs: Jobs) {
    this.#world = world;
    this.#settings = settings;
    this.#sites = sites;
    this.#jobs = jobs;
  }

  /** Days are counted from 0. */
  shiftOn(agent: number, day: number): Shift | undefined {
    const world = this.#world;
    const { startHour, startSpreadHours, workHours, schoolHours, dayOffShare } = this.#settings;
    const workplace = this.#jobs.workplace[agent]!;
    const share = this.#jobs.workShares?.get(agent) ?? 1;
    if (workplace === NOWHERE || share === 0) return undefined;
    const isWorker = world.people.members[agent]!.occupation === "worker";
    const isWeekday = (this.#isWeekday[day] ??= world.calendar.dayType(day * DAY) === "weekday");
    if (!isWeekday && !(isWorker && world.trait(`city.shift.${day}`, agent).next() < dayOffShare))
      return undefined;

    const random = world.trait("city.start", agent);
    const starts = day * DAY + HOUR * (startHour + startSpreadHours * (random.next() - random.next()));
    const commute =
      COMMUTE.seconds +
      this.#sites.metresBetween(this.#sites.homeOf(agent), workplace) / COMMUTE.metresPerSecond;
    return {
      leaves: starts - commute,
      ends: Math.min((day + 1) * DAY, starts + HOUR * (isWorker ? share * workHours : schoolHours)),
    };
  }

  shiftToday(agent: number): Shift | undefined {
    return this.shiftOn(agent, Math.floor(this.#world.now / DAY));
  }

  /** The night that is nearest to now. */
  night(agent: number): { begins: number; ends: number } {
    const { bedHour, sleepHours } = this.#settings;
    const morning = Math.round(this.#world.now / DAY);
    const own = this.#world.trait("city.bedtime", agent).between(-BEDTIME_SPREAD_HOURS, BEDTIME_SPREAD_HOURS);
    const begins = (morning - 1) * DAY + HOUR * (bedHour + own);
    const mustRise = (this.shiftOn(agent, morning)?.leaves ?? Infinity) - GETTING_READY_SECONDS;
    return { begins, ends: Math.min(begins + HOUR * sleepHours, mustRise) };
  }
}
