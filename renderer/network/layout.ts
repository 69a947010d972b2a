import { UndirectedGraph } from "graphology";
import forceAtlas2 from "graphology-layout-forceatlas2";
import { EigenvalueDecomposition, Matrix } from "ml-matrix";

const PIVOTS = 30;
const ITERATIONS = { fewest: 10, most: 300 };
/** Nodes times iterations, which takes a few seconds. */
const EFFORT = 200_000;
const MOST_NODES_RELAXED = 20_000;
const MOST_EDGES_RELAXED = 300_000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** About the distance at which ForceAtlas2 leaves neighbouring nodes. */
const SPACING = 10;

export interface LayoutOrder {
  nodes: number;
  /** The two ends of each edge in turn. */
  ends: Uint32Array;
}

/** Steps from one node to each other. Those out of reach count as one step beyond the furthest. */
function distancesFrom(start: number, neighbours: number[][]): number[] {
  const steps = neighbours.map(() => -1);
  steps[start] = 0;
  const queue = [start];
  for (const node of queue) {
    for (const next of neighbours[node]!) {
      if (steps[next] !== -1) continue;
      steps[next] = steps[node]! + 1;
      queue.push(next);
    }
  }
  const beyond = steps[queue.at(-1)!]! + 1;
  return steps.map((each) => (each < 0 ? beyond : each));
}

/** Pivot MDS (Brandes and Pich 2007): the network's overall shape, from a few searches. */
function outline({ nodes, ends }: LayoutOrder): Float32Array {
  const neighbours = Array.from({ length: nodes }, (): number[] => []);
  for (let at = 0; at < ends.length; at++) neighbours[ends[at]!]!.push(ends[at ^ 1]!);
  const pivots = Math.min(PIVOTS, nodes);
  const squares = Array.from({ length: pivots }, (_, index) =>
    distancesFrom(ends[Math.floor((index * ends.length) / pivots)] ?? index, neighbours).map(
      (steps) => steps ** 2,
    ),
  );
  const centred = new Matrix(squares).center("row").center("column");
  const { eigenvectorMatrix } = new EigenvalueDecomposition(centred.mmul(centred.transpose()), {
    assumeSymmetric: true,
  });
  const axes = eigenvectorMatrix
    .subMatrixColumn([pivots - 1, pivots - 2])
    .transpose()
    .mmul(centred);
  const scale = (SPACING * Math.sqrt(nodes)) / (axes.norm("frobenius") / Math.sqrt(nodes) || 1);
  const positions = new Float32Array(2 * nodes);
  for (let node = 0; node < nodes; node++) {
    // Nodes with the same distances would lie on one spot, where no force can part them.
    const offset = SPACING * (1 + 3 * ((node * Math.SQRT2) % 1));
    positions[2 * node] = scale * axes.get(0, node) + offset * Math.cos(node * GOLDEN_ANGLE);
    positions[2 * node + 1] = scale * axes.get(1, node) + offset * Math.sin(node * GOLDEN_ANGLE);
  }
  return positions;
}

function relax({ nodes, ends }: LayoutOrder, start: Float32Array): Float32Array {
  const graph = new UndirectedGraph();
  for (let node = 0; node < nodes; node++)
    graph.addNode(node, { x: start[2 * node], y: start[2 * node + 1] });
  for (let at = 0; at < ends.length; at += 2) graph.mergeEdge(ends[at], ends[at + 1]);
  const iterations = Math.min(ITERATIONS.most, Math.max(ITERATIONS.fewest, Math.round(EFFORT / nodes)));
  const placed = forceAtlas2(graph, {
    iterations,
    settings: { ...forceAtlas2.inferSettings(graph), barnesHutTheta: 1.2 },
  });
  return start.map((_, at) => placed[at >> 1]![at % 2 === 0 ? "x" : "y"]);
}

/** Centred, with the furthest node at a distance of 1 along an axis. */
function fitted(positions: Float32Array): Float32Array {
  const extents = [0, 1].map((axis) => {
    const values = positions.filter((_, at) => at % 2 === axis).sort();
    return { centre: (values[0]! + values.at(-1)!) / 2, reach: (values.at(-1)! - values[0]!) / 2 };
  });
  const reach = Math.max(...extents.map((extent) => extent.reach)) || 1;
  return positions.map((value, at) => (value - extents[at % 2]!.centre) / reach);
}

/** Each node's x and y in turn: first a quick outline, and then, unless the network is huge, a tidier drawing. */
export function* layOut(order: LayoutOrder): Iterable<{ positions: Float32Array; isFinal: boolean }> {
  const start = outline(order);
  const isFinal = order.nodes > MOST_NODES_RELAXED || order.ends.length / 2 > MOST_EDGES_RELAXED;
  yield { positions: fitted(start), isFinal };
  if (!isFinal) yield { positions: fitted(relax(order, start)), isFinal: true };
}
