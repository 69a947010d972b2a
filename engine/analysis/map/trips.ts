import { courseOf } from "../../geo/course.ts";
import { Projection } from "../../geo/geometry.ts";
import { unpackMap } from "../../inputs/city/city.ts";
import type { DataOf } from "../../kernel/system.ts";
import { departed, readLeg } from "../../systems/city/events.ts";
import { AGENT, RUN, type ExportedRun, type Row, type Table } from "../export/tables.ts";
import { MAP_CREDIT } from "./legend.ts";

const { legs: _legs, ...FIELDS } = departed.data.shape;

function* tripsOf({ file }: ExportedRun) {
  const packed = file.packedMap();
  if (packed === undefined) return;
  const { origin, streets } = unpackMap(packed);
  const projection = new Projection(origin);
  for (const { type, agent, data } of file.view.allEvents()) {
    if (type !== departed.id) continue;
    const { legs: stored, ...trip } = data as DataOf<typeof departed>;
    const legs = stored.map(readLeg);
    const [from, to] = [projection.toLonLat(legs[0]!.from), projection.toLonLat(legs.at(-1)!.to)];
    yield {
      row: {
        agent,
        ...trip,
        from_longitude: from[0],
        from_latitude: from[1],
        to_longitude: to[0],
        to_latitude: to[1],
      },
      line: () =>
        legs.flatMap((leg) => courseOf(streets, leg).points.map((point) => projection.toLonLat(point))),
    };
  }
}

export const TRIPS_TABLE: Table = {
  name: "trips",
  columns: {
    ...RUN,
    ...AGENT,
    ...Object.fromEntries(Object.entries(FIELDS).map(([name, field]) => [name, String(field.description)])),
    from_longitude: `Where the trip starts, in WGS 84. Map data ${MAP_CREDIT}`,
    from_latitude: "Where the trip starts",
    to_longitude: "Where the trip ends",
    to_latitude: "Where the trip ends",
  },
  rows: (run) => tripsOf(run).map(({ row }): Row => row),
};

/** The text of a GeoJSON file, in parts, with each trip as a line along its streets. */
export function* tripsGeoJson(runs: Iterable<ExportedRun>): Iterable<string> {
  yield `{"type":"FeatureCollection","attribution":${JSON.stringify(MAP_CREDIT)},"features":[`;
  let separator = "\n";
  for (const run of runs) {
    for (const { row, line } of tripsOf(run)) {
      const properties = { run: run.id, arm: run.arm, replicate: run.replicate, seed: run.seed, ...row };
      yield (
        separator +
        JSON.stringify({ type: "Feature", properties, geometry: { type: "LineString", coordinates: line() } })
      );
      separator = ",\n";
    }
  }
  yield "\n]}\n";
}
