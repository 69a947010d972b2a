import { total } from "../../kernel/shares.ts";
import type { Parameters } from "./parameters.ts";
import { Shuffle, subkey } from "./shuffle.ts";

const GUIDE_ENTRIES = 1 << 14;

type Settings = Parameters["network"];

/**
 * A network that is computed and never stored. Each node makes the same number of ties, and a keyed shuffle decides who
 * receives each, so that a tie can be followed from either end. No node has fewer ties than a later one.
 */
export interface Graph {
  degreeOf(node: number): number;
  /** First those to whom the node made a tie, and then those who made one to it. It may be the node itself. */
  contactOf(node: number, index: number): number;
}

/** The share of nodes that receive at least one tie, at least two, and so on. */
function* sharesReceiving({ shape, ties }: Settings): Generator<number> {
  if (shape === "regular") return yield* Array.from({ length: ties }, () => 1);
  let [exactly, atLeast] = [Math.exp(-ties), 1];
  for (let received = 1; ; received++) {
    // Barabási–Albert's law of degrees, or else Poisson's.
    if (shape === "scale-free") yield (ties * (ties + 1)) / ((ties + received) * (ties + received + 1));
    else yield (atLeast -= exactly);
    exactly *= ties / received;
  }
}

/** How many nodes receive at least one tie, at least two, and so on. What rounding leaves goes to those who have fewest. */
function nodesReceiving(nodes: number, settings: Settings): number[] {
  const counts = sharesReceiving(settings).map((share) => Math.floor(share * nodes));
  const heights: number[] = [];
  for (const height of counts) {
    if (height <= 0) break;
    heights.push(height);
  }
  let left = nodes * settings.ties - total(heights);
  for (let layer = 0; left > 0; layer++) {
    const added = Math.min(left, nodes - (heights[layer] ?? 0));
    heights[layer] = (heights[layer] ?? 0) + added;
    left -= added;
  }
  return heights;
}

/** Ties are matched at random to receiving ends. These lie in layers: every node's first, then every node's second, and so on. */
class MatchedGraph implements Graph {
  readonly #ties: number;
  readonly #matching: Shuffle;
  readonly #layerStarts: Float64Array;
  /** The layer in which each equal stretch of ends begins, which spares most of a search. */
  readonly #guide: Int32Array;
  readonly #endsPerStretch: number;

  constructor(nodes: number, settings: Settings, seed: number) {
    const ends = nodes * settings.ties;
    this.#ties = settings.ties;
    this.#matching = new Shuffle(ends, seed);
    let start = 0;
    this.#layerStarts = Float64Array.from(
      [0, ...nodesReceiving(nodes, settings)],
      (height) => (start += height),
    );
    this.#endsPerStretch = Math.ceil(ends / GUIDE_ENTRIES);
    let layer = 0;
    this.#guide = Int32Array.from({ length: GUIDE_ENTRIES + 1 }, (_, stretch) => {
      const end = Math.min(ends - 1, stretch * this.#endsPerStretch);
      while (this.#layerStarts[layer + 1]! <= end) layer++;
      return layer;
    });
  }

  degreeOf(node: number): number {
    const starts = this.#layerStarts;
    let received = 0;
    while (received + 1 < starts.length && starts[received]! + node < starts[received + 1]!) received++;
    return this.#ties + received;
  }

  contactOf(node: number, index: number): number {
    const starts = this.#layerStarts;
    const ties = this.#ties;
    if (index >= ties) return Math.floor(this.#matching.placeOf(starts[index - ties]! + node) / ties);
    const end = this.#matching.at(node * ties + index);
    const stretch = Math.floor(end / this.#endsPerStretch);
    let low = this.#guide[stretch]!;
    let high = this.#guide[stretch + 1]!;
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (starts[middle]! <= end) low = middle;
      else high = middle - 1;
    }
    return end - starts[low]!;
  }
}

/** Nodes sit on a ring in random order, tied to the next few. The rewired ties pass their far ends on to each other. */
class RingGraph implements Graph {
  readonly #nodes: number;
  readonly #ties: number;
  readonly #seating: Shuffle;
  /** The first `#rewired` ties in this order are those that are rewired. */
  readonly #order: Shuffle;
  readonly #rewired: number;

  constructor(nodes: number, { ties, rewiring }: Settings, seed: number) {
    this.#nodes = nodes;
    this.#ties = ties;
    this.#seating = new Shuffle(nodes, subkey(seed, 1));
    this.#order = new Shuffle(nodes * ties, subkey(seed, 2));
    this.#rewired = Math.round(nodes * ties * rewiring);
  }

  degreeOf(): number {
    return 2 * this.#ties;
  }

  #passedOn(tie: number, step: number): number {
    const place = this.#order.placeOf(tie);
    return place < this.#rewired ? this.#order.at((place + this.#rewired + step) % this.#rewired) : tie;
  }

  contactOf(node: number, index: number): number {
    const [nodes, ties] = [this.#nodes, this.#ties];
    const seat = this.#seating.placeOf(node);
    if (index < ties) {
      const tie = this.#passedOn(seat * ties + index, 1);
      return this.#seating.at((Math.floor(tie / ties) + (tie % ties) + 1) % nodes);
    }
    const distance = index - ties + 1;
    const behind = (seat + nodes - (distance % nodes)) % nodes;
    return this.#seating.at(Math.floor(this.#passedOn(behind * ties + distance - 1, -1) / ties));
  }
}

export function graphOf(nodes: number, settings: Settings, seed: number): Graph {
  return new (settings.shape === "small-world" ? RingGraph : MatchedGraph)(nodes, settings, seed);
}
