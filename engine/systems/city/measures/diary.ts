import { distance, KILOMETRE } from "../../../geo/geometry.ts";
import { DAY, HOUR, MINUTE } from "../../../kernel/calendar.ts";
import type { Point } from "../../../kernel/city-map.ts";
import { partId, type Metric } from "../../../kernel/metric.ts";
import { pick } from "../../../kernel/random.ts";
import type { DataOf } from "../../../kernel/system.ts";
import type { City } from "../city.ts";
import { MODE_TITLES, type departed } from "../events.ts";
import { DISTANCE_BANDS, LIFE, MOST_TRIPS_COUNTED, PERCENTILES, TRIP_COUNTS } from "./metrics.ts";
import { motifOf } from "./motifs.ts";

const LENGTH_STEP_METRES = 50;

/** The travel diary from which the measures of daily life are taken. */
export interface Diary {
  /** By agent: since when they have been at home, or will be. Infinite while they are bound elsewhere. */
  homeSince: Float64Array;
  /** Today's trips in order, as agent and destination in turn. */
  today: number[];
  /** Over the whole run. */
  totals: Record<"trips" | "metres" | "seconds" | "rides" | "delayed" | "cost" | "days" | "gyration", number>;
  /** The number of trips of each length, in steps. */
  lengths: number[];
  /** By the id of a metric's part. */
  tallies: Record<string, number>;
}

export function newDiary(agents: number): Diary {
  return {
    homeSince: new Float64Array(agents).fill(-Infinity),
    today: [],
    totals: { trips: 0, metres: 0, seconds: 0, rides: 0, delayed: 0, cost: 0, days: 0, gyration: 0 },
    lengths: [],
    tallies: {},
  };
}

function tally({ tallies }: Diary, metric: Metric, part: string): void {
  const id = partId(metric.id, part);
  tallies[id] = (tallies[id] ?? 0) + 1;
}

export function noteTrip(
  { state: { diary }, sites }: City,
  agent: number,
  site: number,
  trip: DataOf<typeof departed>,
): void {
  const { totals } = diary;
  diary.homeSince[agent] = site === sites.homeOf(agent) ? trip.arrives : Infinity;
  diary.today.push(agent, site);
  totals.trips += 1;
  totals.metres += trip.metres;
  totals.seconds += trip.arrives - trip.leaves;
  totals.rides += trip.mode === "walk" ? 0 : 1;
  totals.delayed += trip.delayed;
  totals.cost += trip.cost;
  tally(diary, LIFE.departures, String(Math.floor((trip.leaves % DAY) / HOUR)));
  tally(diary, LIFE.modeShare, MODE_TITLES[trip.mode]);
  const steps = Math.round(trip.metres / LENGTH_STEP_METRES);
  while (diary.lengths.length <= steps) diary.lengths.push(0);
  diary.lengths[steps]! += 1;
}

/** The root mean square distance of points from their centre. */
export function radiusOfGyration(points: Point[]): number {
  const mean = (value: (point: Point) => number) =>
    points.reduce((sum, point) => sum + value(point), 0) / points.length;
  const centre: Point = [mean(([x]) => x), mean(([, y]) => y)];
  return Math.sqrt(mean((point) => distance(point, centre) ** 2));
}

export function measureHour({ world, state, map, conditions }: City): void {
  const areas = map.districts.map(() => ({ agents: 0, active: 0 }));
  for (const [agent, since] of state.diary.homeSince.entries()) {
    const area = areas[state.homes.district[world.people.householdOf(agent)]!]!;
    area.agents += 1;
    area.active += Number(since > world.now - HOUR);
  }
  world.measure(LIFE.activity, areas.reduce((sum, { active }) => sum + active, 0) / world.people.size);
  world.measure(LIFE.severity, conditions.severity);
  for (const [district, { agents, active }] of areas.entries()) {
    if (agents > 0) world.measure(LIFE.activityByArea, active / agents, map.districts[district]!.name);
  }
}

/** Closes the day's diary, and measures the run so far. */
export function measureDay({ world, state: { diary }, sites }: City): void {
  const { totals, today } = diary;
  const visited = world.people.members.map((): number[] => []);
  for (let at = 0; at < today.length; at += 2) visited[today[at]!]!.push(today[at + 1]!);
  diary.today = [];
  for (const [agent, stops] of visited.entries()) {
    const home = sites.homeOf(agent);
    const gyration =
      radiusOfGyration([...new Set([home, ...stops])].map((site) => sites.point(site))) / KILOMETRE;
    totals.days += 1;
    totals.gyration += gyration;
    tally(diary, LIFE.gyrations, DISTANCE_BANDS.of(gyration));
    tally(diary, LIFE.tripCounts, TRIP_COUNTS[Math.min(stops.length, MOST_TRIPS_COUNTED)]!);
    tally(diary, LIFE.motifs, motifOf(home, stops));
  }

  const ratio = (metric: Metric, amount: number, per: number, part?: string) => {
    if (per > 0) world.measure(metric, amount / per, part);
  };
  const shares = (metric: Metric, per: number) => {
    for (const part of metric.by!.parts!)
      ratio(metric, diary.tallies[partId(metric.id, part)] ?? 0, per, part);
  };
  ratio(LIFE.wentOut, visited.filter((stops) => stops.length > 0).length, visited.length);
  ratio(LIFE.visits, visited.flat().filter((site) => sites.place(site)).length, visited.length);
  ratio(LIFE.tripsPerPerson, totals.trips, totals.days);
  ratio(LIFE.spending, totals.cost, totals.days);
  ratio(LIFE.gyration, totals.gyration, totals.days);
  ratio(LIFE.tripKilometres, totals.metres / KILOMETRE, totals.trips);
  ratio(LIFE.tripMinutes, totals.seconds / MINUTE, totals.trips);
  ratio(LIFE.delayMinutes, totals.delayed / MINUTE, totals.rides);
  for (const metric of [LIFE.departures, LIFE.modeShare]) shares(metric, totals.trips);
  for (const percentile of totals.trips > 0 ? PERCENTILES : []) {
    const steps = pick(diary.lengths, percentile / 100);
    world.measure(LIFE.tripLengthPercentiles, (steps * LENGTH_STEP_METRES) / KILOMETRE, `${percentile}th`);
  }
  for (const metric of [LIFE.tripCounts, LIFE.gyrations, LIFE.motifs]) shares(metric, totals.days);
}
