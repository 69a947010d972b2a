import { polygonArea, polygonCentroid } from "d3-polygon";
import type { Projection } from "../../geo/geometry.ts";
import type { Point } from "../../kernel/city-map.ts";
import type { OsmData, OsmRelation, Tags } from "./osm-data.ts";

/** A tagged point or area, in metres. */
export interface Feature {
  tags: Tags;
  centre: Point;
  squareMetres: number;
  /** Each polygon is its outer ring and then its holes. None for a point. */
  polygons: Point[][][];
}

/** Joins lines of node ids end to end. With `mayReverse`, their directions do not matter. */
export function joinLines(lines: number[][], mayReverse: boolean): number[][] {
  const unused = new Set(lines);
  const byEnd = Map.groupBy(
    lines.flatMap((line) => [line[0]!, line.at(-1)!].map((node) => ({ node, line }))),
    ({ node }) => node,
  );
  const extend = (chain: number[], isBackward: boolean) => {
    for (;;) {
      const end = chain.at(-1)!;
      const fits = (line: number[]) =>
        unused.has(line) && (mayReverse || line.at(isBackward ? -1 : 0) === end);
      const next = end === chain[0] ? undefined : byEnd.get(end)!.find(({ line }) => fits(line))?.line;
      if (next === undefined) return chain;
      unused.delete(next);
      for (const node of (next[0] === end ? next : next.toReversed()).slice(1)) chain.push(node);
    }
  };
  const chains: number[][] = [];
  for (const line of unused) {
    unused.delete(line);
    chains.push(extend(extend([...line], false).reverse(), true).reverse());
  }
  return chains;
}

export const isClosed = (nodes: number[]) => nodes.length > 3 && nodes[0] === nodes.at(-1);

function areaFeature(tags: Tags, outers: Point[][], inners: Point[][]): Feature | undefined {
  const sizeOf = (ring: Point[]) => Math.abs(polygonArea(ring));
  const rings = outers.filter((ring) => sizeOf(ring) > 0).sort((a, b) => sizeOf(b) - sizeOf(a));
  if (rings[0] === undefined) return undefined;
  const squareMetres = rings.reduce((sum, ring) => sum + sizeOf(ring), 0);
  // Holes are kept only where it is plain which ring they belong to.
  const polygons = rings.length === 1 ? [[rings[0], ...inners]] : rings.map((ring) => [ring]);
  return { tags, centre: polygonCentroid(rings[0]), squareMetres, polygons };
}

/** Maps converted from tiles split an object at their edges, and tag each piece with the object's id. */
function mergePieces(features: Feature[]): Feature[] {
  const groups = Map.groupBy(features, (feature) => feature.tags.osm_id ?? feature);
  return [...groups.values()].map((pieces) => ({
    ...pieces.reduce((largest, piece) => (piece.squareMetres > largest.squareMetres ? piece : largest)),
    squareMetres: pieces.reduce((sum, { squareMetres }) => sum + squareMetres, 0),
    polygons: pieces.flatMap(({ polygons }) => polygons),
  }));
}

/** Every tagged node, closed way and multipolygon. */
export function featuresOf(data: OsmData, projection: Projection): Feature[] {
  const ringOf = (nodes: number[]) =>
    nodes.flatMap((node) => {
      const position = data.position(node);
      return position === undefined ? [] : [projection.toPoint(position)];
    });
  const ringsOf = ({ members }: OsmRelation, isInner: boolean) => {
    const ways = members.filter(({ type, role }) => type === "way" && (role === "inner") === isInner);
    const lines = ways.map(({ id }) => data.ways.get(id)?.nodes ?? []).filter((nodes) => nodes.length > 1);
    return joinLines(lines, true)
      .filter(isClosed)
      .map(ringOf)
      .filter((ring) => ring.length > 2);
  };

  const points = [...data.taggedNodes.values()].map(({ at, tags }): Feature => ({
    tags,
    centre: projection.toPoint(at),
    squareMetres: 0,
    polygons: [],
  }));
  const closedWays = [...data.ways.values()]
    .filter(({ nodes }) => isClosed(nodes))
    .map(({ tags, nodes }) => ({ tags, ring: ringOf(nodes) }))
    .flatMap(({ tags, ring }) => (ring.length > 2 && areaFeature(tags, [ring], [])) || []);
  const multipolygons = [...data.relations.values()]
    .filter(({ tags }) => tags.type === "multipolygon")
    .flatMap(
      (relation) => areaFeature(relation.tags, ringsOf(relation, false), ringsOf(relation, true)) ?? [],
    );
  return mergePieces([...points, ...closedWays, ...multipolygons]);
}
