import { hash } from "node:crypto";
import { constants } from "node:buffer";
import { gzipSync } from "node:zlib";
import { parse, stringify } from "devalue";
import { InputError } from "../../errors.ts";
import type { Bounds, CityMap } from "../../kernel/city-map.ts";
import { requireNoExcess } from "../json.ts";
import { gunzipStored } from "../unpacking.ts";
import type { Scenery } from "./scenery.ts";

const CITY_VERSION = 1;

/** What is known of a city without unpacking it. Each run file keeps a copy. */
export interface CityDescription {
  id: string;
  title: string;
  /** In degrees, around the homes and places. */
  bounds: Bounds;
  /** `null` at sea, or where it cannot be told. */
  country: { code: string; name: string } | null;
  buses: "timetable" | "relations" | "reconstructed" | "none";
  residents: "census" | "estimated";
  counts: Record<
    "streets" | "places" | "homes" | "residents" | "districts" | "busStops" | "transitRoutes",
    number
  >;
  placesByKind: Record<string, number>;
  warnings: string[];
}

export function pack(value: CityMap | Scenery): Uint8Array {
  return gzipSync(stringify({ version: CITY_VERSION, value }));
}

function unpack(bytes: Uint8Array): unknown {
  const name = "The stored city";
  const json = gunzipStored(name, bytes, constants.MAX_STRING_LENGTH).toString();
  requireNoExcess({ name }, json);
  const { version, value } = parse(json) as { version: number; value: unknown };
  if (version <= CITY_VERSION) return value;
  throw new InputError("newer-format", "This city was imported by a newer Populace. Update to open it.");
}

export const unpackScenery = (bytes: Uint8Array) => unpack(bytes) as Scenery;

let last: { sha256: string; map: CityMap } | undefined;

/** Runs that follow each other share one copy of their map, and with it its indexes. */
export function unpackMap(bytes: Uint8Array): CityMap {
  const sha256 = hash("sha256", bytes);
  if (last?.sha256 !== sha256) last = { sha256, map: unpack(bytes) as CityMap };
  return last.map;
}
