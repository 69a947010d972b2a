import { between, distance, type Projection } from "../../geo/geometry.ts";
import { linkEnd, streetOf } from "../../geo/streets.ts";
import { ACCESS, type Access, type Point, type Streets } from "../../kernel/city-map.ts";
import type { OsmData } from "../osm/osm-data.ts";
import { largestConnected } from "./connected.ts";
import { traitsOf, type StreetTraits } from "./street-tags.ts";

/** Doors join the network at nodes, so a long street is cut about this often. */
const NODE_SPACING_METRES = 120;

export interface StreetWay {
  id: number;
  /** Pieces of one way, from a map that was cut into tiles, share this. */
  original: number | string;
  traits: StreetTraits;
  stretches: number[][];
}

interface Piece {
  way: StreetWay;
  ends: [from: number, to: number];
  points: Point[];
  metres: number;
}

export function streetWaysOf(data: OsmData): StreetWay[] {
  return [...data.ways.values()].flatMap((way) => {
    const traits = traitsOf(way.tags);
    return traits === undefined
      ? []
      : [{ id: way.id, original: way.tags.osm_id ?? way.id, traits, stretches: data.stretchesOf(way) }];
  });
}

/** Cuts ways where they meet, and where they have gone on for long. */
function cut(ways: StreetWay[], pointOf: (osmNode: number) => Point) {
  const uses = new Map<number, number>();
  for (const osmNode of ways.flatMap(({ stretches }) => stretches.flat()))
    uses.set(osmNode, (uses.get(osmNode) ?? 0) + 1);
  const nodes: Point[] = [];
  const known = new Map<number, number>();
  const nodeAt = (osmNode: number) => {
    if (!known.has(osmNode)) known.set(osmNode, nodes.push(pointOf(osmNode)) - 1);
    return known.get(osmNode)!;
  };

  const pieces: Piece[] = [];
  for (const way of ways) {
    for (const stretch of way.stretches) {
      const begin = (node: number): Piece => ({ way, ends: [node, node], points: [nodes[node]!], metres: 0 });
      let piece = begin(nodeAt(stretch[0]!));
      const extend = (point: Point) => {
        piece.metres += distance(piece.points.at(-1)!, point);
        piece.points.push(point);
      };
      const finish = (node: number) => {
        pieces.push({ ...piece, ends: [piece.ends[0], node] });
        piece = begin(node);
      };
      for (let at = 1; at < stretch.length; at++) {
        const [from, to] = [piece.points.at(-1)!, pointOf(stretch[at]!)];
        const steps = Math.round(distance(from, to) / NODE_SPACING_METRES);
        for (let step = 1; step < steps; step++) {
          extend(inSinglePrecision(between(from, to, step / steps)));
          finish(nodes.push(piece.points.at(-1)!) - 1);
        }
        extend(to);
        const isJunction = at === stretch.length - 1 || uses.get(stretch[at]!)! > 1;
        if (isJunction || piece.metres >= NODE_SPACING_METRES) finish(nodeAt(stretch[at]!));
      }
    }
  }
  return { nodes, pieces };
}

/** Lengths are measured between the points as they are stored, so that no link is shorter than its ends are apart. */
const inSinglePrecision = ([x, y]: Point): Point => [Math.fround(x), Math.fround(y)];

function pack(nodes: Point[], pieces: Piece[]): Streets {
  let numbers = 0;
  return {
    nodeX: Float32Array.from(nodes, ([x]) => x),
    nodeY: Float32Array.from(nodes, ([, y]) => y),
    linkStart: Uint32Array.from(pieces.flatMap(({ ends }) => ends)),
    access: Uint8Array.from(pieces.flatMap(({ way: { traits } }) => [traits.forward, traits.backward])),
    metres: Float32Array.from(pieces, ({ metres }) => metres),
    speedLimit: Float32Array.from(pieces, ({ way }) => way.traits.metresPerSecond),
    capacity: Float32Array.from(pieces, ({ way }) => way.traits.capacity),
    rank: Uint8Array.from(pieces, ({ way }) => way.traits.rank),
    names: pieces.map(({ way }) => way.traits.name),
    shapeStart: Uint32Array.from([0, ...pieces.map(({ points }) => (numbers += 2 * points.length))]),
    shape: Float32Array.from(pieces.flatMap(({ points }) => points.flat())),
  };
}

/** Closes the links that lead into dead ends or islands. Returns the share of length that was closed. */
function keepConnected(streets: Streets, kind: Access): number {
  const isAllowed = (link: number) => (streets.access[link]! & ACCESS[kind]) !== 0;
  const connected = largestConnected(streets.nodeX.length, streets.linkStart, isAllowed);
  const metres = { all: 0, closed: 0 };
  for (const [link, start] of streets.linkStart.entries()) {
    if (!isAllowed(link)) continue;
    metres.all += streets.metres[streetOf(link)]!;
    if (connected.has(start) && connected.has(linkEnd(streets, link))) continue;
    metres.closed += streets.metres[streetOf(link)]!;
    streets.access[link]! &= ~ACCESS[kind];
  }
  return metres.all > 0 ? metres.closed / metres.all : 0;
}

export function buildStreets(data: OsmData, ways: StreetWay[], projection: Projection) {
  const { nodes, pieces } = cut(ways, (osmNode) =>
    inSinglePrecision(projection.toPoint(data.position(osmNode)!)),
  );
  const streets = pack(nodes, pieces);
  const closedShare = {
    walk: keepConnected(streets, "walk"),
    drive: keepConnected(streets, "drive"),
    bus: keepConnected(streets, "bus"),
  };
  const isUsable = (street: number) =>
    streets.access[2 * street] !== 0 || streets.access[2 * street + 1] !== 0;
  const usable = [...pieces.keys()].filter(isUsable);
  return {
    streets,
    closedShare,
    usableWays: new Set(usable.map((street) => pieces[street]!.way.original)).size,
    residential: usable.filter((street) => pieces[street]!.way.traits.isResidential),
  };
}
