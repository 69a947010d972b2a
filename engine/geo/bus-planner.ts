import type { BusLine, Point, Streets } from "../kernel/city-map.ts";
import { distance, PointIndex } from "./geometry.ts";
import { nodePoint } from "./streets.ts";
import type { Timetable } from "./timetable.ts";

const MOST_RIDES = 3;
const STOPS_CONSIDERED = 12;
const FURTHEST_STOP_METRES = 800;
const FURTHEST_CHANGE_METRES = 200;
/** A plan with one more ride must save at least this. */
const CHANGE_SECONDS = 180;
/** Time in hand at a stop, since the way there may be longer than it looks. */
const SPARE_SECONDS = 60;

/** `board` and `alight` are positions on the line. */
export interface Ride {
  line: number;
  board: number;
  alight: number;
  /** The second of the day at which the bus leaves. */
  leaves: number;
}

export interface BusPlan {
  rides: Ride[];
  /** Seconds of the day. */
  arrives: number;
  secondsAboard: number;
}

export interface BusQuery {
  from: Point;
  to: Point;
  /** Seconds of the day. */
  time: number;
  /** Only arrivals before this are of use. */
  before: number;
  /** On foot, for each metre of a straight line. */
  secondsPerMetre: number;
  timetable: Timetable;
  isBarred?: (node: number) => boolean;
}

/** The rides so far, last first. */
interface Chain extends Ride {
  seconds: number;
  earlier: Chain | undefined;
}

interface Stop {
  node: number;
  point: Point;
  calls: { line: number; position: number }[];
  /** With the straight-line metres to each. */
  nearby: { stop: Stop; metres: number }[];
  /** The rest belongs to the search in hand: the earliest time here so far, and how. */
  time: number;
  chain: Chain | undefined;
  secondsToGoal: number;
}

/** A place on a line from which a round may board it. */
interface Boarding {
  position: number;
  time: number;
  chain: Chain | undefined;
}

interface Search extends BusQuery {
  /** Only arrivals before this are of use. */
  limit: number;
  best: { chain: Chain; arrives: number } | undefined;
  /** The stops that this round has reached earlier than before. */
  improved: Set<Stop>;
}

function planOf({ chain, arrives }: NonNullable<Search["best"]>): BusPlan {
  const plan: BusPlan = { rides: [], arrives, secondsAboard: 0 };
  for (let ride: Chain | undefined = chain; ride !== undefined; ride = ride.earlier) {
    plan.rides.unshift({ line: ride.line, board: ride.board, alight: ride.alight, leaves: ride.leaves });
    plan.secondsAboard += ride.seconds;
  }
  return plan;
}

/** Whether the goal could be reached in time, going straight at the speed of the fastest line. */
function isWithinReach({ to, limit, timetable }: Search, point: Point, time: number): boolean {
  return time + distance(point, to) / timetable.fastest < limit;
}

function isPromising(search: Search, stop: Stop, time: number): boolean {
  return time < stop.time && isWithinReach(search, stop.point, time);
}

function reach(search: Search, stop: Stop, time: number, chain: Chain | undefined): void {
  stop.time = time;
  stop.chain = chain;
  search.improved.add(stop);
}

/** Plans by rounds, one for each further ride, after RAPTOR (Delling, Pajor and Werneck 2012). */
export class BusPlanner {
  readonly #lines: Stop[][];
  readonly #index: PointIndex<Stop>;
  /** People set off from the same doors again and again. */
  readonly #nearDoors = new Map<string, Stop[]>();

