import { isMutual, STRONGEST, TIE_KINDS, type TieKind } from "../../kernel/network.ts";
import { count } from "../../wording.ts";
import { badFile, type InputFile } from "../files.ts";
import { isAmbiguous, markShownBy, type DecimalMark } from "../people/numbers.ts";
import { ALIASES, idKey, type StoredNetwork } from "./stored.ts";

const MOST_NODES = 100_000;
const MOST_EDGES = 2_000_000;
const LONGEST_ID = 500;
const MOST_ATTRIBUTES = 5000;
const EXAMPLES = 3;
const ATTRIBUTES_NAMED = 20;
/** What files say of a node besides what it is like. */
const NOT_TRAITS = /^(id|label|name|source_id|x|y|z|r|g|b|size|color|graphics|timeset)$/;

const MISSING = /^(NA|#?N\/A|n\/a|NaN|nan|NULL|null|None)$/;
const WEIGHT_NAMES = ["weight", "value"];

/** One edge as a file has it. Attributes are under their names in lower case. */
export interface RawEdge {
  source: string | undefined;
  target: string | undefined;
  isDirected: boolean;
  attributes: Map<string, string>;
  /** As in “row 3”. */
  where: string;
}

/** Counts a kind of fault, and keeps its first few cases. */
class Tally {
  total = 0;
  readonly #examples: string[] = [];

  note(example: string): void {
    if (++this.total <= EXAMPLES) this.#examples.push(example);
  }

  warning(what: string): string[] {
    const more = this.total > EXAMPLES ? "; …" : "";
    return this.total === 0 ? [] : [`${what}: ${count(this.total)} (${this.#examples.join("; ")}${more}).`];
  }
}

/** A network as it is read, from any format. */
export class Draft {
  /** The file being read, which errors name. */
  file: InputFile;
  readonly notes: string[] = [];
  readonly #places = new Map<string, number>();
  readonly #ids: string[] = [];
  readonly #aliases: StoredNetwork["aliases"] = {};
  readonly #declared = new Set<number>();
  readonly #edges = new Map<number, StoredNetwork["edges"][number]>();
  readonly #weights = new Map<number, number>();
  readonly #unused = { node: new Set<string>(), edge: new Set<string>() };
  readonly #marksShown = new Set<DecimalMark | undefined>();
  /** The first number such as 1.200, which may be over a thousand or about one. */
  #doubtful: string | undefined;
  readonly #faults = {
    selfLoops: new Tally(),
    duplicates: new Tally(),
    repeatedNodes: new Tally(),
    respelled: new Tally(),
    otherKinds: new Tally(),
    missingEnds: new Tally(),
    missingNumbers: new Tally(),
  };

  constructor(file: InputFile) {
    this.file = file;
  }

  /** Of one node or edge, or as a file declares them. */
  requireFewAttributes({ size }: { size: number }): void {
    if (size > MOST_ATTRIBUTES)
      throw badFile(this.file, `has more than the limit of ${count(MOST_ATTRIBUTES)} attributes.`);
  }

  #noteUnused(of: "node" | "edge", name: string): void {
    if (this.#unused[of].size < ATTRIBUTES_NAMED) this.#unused[of].add(name);
  }

  #placeOf(given: string | undefined, where: string): number {
    const id = given?.trim();
    if (!id) throw badFile(this.file, `lacks an id in ${where}.`);
    if (id.length > LONGEST_ID)
      throw badFile(this.file, `has an id of over ${LONGEST_ID} characters in ${where}.`);
    let place = this.#places.get(idKey(id));
    if (place === undefined) {
      if (this.#ids.length === MOST_NODES)
        throw badFile(this.file, `has more than the limit of ${count(MOST_NODES)} nodes.`);
      this.#places.set(idKey(id), (place = this.#ids.push(id) - 1));
    }
    if (this.#ids[place]!.toLowerCase() === id.toLowerCase() && this.#ids[place] !== id)
      this.#faults.respelled.note(`“${id}” in ${where}`);
    return place;
  }

  addNode(id: string | undefined, attributes: Map<string, string>, where: string): void {
    const place = this.#placeOf(id, where);
    if (this.#declared.has(place)) this.#faults.repeatedNodes.note(`“${id}” in ${where}`);
    this.#declared.add(place);
    for (const name of ALIASES) {
      const alias = attributes.get(name)?.trim().slice(0, LONGEST_ID);
      if (alias) (this.#aliases[name] ??= [])[place] = alias;
    }
    for (const name of attributes.keys()) if (name && !NOT_TRAITS.test(name)) this.#noteUnused("node", name);
  }

  #numberIn({ attributes, where }: RawEdge, names: string[], most = Infinity): number | undefined {
    const name = names.find((each) => attributes.get(each)?.trim());
    if (name === undefined) return undefined;
    const text = attributes.get(name)!.trim();
    if (MISSING.test(text)) {
      this.#faults.missingNumbers.note(where);
      return undefined;
    }
    if (/^[1-9]\d{0,2},\d{3}$/.test(text))
      throw badFile(
        this.file,
        `has the ${name} “${text}” in ${where}, whose comma may mark thousands or decimals.`,
      );
    if (isAmbiguous(text)) this.#doubtful ??= `the ${name} “${text}” in ${where}`;
    else if (/[.,]/.test(text)) this.#marksShown.add(markShownBy(text));
    const value = Number(text.replace(",", "."));
    if (Number.isFinite(value) && value >= 0 && value <= most) return value;
    const range = most === Infinity ? "up" : `to ${most}`;
    throw badFile(this.file, `has the ${name} “${text}” in ${where}, which is no number from 0 ${range}.`);
  }

  #kindOf({ attributes, isDirected, where }: RawEdge): TieKind {
    const given = attributes.get("kind")?.trim() ?? "";
    const kind = TIE_KINDS.find((each) => each === given.toLowerCase());
    if (given !== "" && kind === undefined) this.#faults.otherKinds.note(`“${given}” in ${where}`);
    return kind ?? (isDirected ? "follower" : "friend");
  }

  addEdge(edge: RawEdge): void {
    const isMissing = (id = "") => MISSING.test(id) && !this.#places.has(idKey(id));
    if (isMissing(edge.source) || isMissing(edge.target)) return this.#faults.missingEnds.note(edge.where);
    const [a, b] = [this.#placeOf(edge.source, edge.where), this.#placeOf(edge.target, edge.where)];
    if (a === b) return this.#faults.selfLoops.note(`“${edge.source}” in ${edge.where}`);
    const kind = this.#kindOf(edge);
    const [key, reverse] = [a * MOST_NODES + b, b * MOST_NODES + a];
    const opposite = this.#edges.get(reverse);
    if (this.#edges.has(key) || (opposite && (isMutual({ kind }) || isMutual({ kind: opposite[2] }))))
      return this.#faults.duplicates.note(`“${edge.source}” and “${edge.target}” in ${edge.where}`);
    if (this.#edges.size === MOST_EDGES)
      throw badFile(this.file, `has more than the limit of ${count(MOST_EDGES)} edges.`);

    this.#edges.set(key, [a, b, kind, this.#numberIn(edge, ["strength"], STRONGEST) ?? null]);
    const weight = this.#numberIn(edge, WEIGHT_NAMES);
    if (weight !== undefined) this.#weights.set(key, weight);
    for (const [name, value] of edge.attributes)
      if (name && value && !/^(id|kind|strength|weight|value|graphics)$/.test(name))
        this.#noteUnused("edge", name);
  }

  /** Weights that are all the same say nothing, and are left to chance. */
  #scaleWeights(): string[] {
    const distinct = new Set(this.#weights.values());
    const unset = [...this.#weights].filter(([key]) => this.#edges.get(key)![3] === null);
    if (distinct.size < 2 || unset.length === 0) return [];
    const largest = distinct.values().reduce((a, b) => Math.max(a, b));
    // Rounding can put the largest just over.
    for (const [key, weight] of unset)
      this.#edges.get(key)![3] = Math.min(STRONGEST, (STRONGEST * weight) / largest);
    return [`Weights become strengths, with the largest (${largest}) as ${STRONGEST}.`];
  }

  /** The file's other numbers tell what a point means, if any can. */
  #doubtAboutPoints(): string[] {
    if (this.#doubtful === undefined) return [];
    if (this.#marksShown.has(","))
      throw badFile(
        this.file,
        `has decimal commas, and ${this.#doubtful}, whose point may mark thousands. Remove such points.`,
      );
    return this.#marksShown.has(".") ? [] : [`The point is read as a decimal mark, as in ${this.#doubtful}.`];
  }

  finish() {
    if (this.#edges.size === 0) throw badFile(this.file, "has no edge between two different nodes.");
    const unknown = new Tally();
    if (this.#declared.size > 0)
      for (const [place, id] of this.#ids.entries()) if (!this.#declared.has(place)) unknown.note(`“${id}”`);
    const scaled = this.#scaleWeights();
    const { selfLoops, duplicates, repeatedNodes, respelled, otherKinds, missingEnds, missingNumbers } =
      this.#faults;
    const edges = [...this.#edges.values()];
    const directed = edges.filter(([, , kind]) => !isMutual({ kind })).length;
    const listed = (names: Set<string>) => [...names].join(", ");
    const { node, edge } = this.#unused;
    return {
      network: { nodes: this.#ids, aliases: this.#aliases, edges } satisfies StoredNetwork,
      counts: {
        nodes: this.#ids.length,
        edges: edges.length,
        directed,
        selfLoops: selfLoops.total,
        duplicates: duplicates.total,
        unknownIds: unknown.total,
      },
      warnings: [
        ...selfLoops.warning("Self-loops, which are left out"),
        ...duplicates.warning("Duplicate edges, of which the first is kept"),
        ...unknown.warning("Unknown ids, which edges name but the list of nodes lacks, and which are added"),
        ...missingEnds.warning("Edges with NA or the like for an end, which are left out"),
        ...missingNumbers.warning("Edges with NA or the like for a weight, whose strength is drawn"),
        ...repeatedNodes.warning("Nodes listed twice"),
        ...respelled.warning("Ids in another letter case, which count as the same node"),
        ...otherKinds.warning(`Kinds of tie other than ${TIE_KINDS.join(", ")}, which are not used`),
        ...(directed > 0
          ? [`Directed edges, in which the source follows the target: ${count(directed)}.`]
          : []),
        ...this.#doubtAboutPoints(),
        ...scaled,
        ...this.notes,
        ...(edge.size > 0 ? [`These attributes of edges are not used: ${listed(edge)}.`] : []),
        ...(node.size > 0
          ? [
              `For agents to have the nodes' attributes (${listed(node)}), import a table of them as a population.`,
            ]
          : []),
      ],
    };
  }
}
