import { Timetable } from "../../../geo/timetable.ts";
import { DAY, HOUR, MINUTE, type Calendar } from "../../../kernel/calendar.ts";
import type { CityMap, ServiceDay } from "../../../kernel/city-map.ts";
import type { Parameters } from "../parameters.ts";

const ASSUMED_HOURS = { first: 5.5, last: 23.5 };

/** The buses' timetable for each day of a run. */
export class Timetables {
  readonly #map: CityMap;
  readonly #settings: Parameters["travel"];
  readonly #calendar: Calendar;
  #current: { day: number; kinds: string; timetable: Timetable } | undefined;

  constructor(map: CityMap, settings: Parameters["travel"], calendar: Calendar) {
    this.#map = map;
    this.#settings = settings;
    this.#calendar = calendar;
  }

  #kindOf(day: number): ServiceDay {
    const dayType = this.#calendar.dayType(day * DAY);
    if (dayType === "weekday") return "weekday";
    return dayType === "weekend" && this.#calendar.weekday(day * DAY) === "Saturday" ? "saturday" : "sunday";
  }

  on(day: number): Timetable {
    if (this.#current?.day === day) return this.#current.timetable;
    const [today, yesterday] = [this.#kindOf(day), this.#kindOf(day - 1)];
    const kinds = `${yesterday} ${today}`;
    const service = {
      first: HOUR * ASSUMED_HOURS.first,
      last: HOUR * ASSUMED_HOURS.last,
      headway: MINUTE * this.#settings.busHeadwayMinutes,
      metresPerSecond: this.#settings.busSpeed / 3.6,
    };
    const { streets, busLines } = this.#map;
    const timetable =
      this.#current?.kinds === kinds
        ? this.#current.timetable
        : new Timetable(streets, busLines, service, today, yesterday);
    this.#current = { day, kinds, timetable };
    return timetable;
  }
}
