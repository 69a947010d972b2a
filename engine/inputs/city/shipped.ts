import { readFileSync } from "node:fs";
import { assetPath } from "../../installation.ts";
import { OsmData } from "../osm/osm-data.ts";
import { readPbf } from "../osm/pbf.ts";
import { pack } from "./city.ts";
import type { Scenery } from "./scenery.ts";
import { surveyCity } from "./survey.ts";

const built = new Map<string, { content: Uint8Array; scenery: Scenery }>();

export const shippedFile = (id: string) => ({
  path: assetPath("cities", `${id}.osm.pbf`),
  name: `${id}.osm.pbf`,
});

/** A city that comes with the program is built from its extract on first use, which takes about a second. */
export function shippedCity(id: string) {
  if (!built.has(id)) {
    const file = shippedFile(id);
    const data = new OsmData(file);
    readPbf(readFileSync(file.path), data, () => undefined);
    const { map, scenery } = surveyCity(file, data);
    built.set(id, { content: pack(map), scenery });
  }
  return built.get(id)!;
}
