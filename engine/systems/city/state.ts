import { distance, PointIndex, Projection, toWholeMetres } from "../../geo/geometry.ts";
import type { CityMap, PlaceKind, Point } from "../../kernel/city-map.ts";
import { Lottery, pick } from "../../kernel/random.ts";
import type { Origins, World } from "../../kernel/world.ts";
import { atlasOf } from "./atlas.ts";
import type { Closure } from "./hazards/closures.ts";
import type { Evacuation } from "./hazards/evacuation-state.ts";
import { FAIR, type Forecast } from "./hazards/weather.ts";
import { NEEDS } from "./life/activities.ts";
import { pull } from "./life/gravity.ts";
import type { Plans } from "./life/plans.ts";
import { neighbourhoodOf } from "./neighbourhood.ts";
import { newDiary, type Diary } from "./measures/diary.ts";
import type { Parameters } from "./parameters.ts";
import { firstHomeSite, NOWHERE } from "./sites.ts";
import type { Loads } from "./travel/traffic.ts";

/** Workplaces are shortlisted by size and then drawn by distance, which saves weighing every one for everyone. */
const WORKPLACES_CONSIDERED = 40;
const FURTHEST_OWN_HOME_METRES = 1000;

export interface Warning {
  /** By agent, 1 if they heard it. */
  reached: Uint8Array;
  text: string;
  threat: number;
  until: number;
}

export interface State {
  /** By household. */
  homes: { x: Int32Array; y: Int32Array; district: Uint16Array; hasCar: Uint8Array };
  /** By agent, down to `trackedNeeds`. Sites are numbered as in `Sites`. */
  workplace: Int32Array;
  /** Where the agent is, or is travelling to. */
  site: Int32Array;
  carSite: Int32Array;
  /** An index into `ACTIVITIES`: what the agent does, or will do on arrival. */
  activity: Uint8Array;
  isTravelling: Uint8Array;
  /** When the trip or the activity ends. */
  dueAt: Float64Array;
  /** One level for each need, as they stood at `needsAt`. */
  needs: Float32Array;
  needsAt: Float64Array;
  /** The levels last recorded, in hundredths. */
  trackedNeeds: Int8Array;
  /** Gravest first. */
  warnings: Warning[];
  forecast: Forecast;
  /** The weather as people last noticed it. */
  noticed: string;
  closures: Closure[];
  loads: Loads;
  taxis: { node: Uint32Array; freeAt: Float64Array };
  evacuation: Evacuation;
  diary: Diary;
  plans: Plans;
  /** With the economy on, by agent: the share of a full shift that they work. */
  workShares?: Map<number, number>;
}

const homePoint = ({ homes }: CityMap, home: number): Point => [homes.x[home]!, homes.y[home]!];

/** The home that the population gives for an agent, if it lies on the map. */
function ownHome(world: Origins, map: CityMap, agent: number): Point | undefined {
  const [longitude, latitude] = [
    world.people.roleValue(agent, "longitude"),
    world.people.roleValue(agent, "latitude"),
  ];
  if (typeof longitude !== "number" || typeof latitude !== "number") return undefined;
  const point = toWholeMetres(new Projection(map.origin).toPoint([longitude, latitude]));
  return atlasOf(map).routers.walk.nearestNode(point, FURTHEST_OWN_HOME_METRES) === undefined
    ? undefined
    : point;
}

function drawHomes(world: Origins, map: CityMap, parameters: Parameters): State["homes"] {
  const { carShare, neighbourhood } = parameters;
  const isInside = neighbourhoodOf(map, parameters);
  const lottery = new Lottery(
    map.homes.residents.map((residents, home) => (isInside(homePoint(map, home)) ? residents : 0)),
  );
  if (lottery.total === 0)
    throw new RangeError(`The neighbourhood “${neighbourhood}” has no homes. Draw it larger.`);
  let mapped: PointIndex<number> | undefined;
  const drawn = world.people.households.map((members, household) => {
    const own = members.map((agent) => ownHome(world, map, agent)).find(Boolean);
    if (own !== undefined) mapped ??= new PointIndex([...map.homes.x.keys()], (home) => homePoint(map, home));
    const home = own ? mapped!.nearest(own)[0]! : lottery.pick(world.trait("city.home", household).next());
    return { point: own ?? homePoint(map, home), district: map.homes.district[home]! };
  });
  return {
    x: Int32Array.from(drawn, ({ point }) => point[0]),
    y: Int32Array.from(drawn, ({ point }) => point[1]),
    district: Uint16Array.from(drawn, ({ district }) => district),
    hasCar: Uint8Array.from(drawn, (_, household) =>
      Number(world.trait("city.car", household).next() < carShare),
    ),
  };
}

