import type { CityMap } from "../../kernel/city-map.ts";
import type { Scope } from "../../kernel/system.ts";
import { atlasOf, type Atlas } from "./atlas.ts";
import { Conditions } from "./conditions.ts";
import { Zones } from "./hazards/closures.ts";
import { Routines } from "./life/routines.ts";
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
  return {
    ...scope,
    map,
    atlas,
    sites,
    zones,
    residentsPerAgent,
    routines: new Routines(world, parameters.routine, sites, state.workplace),
    traffic: new Traffic(map.streets, parameters.travel, state.loads, residentsPerAgent),
    timetables: new Timetables(map, parameters.travel, world.calendar),
    conditions: new Conditions({ ...scope, zones }),
  };
}
