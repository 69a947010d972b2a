import type { Feature, Geometry } from "geojson";
import type {
  ExpressionSpecification,
  LayerSpecification,
  SourceSpecification,
  StyleSpecification,
} from "maplibre-gl";
import { Projection, type LonLat, type Output } from "../../engine/api/shared.ts";

export type Basemap = Output<"basemap">;
type Shapes = Basemap["busRoutes"];

const LIGHT = {
  unmapped: "#dde4e9",
  land: "#efede8",
  sea: "#b9d6e6",
  water: "#b9d6e6",
  green: "#cfe3c3",
  sand: "#f1e6c4",
  works: "#e6e1e0",
  buildings: "#dad5cd",
  casing: "#d3cec5",
  road: "#ffffff",
  mainRoad: "#fdf3d8",
  path: "#cfc8bb",
  bus: "#2186c4",
  label: "#59616b",
  halo: "#f7f6f2",
};
const DARK: typeof LIGHT = {
  unmapped: "#0f141a",
  land: "#1a2027",
  sea: "#12293a",
  water: "#16324a",
  green: "#1c2f25",
  sand: "#302d22",
  works: "#1d2129",
  buildings: "#272e37",
  casing: "#11151a",
  road: "#333c47",
  mainRoad: "#4a5360",
  path: "#2c343d",
  bus: "#56b4e9",
  label: "#a7b1bc",
  halo: "#12161b",
};
const AREAS = ["sea", "works", "green", "sand", "water", "buildings"] as const;
/** With no `glyphs` in the style, labels are drawn with the page's own fonts, so nothing is fetched. */
const FONT = ["Inter Variable", "sans-serif"];

function unpack({ rings, sizes, points }: Shapes, projection: Projection): LonLat[][][] {
  let ring = 0;
  let at = 0;
  const nextPoint = () => projection.toLonLat([points[at++]!, points[at++]!]);
  return Array.from(rings, (count) =>
    Array.from({ length: count }, () => Array.from({ length: sizes[ring++]! }, nextPoint)),
  );
}

const feature = (geometry: Geometry, properties = {}): Feature => ({ type: "Feature", geometry, properties });

function sourcesOf({
  origin,
  scenery,
  roads,
  busRoutes,
  homes,
  districts,
}: Basemap): Record<string, SourceSpecification> {
  const projection = new Projection(origin);
  const lines = (shapes: Shapes | undefined, propertiesOf = (_index: number) => ({})) =>
    (shapes ? unpack(shapes, projection) : []).map(([line], index) =>
      feature({ type: "LineString", coordinates: line! }, propertiesOf(index)),
    );
  const polygons = (shapes: Shapes | undefined) =>
    (shapes ? unpack(shapes, projection) : []).map((coordinates) =>
      feature({ type: "Polygon", coordinates }),
    );
  const doors = Array.from({ length: homes.length / 2 }, (_, home) =>
    projection.toLonLat([homes[2 * home]!, homes[2 * home + 1]!]),
  );
  const features = {
    ...Object.fromEntries(AREAS.map((kind) => [kind, polygons(scenery?.[kind])])),
    rivers: lines(scenery?.rivers),
    roads: lines(roads.shapes, (index) => ({ name: roads.names[index], rank: roads.ranks[index] })),
    buses: lines(busRoutes),
    homes: doors.map((coordinates) => feature({ type: "Point", coordinates })),
    districts: districts.map(({ name, at }) => feature({ type: "Point", coordinates: at }, { name })),
  };
  return Object.fromEntries(
    Object.entries(features).map(([id, each]) => [
      id,
      { type: "geojson", data: { type: "FeatureCollection", features: each } },
    ]),
  );
}

/** Wider with zoom and with rank. */
function roadWidth(extra: number): ExpressionSpecification {
  const at = (narrowest: number, perRank: number): ExpressionSpecification => [
    "+",
    narrowest + extra,
    ["*", perRank, ["get", "rank"]],
  ];
  return ["interpolate", ["exponential", 1.6], ["zoom"], 11, at(0, 0.35), 14, at(1, 1), 18, at(7, 5)];
}

function layersOf(colours: typeof LIGHT, hasCoast: boolean, showsBuses: boolean): LayerSpecification[] {
  const isRoad: ExpressionSpecification = [">", ["get", "rank"], 0];
  const rounded = {
    "line-cap": "round",
    "line-join": "round",
    "line-sort-key": ["get", "rank"],
  } satisfies LayerSpecification["layout"];
  const ink = { "text-color": colours.label, "text-halo-color": colours.halo, "text-halo-width": 1.4 };
  return [
    // With no coastline to say where land ends, it is drawn only around the streets.
    {
      id: "ground",
      type: "background",
      paint: { "background-color": hasCoast ? colours.land : colours.unmapped },
    },
    {
      id: "land",
      source: "roads",
      type: "line",
      layout: { ...rounded, visibility: hasCoast ? "none" : "visible" },
      paint: {
        "line-color": colours.land,
        "line-width": ["interpolate", ["exponential", 2], ["zoom"], 10, 3, 18, 768],
      },
    },
    ...AREAS.map((kind): LayerSpecification => ({
      id: kind,
      source: kind,
      type: "fill",
      paint: { "fill-color": colours[kind] },
    })),
    {
      id: "rivers",
      source: "rivers",
      type: "line",
      paint: { "line-color": colours.water, "line-width": 2.5 },
    },
    {
      id: "homes",
      source: "homes",
      type: "circle",
      minzoom: 14,
      paint: {
        "circle-color": colours.buildings,
        "circle-radius": ["interpolate", ["exponential", 2], ["zoom"], 14, 1.2, 18, 10],
      },
    },
    {
      id: "paths",
      source: "roads",
      type: "line",
      minzoom: 13,
      filter: ["!", isRoad],
      paint: { "line-color": colours.path, "line-width": 0.8 },
    },
    {
      id: "casings",
      source: "roads",
      type: "line",
      filter: isRoad,
      paint: { "line-color": colours.casing, "line-width": roadWidth(1.2) },
    },
    {
      id: "roads",
      source: "roads",
      type: "line",
      filter: isRoad,
      layout: rounded,
      paint: {
        "line-color": ["step", ["get", "rank"], colours.road, 3, colours.mainRoad],
        "line-width": roadWidth(0),
      },
    },
    {
      id: "buses",
      source: "buses",
      type: "line",
      layout: { visibility: showsBuses ? "visible" : "none" },
      paint: { "line-color": colours.bus, "line-width": 1.3, "line-opacity": 0.7 },
    },
    {
      id: "street-names",
      source: "roads",
      type: "symbol",
      minzoom: 14,
      layout: {
        "symbol-placement": "line",
        "text-field": ["get", "name"],
        "text-font": FONT,
        "text-size": 10.5,
      },
      paint: ink,
    },
    {
      id: "district-names",
      source: "districts",
      type: "symbol",
      maxzoom: 15.5,
      layout: {
        "text-field": ["get", "name"],
        "text-font": FONT,
        "text-size": 11.5,
        "text-transform": "uppercase",
        "text-letter-spacing": 0.08,
      },
      paint: ink,
    },
  ];
}

export function styleOf(basemap: Basemap, isDark: boolean, showsBuses: boolean): StyleSpecification {
  return {
    version: 8,
    sources: sourcesOf(basemap),
    layers: layersOf(isDark ? DARK : LIGHT, Boolean(basemap.scenery?.sea.rings.length), showsBuses),
  };
}
