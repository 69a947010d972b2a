import { boundsOf, extentOf, KILOMETRE, overlap, Projection } from "../../geo/geometry.ts";
import { Router } from "../../geo/router.ts";
import { PLACE_KINDS, type Bounds, type CityMap, type Point } from "../../kernel/city-map.ts";
import { badFile, type InputFile } from "../files.ts";
import { count } from "../../wording.ts";
import { featuresOf, type Feature } from "../osm/features.ts";
import { CUT_SMALLER, type OsmData } from "../osm/osm-data.ts";
import { BusNetwork } from "./bus-network.ts";
import type { CityDescription } from "./city.ts";
import { assumedHomes, byDistrict, mappedHomes, packHomes } from "./homes.ts";
import { linesFromRelations, linesFromStops, mappedStops } from "./mapped-buses.ts";
import { buildPlaces, kindOf } from "./places.ts";
import { buildScenery, type Scenery } from "./scenery.ts";
import { buildStreets, streetWaysOf, type StreetWay } from "./street-network.ts";

const WIDEST_KILOMETRES = 200;
const FEWEST_NODES = 10;
const FEWEST_PLACES = 3;
const FURTHEST_DOOR_METRES = 300;
const LEAST_SHARE_OF_STOPS_LISTED = 0.25;
const NOTABLE_SHARE = 0.02;
const RESIDENTS_PER_PLACE_AT_MOST = 500;

/** A city in the making. Warnings are kept by subject, so that a timetable or census can replace its own. */
export interface Survey extends Pick<CityDescription, "buses" | "residents"> {
  map: CityMap;
  scenery: Scenery;
  streetCount: number;
  warnings: { map: string[]; buses: string[]; residents: string[] };
}

const when = (condition: boolean, warning: string) => (condition ? [warning] : []);
const cannotHost = (file: InputFile, reason: string) =>
  badFile(file, `cannot host a day of life: ${reason}.`);

/** The streets' extent in degrees. */
function boundsOfWays(file: InputFile, data: OsmData, ways: StreetWay[]): Bounds {
  const nodes = ways.flatMap(({ stretches }) => stretches.flat());
  if (nodes.length === 0)
    throw cannotHost(file, "it has no streets. If it was downloaded, it may be cut short");
  const bounds = boundsOf(nodes.values().map((node) => data.position(node)!));
  if (Math.max(...extentOf(bounds)) <= WIDEST_KILOMETRES * KILOMETRE) return bounds;
  throw badFile(file, `spans more than the limit of ${WIDEST_KILOMETRES} km.${CUT_SMALLER}`);
}

function busesOf(data: OsmData, projection: Projection, network: BusNetwork, features: Feature[]) {
  const assumed = "They run at the headway and speed that the study sets.";
  const stops = mappedStops(features, network);
  const related = linesFromRelations(data, projection, network);
  const listed = new Set(related.flatMap((line) => line.stops)).size;
  if (listed > 0 && listed >= LEAST_SHARE_OF_STOPS_LISTED * stops.size) {
    const warning = `Bus lines follow the map's route relations, which may be incomplete and have no timetable. ${assumed}`;
    return { buses: "relations", busLines: related, warning } as const;
  }
  const invented = linesFromStops(stops, network);
  if (invented.length === 0)
    return {
      buses: "none",
      busLines: invented,
      warning: "The map has no bus stops, so no buses run.",
    } as const;
  const why =
    listed > 0
      ? ` The map's route relations list only ${count(listed)} of its ${count(stops.size)} stops.`
      : "";
  const warning = `Bus lines are reconstructed from the stops, and are not the real ones.${why} ${assumed}`;
  return { buses: "reconstructed", busLines: invented, warning } as const;
}

/** Turns OpenStreetMap data into a city, or says why it cannot be one. */
export function surveyCity(file: InputFile, data: OsmData): Survey {
  const ways = streetWaysOf(data);
  const bounds = boundsOfWays(file, data, ways);
  const projection = Projection.around(bounds);
  const { streets, closedShare, usableWays, residential } = buildStreets(data, ways, projection);
  const walking = new Router(streets, "walk");
  if (walking.nodes.length < FEWEST_NODES)
    throw cannotHost(file, "too few of its streets connect for anyone to walk");

  const features = featuresOf(data, projection);
  const isReachable = (point: Point) => walking.nearestNode(point, FURTHEST_DOOR_METRES) !== undefined;
  const allPlaces = features.filter(({ tags }) => kindOf(tags) !== undefined);
  const reachable = allPlaces.filter(({ centre }) => isReachable(centre));
  const { places, openingHours, stated } = buildPlaces(reachable);
  if (places.length < FEWEST_PLACES)
    throw cannotHost(file, "it shows next to no shops, workplaces or other places to go");
  const allMapped = mappedHomes(features);
  const mapped = allMapped.filter(({ at }) => isReachable(at));
  const assumed = assumedHomes(streets, residential, mapped);
  if (mapped.length + assumed.length === 0)
    throw cannotHost(file, "it has no houses, addresses or residential streets");
  const { homes, districts } = packHomes(byDistrict([...mapped, ...assumed], features));
  const { buses, busLines, warning } = busesOf(data, projection, new BusNetwork(streets), features);

  const [west, south, east, north] = data.bounds && overlap(data.bounds, bounds) ? data.bounds : bounds;
  const edge: Bounds = [...projection.toPoint([west, south]), ...projection.toPoint([east, north])];
  const broken = ways.filter(
    ({ id, stretches }) => stretches[0]?.length !== data.ways.get(id)!.nodes.length,
  ).length;
  const unreachable = allPlaces.length - reachable.length + allMapped.length - mapped.length;
  const lacking = Object.keys(PLACE_KINDS).filter((kind) => !places.some((place) => place.kind === kind));
  const residents = homes.residents.reduce((sum, each) => sum + each, 0);
  const percent = (share: number) => `${Math.round(100 * share)}%`;
  return {
    map: { origin: projection.origin, streets, places, openingHours, homes, districts, busLines },
    scenery: buildScenery(data, features, projection, edge),
    streetCount: usableWays,
    buses,
    residents: "estimated",
    warnings: {
      buses: [warning],
      residents: [
        "The number of residents is estimated from the homes on the map. Census zones would give real counts.",
        ...when(
          assumed.length > 0,
          `Homes assumed along residential streets where none is mapped: ${count(assumed.length)}.`,
        ),
      ],
      map: [
        ...when(broken > 0, `Streets that refer to missing nodes, and are cut there: ${count(broken)}.`),
        ...when(
          Math.max(closedShare.walk, closedShare.drive) > NOTABLE_SHARE,
          `${percent(closedShare.drive)} of the roads and ${percent(closedShare.walk)} of the ways on foot are cut off from the rest, and are not used.`,
        ),
        ...when(
          unreachable > 0,
          `Homes and places over ${FURTHEST_DOOR_METRES} m from any street, which are left out: ${count(unreachable)}.`,
        ),
        ...when(lacking.length > 0, `The map has no places of these kinds: ${lacking.join(", ")}.`),
        ...when(
          residents > RESIDENTS_PER_PLACE_AT_MOST * places.length,
          "Few places are mapped for a town of this size, so trips will be too long and too alike.",
        ),
        `${count(stated.read)} of ${count(places.length)} places state opening hours that could be read. The others get hours usual for their kind.`,
      ],
    },
  };
}
