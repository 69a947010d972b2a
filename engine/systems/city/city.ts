import type { CityMap, PlaceKind } from "../../kernel/city-map.ts";
import type { Scope } from "../../kernel/system.ts";
import { atlasOf, type Atlas } from "./atlas.ts";
import { Conditions } from "./conditions.ts";
import { Zones } from "./hazards/closures.ts";
import { Routines } from "./life/routines.ts";
import { neighbourhoodOf } from "./neighbourhood.ts";
import type { Parameters } from "./parameters.ts";
import { Sites } from "./sites.ts";
import type { State } from "./state.ts";
import { Timetables } from "./travel/timetables.ts";
import { Traffic } from "./travel/traffic.ts";

/** What the system's code is handed. All but the scope is rebuilt when a run resumes. */
export interface City extends Scope<Parameters, State> {
  map: CityMap;
  atlas: Atlas;
  sites: Sites;
  zones: Zones;
  /** By kind, the places in the neighbourhood, if the study has one. */
  localPlaces: Map<PlaceKind, number[]>;
  routines: Routines;
  traffic: Traffic;
  timetables: Timetables;
  /** How many real vehicles an agent's car or taxi counts as. */
  residentsPerAgent: number;
  /** As of the latest tick. */
  conditions: Conditions;
}

export function equip(scope: Scope<Parameters, State>): City {
  const { world, parameters, state } = scope;
  const map = world.map!;
  const atlas = atlasOf(map);
  const sites = new Sites(map, parameters, world.people, state.homes);
  const zones = new Zones(map, parameters.drawn.zones);
  const sampled = (parameters.residents || atlas.residents) / world.people.size;
  const residentsPerAgent = Math.max(
    1,
    Math.min(parameters.mostResidentsPerAgent, Math.round(10 * sampled) / 10),
  );
  const isInside = neighbourhoodOf(map, parameters);
  const local =
    parameters.neighbourhood === ""
      ? []
      : [...map.places.keys()].filter((place) => isInside(sites.point(place)));
  return {
    ...scope,
    localPlaces: Map.groupBy(local, (place) => map.places[place]!.kind),
    map,
    atlas,
    sites,
    zones,
    residentsPerAgent,
    routines: new Routines(world, parameters.routine, sites, state),
    traffic: new Traffic(map.streets, parameters.travel, state.loads, residentsPerAgent),
    timetables: new Timetables(map, parameters.travel, world.calendar),
    conditions: new Conditions({ ...scope, zones }),
  };
}