function drawWorkplaces(
  world: Origins,
  map: CityMap,
  homes: State["homes"],
  parameters: Parameters,
): Int32Array {
  const { places } = map;
  const decay = parameters.routine.commuteDecay;
  const isInside = neighbourhoodOf(map, parameters);
  const lotteryOf = (employs: (kind: PlaceKind) => boolean) => {
    const weights = places.map(({ kind, attractiveness }) => (employs(kind) ? attractiveness : 0));
    const local = new Lottery(places.map(({ x, y }, place) => (isInside([x, y]) ? weights[place]! : 0)));
    return local.total > 0 ? local : new Lottery(weights);
  };
  const lotteries = {
    worker: lotteryOf((kind) => kind !== "park"),
    student: lotteryOf((kind) => kind === "school"),
  };
  return Int32Array.from(world.people.members, ({ occupation, household }, agent) => {
    if (occupation === "none" || lotteries[occupation].total === 0) return NOWHERE;
    const random = world.trait("city.workplace", agent);
    const home: Point = [homes.x[household]!, homes.y[household]!];
    const shortlist = Array.from({ length: WORKPLACES_CONSIDERED }, () =>
      lotteries[occupation].pick(random.next()),
    );
    const ownDecay = homes.hasCar[household] ? decay : 2 * decay;
    const weights = shortlist.map((place) =>
      pull(1, distance(home, [places[place]!.x, places[place]!.y]), ownDecay),
    );
    return shortlist[pick(weights, random.next())]!;
  });
}

export function workplaces(world: Origins, parameters: Parameters): Int32Array {
  return drawWorkplaces(world, world.map!, drawHomes(world, world.map!, parameters), parameters);
}

/** Everyone starts at home at midnight, some hours after their last meal and short of sleep. */
export function initialState(world: World, parameters: Parameters): State {
  const { people } = world;
  const map = world.map!;
  const homes = drawHomes(world, map, parameters);
  const site = Int32Array.from(people.members, ({ household }) => firstHomeSite(map, parameters) + household);
  const needs = Float32Array.from(
    people.members.flatMap((_, agent) => {
      const random = world.trait("city.needs", agent);
      return NEEDS.map((need) => (need === "safety" ? 1 : random.between(0.4, need === "social" ? 1 : 0.6)));
    }),
  );
  const roads = atlasOf(map).routers.drive.nodes;
  const taxis = roads.length === 0 ? 0 : Math.ceil((people.size * parameters.travel.taxisPerThousand) / 1000);
  return {
    homes,
    workplace: drawWorkplaces(world, map, homes, parameters),
    site,
    carSite: site.map((home, agent) =>
      homes.hasCar[people.householdOf(agent)] && people.isAdult(agent) ? home : NOWHERE,
    ),
    activity: new Uint8Array(people.size),
    isTravelling: new Uint8Array(people.size),
    dueAt: new Float64Array(people.size),
    needs,
    trackedNeeds: new Int8Array(needs.length).fill(-1),
    needsAt: new Float64Array(people.size),
    warnings: [],
    forecast: { from: FAIR, to: FAIR, since: 0, until: 0 },
    noticed: "",
    closures: [],
    loads: new Map(),
    taxis: {
      node: Uint32Array.from(
        { length: taxis },
        (_, taxi) => roads[world.trait("city.taxi", taxi).below(roads.length)]!,
      ),
      freeAt: new Float64Array(taxis),
    },
    evacuation: new Map(),
    diary: newDiary(people.size),
    plans: { intentions: new Map(), appointments: new Map() },
  };
}
