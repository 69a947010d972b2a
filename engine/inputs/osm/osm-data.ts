import type { Bounds, LonLat } from "../../kernel/city-map.ts";
import { badFile, type InputFile } from "../files.ts";
import { count } from "../../wording.ts";

/** Fifteen times Las Palmas, a city of 380,000. */
const MOST_NODES = 6_000_000;
const MOST_REFERENCES = 3 * MOST_NODES;
const MOST_TAGS = 3 * MOST_NODES;
/** The nodes, members and tags of one element. OpenStreetMap itself allows a way 2,000 nodes, and a relation 32,000 members. */
export const MOST_PARTS = 500_000;
export const CUT_SMALLER = " Cut out one city first, for example with osmium extract.";

export type Tags = Partial<Record<string, string>>;

export interface OsmNode {
  id: number;
  at: LonLat;
  tags: Tags;
}

export interface OsmWay {
  id: number;
  nodes: number[];
  tags: Tags;
}

export interface OsmRelation {
  id: number;
  members: { type: string; id: number; role: string }[];
  tags: Tags;
}

/** The elements of an OpenStreetMap file, in whatever order they come. */
export class OsmData {
  /** What the file says that it covers. */
  bounds: Bounds | undefined;
  readonly taggedNodes = new Map<number, OsmNode>();
  readonly ways = new Map<number, OsmWay>();
  readonly relations = new Map<number, OsmRelation>();
  readonly #file: InputFile;
  readonly #offsets = new Map<number, number>();
  readonly #degrees: number[] = [];
  #references = 0;
  #tags = 0;

  constructor(file: InputFile) {
    this.#file = file;
  }

  addNode(id: number, longitude: number, latitude: number, tags: Tags | undefined): void {
    if (!(Math.abs(longitude) <= 180 && Math.abs(latitude) <= 90)) {
      throw badFile(this.#file, `is damaged: node ${id} has no valid position.`);
    }
    this.#requireWithin(this.#degrees.length / 2 + 1, MOST_NODES, "nodes");
    if (tags !== undefined) this.#tally(0, tags);
    this.#offsets.set(id, this.#degrees.length);
    this.#degrees.push(longitude, latitude);
    if (tags !== undefined) this.taggedNodes.set(id, { id, at: [longitude, latitude], tags });
  }

  addWay(way: OsmWay): void {
    this.#tally(1 + way.nodes.length, way.tags);
    this.ways.set(way.id, way);
  }

  addRelation(relation: OsmRelation): void {
    this.#tally(1 + relation.members.length, relation.tags);
    this.relations.set(relation.id, relation);
  }

  #tally(references: number, tags: Tags): void {
    this.#requireWithin((this.#references += references), MOST_REFERENCES, "references");
    this.#requireWithin((this.#tags += Object.keys(tags).length), MOST_TAGS, "tags");
  }

  #requireWithin(amount: number, limit: number, what: string): void {
    if (amount > limit)
      throw badFile(this.#file, `has more than the limit of ${count(limit)} ${what}.${CUT_SMALLER}`);
  }

  /** Nothing for a node that lies beyond the extract. */
  position(id: number): LonLat | undefined {
    const offset = this.#offsets.get(id);
    return offset === undefined ? undefined : [this.#degrees[offset]!, this.#degrees[offset + 1]!];
  }

  /** The unbroken stretches of a way, between any missing nodes. */
  stretchesOf({ nodes }: OsmWay): number[][] {
    const stretches: number[][] = [[]];
    for (const node of nodes) {
      if (this.#offsets.has(node)) stretches.at(-1)!.push(node);
      else if (stretches.at(-1)!.length > 0) stretches.push([]);
    }
    return stretches.filter((stretch) => stretch.length > 1);
  }
}
