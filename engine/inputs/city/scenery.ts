import type { Projection } from "../../geo/geometry.ts";
import type { Bounds, Point } from "../../kernel/city-map.ts";
import type { Feature } from "../osm/features.ts";
import type { OsmData, Tags } from "../osm/osm-data.ts";
import { seaOf } from "./coast.ts";

/** The largest are kept. More would make the map slow to open. */
const MOST_SHAPES_OF_A_KIND = 100_000;
const GREEN =
  "park garden pitch playground golf_course grass forest wood meadow recreation_ground cemetery grassland";

/** Many polygons or lines, compactly. */
export interface Shapes {
  /** The number of rings in each shape. A line has one. */
  rings: Uint32Array;
  /** The number of points in each ring. */
  sizes: Uint32Array;
  /** x and y in turn, in metres. */
  points: Float32Array;
}

export function packShapes(shapes: Point[][][]): Shapes {
  return {
    rings: Uint32Array.from(shapes, (rings) => rings.length),
    sizes: Uint32Array.from(shapes.flat(), (ring) => ring.length),
    points: Float32Array.from(shapes.flat(3)),
  };
}

const greens = new Set(GREEN.split(" "));
const AREAS = {
  water: (tags: Tags) =>
    tags.natural === "water" || tags.waterway === "riverbank" || tags.landuse === "reservoir",
  green: ({ leisure, landuse, natural }: Tags) =>
    [leisure, landuse, natural].some((value) => greens.has(value ?? "")),
  sand: ({ natural }: Tags) => natural === "sand" || natural === "beach",
  works: ({ landuse = "" }: Tags) => ["commercial", "retail", "industrial", "railway"].includes(landuse),
  buildings: ({ building = "no" }: Tags) => building !== "no",
};

/** What the basemap draws besides the streets. No run depends on it. */
export type Scenery = Record<keyof typeof AREAS | "sea" | "rivers", Shapes>;

export function buildScenery(
  data: OsmData,
  features: Feature[],
  projection: Projection,
  edge: Bounds,
): Scenery {
  const areas = (kind: keyof typeof AREAS) =>
    packShapes(
      features
        .filter(({ tags, polygons }) => polygons.length > 0 && AREAS[kind](tags))
        .sort((a, b) => b.squareMetres - a.squareMetres)
        .slice(0, MOST_SHAPES_OF_A_KIND)
        .flatMap(({ polygons }) => polygons),
    );
  const rivers = [...data.ways.values()]
    .filter(
      ({ tags }) => (tags.waterway === "river" || tags.waterway === "canal") && tags.tunnel === undefined,
    )
    .flatMap((way) => data.stretchesOf(way))
    .map((nodes) => [nodes.map((node) => projection.toPoint(data.position(node)!))]);
  return {
    sea: packShapes(seaOf(data, projection, edge)),
    rivers: packShapes(rivers),
    water: areas("water"),
    green: areas("green"),
    sand: areas("sand"),
    works: areas("works"),
    buildings: areas("buildings"),
  };
}
