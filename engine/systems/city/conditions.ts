import { MINUTES_PER_DAY, minutesUntilClosing } from "../../geo/opening-hours.ts";
import { DAY, HOUR, MINUTE } from "../../kernel/calendar.ts";
import type { CityMap, Place, PlaceKind } from "../../kernel/city-map.ts";
import type { Scope } from "../../kernel/system.ts";
import { atlasOf } from "./atlas.ts";
import { Barriers, type Zones } from "./hazards/closures.ts";
import { severityOf, weatherAt, weatherInWords } from "./hazards/weather.ts";
import type { Parameters } from "./parameters.ts";
import type { State } from "./state.ts";

const SUNDAY = 6;
/** Nobody sets off for a place that closes sooner than this. */
const WORTH_GOING_MINUTES = 45;

/** The city at one tick: the hour, the weather, and what is open. */
export class Conditions {
  readonly hour: number;
  readonly isDayOff: boolean;
  readonly moment: string;
  readonly severity: number;
  readonly weather: string;
  readonly hasTransit: boolean;
  /** The share of their usual speed at which vehicles move. */
  readonly roadSpeed: number;
  readonly barriers: Barriers;
  readonly #map: CityMap;
  readonly #limits: Parameters["weather"];
  readonly #minuteOfWeek: number;
  readonly #minutesLeft: (number | undefined)[] = [];
  readonly #openShares = new Map<PlaceKind, number>();

  constructor({ world, parameters, state, zones }: Scope<Parameters, State> & { zones: Zones }) {
    const { now, calendar } = world;
    const weather = weatherAt(state.forecast, now);
    const dayType = calendar.dayType(now);
    this.#map = world.map!;
    this.#limits = parameters.weather;
    this.#minuteOfWeek =
      (dayType === "holiday" ? SUNDAY : calendar.dayOfWeek(now)) * MINUTES_PER_DAY + (now % DAY) / MINUTE;
    this.hour = (now % DAY) / HOUR;
    this.isDayOff = dayType !== "weekday";
    this.moment = calendar.describe(now) + (dayType === "holiday" ? ", a holiday" : "");
    this.severity = severityOf(weather);
    this.hasTransit = this.severity <= this.#limits.busesStopAt;
    this.roadSpeed = 1 - this.#limits.slowdown * this.severity;
    this.barriers = new Barriers(zones, state.closures, now);

    const shut = this.#weatherCloses("shop")
      ? "everything closed"
      : this.#weatherCloses("park") && "parks closed";
    const effects = [shut, !this.hasTransit && "no buses or taxis"].filter(Boolean).join(" and ");
    this.weather = weatherInWords(weather) + (effects && `, with ${effects}`);
  }

  /** What most questions are told. */
  get situation() {
    return { moment: this.moment, weather: this.weather, severity: this.severity };
  }

  #weatherCloses(kind: PlaceKind): boolean {
    const { placesCloseAt, parksCloseAt } = this.#limits;
    return this.severity > placesCloseAt || (kind === "park" && this.severity > parksCloseAt);
  }

  #minutesLeftIn(hours: number): number {
    return (this.#minutesLeft[hours] ??= minutesUntilClosing(
      this.#map.openingHours[hours]!,
      this.#minuteOfWeek,
    ));
  }

  /** Closed to staff and visitors alike, by the weather or a closure. */
  isShut(place: Place): boolean {
    return (
      this.#weatherCloses(place.kind) || (this.barriers.exist && this.barriers.cover([place.x, place.y]))
    );
  }

  /** For visitors. 0 if the place is closed. */
  secondsUntilClosing(place: Place): number {
    return this.isShut(place) ? 0 : MINUTE * this.#minutesLeftIn(place.hours);
  }

  isWorthGoingTo(place: Place): boolean {
    return this.#minutesLeftIn(place.hours) >= WORTH_GOING_MINUTES && !this.isShut(place);
  }

  /** The share of the city's places of a kind that are worth going to, closures aside. */
  openShare(kind: PlaceKind): number {
    if (!this.#openShares.has(kind)) {
      const hours = this.#weatherCloses(kind) ? [] : (atlasOf(this.#map).kinds.get(kind)?.hours ?? []);
      const open = hours.filter((each) => this.#minutesLeftIn(each) >= WORTH_GOING_MINUTES);
      this.#openShares.set(kind, open.length === 0 ? 0 : open.length / hours.length);
    }
    return this.#openShares.get(kind)!;
  }
}