  constructor(streets: Streets, lines: BusLine[]) {
    const stops = new Map<number, Stop>();
    this.#lines = lines.map(({ stops: nodes }, line) =>
      nodes.map((node, position) => {
        const point = nodePoint(streets, node);
        const stop = stops.get(node) ?? {
          node,
          point,
          calls: [],
          nearby: [],
          time: Infinity,
          chain: undefined,
          secondsToGoal: Infinity,
        };
        stop.calls.push({ line, position });
        stops.set(node, stop);
        return stop;
      }),
    );
    this.#index = new PointIndex([...stops.values()], ({ point }) => point);
    for (const stop of stops.values()) {
      const others = this.#index.within(stop.point, FURTHEST_CHANGE_METRES).filter((other) => other !== stop);
      stop.nearby = others.map((other) => ({ stop: other, metres: distance(stop.point, other.point) }));
    }
  }

  /** The quickest way by bus, or `null` if none arrives in time. */
  plan(query: BusQuery): BusPlan | null {
    const { from, to, secondsPerMetre } = query;
    const search: Search = { ...query, limit: query.before, best: undefined, improved: new Set() };
    const goals = this.#stopsNear(to, query);
    for (const stop of goals) stop.secondsToGoal = secondsPerMetre * distance(stop.point, to);
    for (const stop of goals.length > 0 ? this.#stopsNear(from, query) : []) {
      reach(search, stop, query.time + secondsPerMetre * distance(from, stop.point), undefined);
    }

    const touched = [...goals];
    for (let rides = 1; rides <= MOST_RIDES; rides++) {
      touched.push(...search.improved);
      const boardings = this.#boardings(search);
      search.improved.clear();
      for (const [line, ofLine] of boardings) this.#ride(search, line, ofLine, rides < MOST_RIDES);
      if (search.best !== undefined) search.limit = search.best.arrives - CHANGE_SECONDS;
      this.#walkOn(search);
    }
    for (const stop of touched) stop.time = stop.secondsToGoal = Infinity;
    return search.best === undefined ? null : planOf(search.best);
  }

  #stopsNear(point: Point, { isBarred }: BusQuery): Stop[] {
    const door = point.join();
    if (!this.#nearDoors.has(door))
      this.#nearDoors.set(door, this.#index.nearest(point, STOPS_CONSIDERED, FURTHEST_STOP_METRES));
    const stops = this.#nearDoors.get(door)!;
    return isBarred ? stops.filter(({ node }) => !isBarred(node)) : stops;
  }

  #boardings(search: Search): Map<number, Boarding[]> {
    const byLine = new Map<number, Boarding[]>();
    for (const { calls, time, chain, point } of search.improved) {
      if (!isWithinReach(search, point, time)) continue;
      for (const { line, position } of calls) {
        if (!byLine.has(line)) byLine.set(line, []);
        byLine.get(line)!.push({ position, time, chain });
      }
    }
    return byLine;
  }

  /** Follows one line on the earliest bus that can be caught at or before each stop. */
  #ride(search: Search, line: number, boardings: Boarding[], mayChange: boolean): void {
    const { timetable, isBarred } = search;
    const stops = this.#lines[line]!;
    boardings.sort((a, b) => a.position - b.position);
    let departure = Infinity;
    let boarded = boardings[0]!;
    for (const [index, boarding] of boardings.entries()) {
      const next =
        timetable.nextDeparture(line, boarding.position, boarding.time + SPARE_SECONDS) ?? Infinity;
      if (next < departure) [departure, boarded] = [next, boarding];
      if (departure === Infinity) continue;

      const last = boardings[index + 1]?.position ?? stops.length - 1;
      for (let position = boarding.position + 1; position <= last; position++) {
        const stop = stops[position]!;
        const time = timetable.timeAt(line, departure, position);
        if (time >= search.limit) break;
        const isGoal = time + stop.secondsToGoal < search.limit;
        const isChange = mayChange && isPromising(search, stop, time);
        if (!(isGoal || isChange) || isBarred?.(stop.node)) continue;

        const leaves = timetable.timeAt(line, departure, boarded.position);
        const chain = {
          line,
          board: boarded.position,
          alight: position,
          leaves,
          seconds: time - leaves,
          earlier: boarded.chain,
        };
        if (isChange) reach(search, stop, time, chain);
        if (isGoal) search.best = { chain, arrives: (search.limit = time + stop.secondsToGoal) };
      }
    }
  }

  #walkOn(search: Search): void {
    const alighted = Array.from(search.improved, ({ nearby, time, chain }) => ({ nearby, time, chain }));
    for (const { nearby, time, chain } of alighted) {
      for (const { stop, metres } of nearby) {
        const arrives = time + search.secondsPerMetre * metres;
        if (isPromising(search, stop, arrives) && !search.isBarred?.(stop.node))
          reach(search, stop, arrives, chain);
      }
    }
  }
}
