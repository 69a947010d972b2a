import { ACCESS } from "../../kernel/city-map.ts";
import type { Tags } from "../osm/osm-data.ts";

const KILOMETRES_PER_MILE = 1.609344;
const SPEED_RANGE = { low: 5, high: 140 };
const MOST_LANES = 12;

interface RoadClass {
  rank: number;
  /** Where the map gives no limit. */
  kilometresPerHour: number;
  /** Vehicles per hour and lane, with junctions allowed for. */
  laneCapacity: number;
  lanes: number;
  access: number;
}

const ANYONE = ACCESS.walk | ACCESS.drive | ACCESS.bus;
const VEHICLES = ACCESS.drive | ACCESS.bus;
const MINOR = { rank: 1, laneCapacity: 600, lanes: 1, access: ANYONE };
const PATH = { rank: 0, kilometresPerHour: 10, laneCapacity: 300, lanes: 1, access: ACCESS.walk };

const CLASSES = new Map<string, RoadClass>([
  ["motorway", { rank: 4, kilometresPerHour: 100, laneCapacity: 2000, lanes: 2, access: VEHICLES }],
  ["trunk", { rank: 4, kilometresPerHour: 80, laneCapacity: 1500, lanes: 2, access: ANYONE }],
  ["primary", { rank: 3, kilometresPerHour: 60, laneCapacity: 1000, lanes: 2, access: ANYONE }],
  ["secondary", { rank: 3, kilometresPerHour: 50, laneCapacity: 900, lanes: 1, access: ANYONE }],
  ["tertiary", { rank: 2, kilometresPerHour: 40, laneCapacity: 800, lanes: 1, access: ANYONE }],
  ["unclassified", { ...MINOR, kilometresPerHour: 40 }],
  ["residential", { ...MINOR, kilometresPerHour: 30 }],
  ["road", { ...MINOR, kilometresPerHour: 30 }],
  ["living_street", { ...MINOR, kilometresPerHour: 15 }],
  ["busway", { ...MINOR, kilometresPerHour: 40, access: ACCESS.bus }],
  ["service", { ...PATH, kilometresPerHour: 15, access: ANYONE }],
  ...["pedestrian", "footway", "path", "steps", "track", "cycleway"].map((name) => [name, PATH] as const),
]);

/** For each kind of traveller, the tags that can admit or bar them, most specific first. */
const ACCESS_KEYS = [
  [ACCESS.walk, ["foot", "access"]],
  [ACCESS.drive, ["motorcar", "motor_vehicle", "vehicle", "access"]],
  [ACCESS.bus, ["bus", "psv", "motor_vehicle", "vehicle", "access"]],
] as const;
const ADMITTING = [
  "yes",
  "designated",
  "permissive",
  "destination",
  "customers",
  "official",
  "public",
  "unknown",
];

export interface StreetTraits {
  forward: number;
  backward: number;
  metresPerSecond: number;
  capacity: number;
  rank: number;
  name: string;
  isResidential: boolean;
}

function accessOf(tags: Tags, road: RoadClass): number {
  let access = 0;
  for (const [bit, keys] of ACCESS_KEYS) {
    const key = keys.find((candidate) => tags[candidate] !== undefined);
    const isAdmitted = key === undefined || ADMITTING.includes(tags[key]!);
    // A general access=yes does not open a footpath to cars.
    const mayUseClass = (road.access & bit) !== 0 || (key !== undefined && key !== "access");
    if (isAdmitted && mayUseClass) access |= bit;
  }
  return access;
}

/** Which directions are closed to vehicles. */
function closedDirections({ oneway, junction, highway }: Tags): { forward: boolean; backward: boolean } {
  if (oneway === "reversible") return { forward: true, backward: true };
  const isImplied = highway === "motorway" || junction === "roundabout" || junction === "circular";
  return {
    forward: oneway === "-1" || oneway === "reverse",
    backward: oneway === undefined ? isImplied : ["yes", "true", "1"].includes(oneway),
  };
}

function kilometresPerHourOf({ maxspeed = "" }: Tags, road: RoadClass): number {
  const stated = Number.parseFloat(maxspeed) * (/mph/i.test(maxspeed) ? KILOMETRES_PER_MILE : 1);
  return stated > 0 ? Math.min(SPEED_RANGE.high, Math.max(SPEED_RANGE.low, stated)) : road.kilometresPerHour;
}

/** Nothing, if the way is no street. */
export function traitsOf(tags: Tags): StreetTraits | undefined {
  const road = CLASSES.get(tags.highway?.replace(/_link$/, "") ?? "");
  if (road === undefined) return undefined;
  const access = accessOf(tags, road);
  const closed = closedDirections(tags);
  const hasContraflow = (tags["oneway:bus"] ?? tags["oneway:psv"]) === "no";
  const againstTheFlow = access & (hasContraflow ? ~ACCESS.drive : ~VEHICLES);
  const statedLanes = Number.parseInt(tags.lanes ?? "") / (closed.forward || closed.backward ? 1 : 2);
  const usualLanes = tags.highway!.endsWith("_link") ? 1 : road.lanes;
  return {
    forward: closed.forward ? againstTheFlow : access,
    backward: closed.backward ? againstTheFlow : access,
    metresPerSecond: kilometresPerHourOf(tags, road) / 3.6,
    capacity:
      road.laneCapacity * (statedLanes > 0 ? Math.min(MOST_LANES, Math.max(1, statedLanes)) : usualLanes),
    rank: road.rank,
    name: tags.name ?? "",
    isResidential: tags.highway === "residential" || tags.highway === "living_street",
  };
}
