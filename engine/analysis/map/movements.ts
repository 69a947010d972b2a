import { setImmediate } from "node:timers/promises";
import { InputError } from "../../errors.ts";
import { courseOf, endOf, positionOn, type Course } from "../../geo/course.ts";
import { Projection, toWholeMetres } from "../../geo/geometry.ts";
import type { CityMap, Point } from "../../kernel/city-map.ts";
import type { RecordedEvent } from "../../kernel/history.ts";
import { firstWhere } from "../../kernel/search.ts";
import type { DataOf } from "../../kernel/system.ts";
import { RunFile } from "../../store/run-file.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Stage } from "../../study/run/stage.ts";
import {
  began,
  departed,
  readLeg,
  settled,
  weatherTurned,
  type Leg,
  type Mode,
} from "../../systems/city/events.ts";
import type { Activity } from "../../systems/city/life/activities.ts";
import type { RunShelf } from "../open-run.ts";

/** Reading this many takes a few milliseconds, after which frames get their turn. */
const EVENTS_AT_A_TIME = 500;
/** Two arms side by side, and the one just left. */
const RUNS_KEPT = 3;

export type Trip = Omit<DataOf<typeof departed>, "legs"> & { agent: number; legs: Leg[] };

/** A stay or a trip, which lasts until the agent's next. After a trip's arrival, the agent is at its end. */
export interface Episode {
  time: number;
  activity: Activity;
  place: string;
  /** Where the stay is, or the trip ends. */
  point: Point;
  trip: Trip | undefined;
}

export interface Whereabouts {
  point: Point;
  episode: Episode;
  state: Mode | "waiting" | "staying";
}

/** The index of the last item that begins at or before a time, or −1. */
export function lastBefore(items: { time: number }[], time: number): number {
  return firstWhere(items.length, (index) => items[index]!.time > time) - 1;
}

/** Where everyone in one run was at any moment, held in memory so that a frame costs no query. */
export class Movements {
  readonly stage: Stage;
  readonly map: CityMap;
  readonly projection: Projection;
  readonly residents: DataOf<typeof settled>[] = [];
  readonly episodes: Episode[][];
  readonly trips: Trip[] = [];
  readonly weather: { time: number; text: string }[] = [];
  /** All that was recorded up to this time has been read. */
  latestTime = 0;
  readonly #path: string;
  readonly #courses = new Map<Leg, Course>();
  #lastSequence = 0;
  #reading = Promise.resolve();

  constructor(path: string, stage: Stage) {
    if (stage.map === undefined) throw new InputError("no-map", "This run has no map.");
    this.#path = path;
    this.stage = stage;
    this.map = stage.map;
    this.projection = new Projection(stage.map.origin);
    this.episodes = stage.cast.people.members.map(() => []);
  }

  catchUp(): Promise<void> {
    const read = () => this.#read();
    return (this.#reading = this.#reading.then(read, read));
  }

  async #read(): Promise<void> {
    using file = new RunFile(this.#path, { mustExist: true });
    const latestTime = file.view.latestTime() ?? 0;
    for (;;) {
      const events = file.view
        .eventsAfter(this.#lastSequence, EVENTS_AT_A_TIME)
        .filter(({ time }) => time <= latestTime);
      for (const event of events) this.#add(event);
      this.#lastSequence = events.at(-1)?.sequence ?? this.#lastSequence;
      if (events.length < EVENTS_AT_A_TIME) break;
      await setImmediate();
    }
    this.latestTime = latestTime;
  }

  #add({ time, type, agent, data }: RecordedEvent): void {
    const episodes = this.episodes[agent]!;
    if (type === settled.id) {
      this.residents[agent] = data as DataOf<typeof settled>;
    } else if (type === began.id) {
      const { longitude, latitude } = this.residents[agent]!;
      const point = episodes.at(-1)?.point ?? toWholeMetres(this.projection.toPoint([longitude, latitude]));
      const { activity, place } = data as DataOf<typeof began>;
      episodes.push({ time, activity, place, point, trip: undefined });
    } else if (type === departed.id) {
      const stored = data as DataOf<typeof departed>;
      const trip = Object.assign(stored as Omit<Trip, "agent" | "legs">, {
        agent,
        legs: stored.legs.map(readLeg),
      });
      this.trips.push(trip);
      episodes.push({
        time: trip.leaves,
        activity: trip.activity,
        place: trip.place,
        point: trip.legs.at(-1)!.to,
        trip,
      });
    } else if (type === weatherTurned.id && agent === 0) {
      this.weather.push({ time, text: (data as DataOf<typeof weatherTurned>).text });
    }
  }

  /** Playback asks for the same legs frame after frame. */
  courseOf(leg: Leg): Course {
    if (this.#courses.size > 2 * this.episodes.length) this.#courses.clear();
    if (!this.#courses.has(leg)) this.#courses.set(leg, courseOf(this.map.streets, leg));
    return this.#courses.get(leg)!;
  }

  /** Nothing, before the run's first moment is on record. */
  locate(agent: number, time: number): Whereabouts | undefined {
    const episodes = this.episodes[agent]!;
    const episode = episodes[lastBefore(episodes, time)];
    if (episode === undefined) return undefined;
    const leg = episode.trip?.legs.find((each) => time < endOf(each));
    if (leg === undefined) return { episode, point: episode.point, state: "staying" };
    if (time < leg.start) return { episode, point: leg.from, state: "waiting" };
    return { episode, point: positionOn(this.courseOf(leg), time), state: leg.mode };
  }
}

/** The movements of the runs last looked at. */
export class MovementShelf {
  readonly #workspace: Workspace;
  readonly #runs: RunShelf;
  readonly #kept = new Map<string, Movements>();

  constructor(workspace: Workspace, runs: RunShelf) {
    this.#workspace = workspace;
    this.#runs = runs;
  }

  #open(run: string): Movements {
    using open = this.#runs.open(run);
    return new Movements(this.#workspace.runPath(run), open.stage);
  }

  forget(): void {
    this.#kept.clear();
  }

  of(run: string): Movements {
    const movements = this.#kept.get(run) ?? this.#open(run);
    this.#kept.delete(run);
    this.#kept.set(run, movements);
    if (this.#kept.size > RUNS_KEPT) this.#kept.delete(this.#kept.keys().next().value!);
    return movements;
  }
}
