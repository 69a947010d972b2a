const MOST_ROUNDS = 1000;
const TOLERANCE = 1e-9;

/** Shares for the groups of one column. A row in group -1 has no answer, and its weight is not moved for this margin. */
export interface Margin {
  groups: Int32Array;
  /** They add up to 1, over those with an answer. */
  shares: number[];
}

/** Rows that are alike on every margin move together, so the fitting works on these cells. */
function cellsOf(weights: Float64Array, margins: Margin[]) {
  const cellOf = new Int32Array(weights.length);
  for (const { groups, shares } of margins) {
    const numbers = new Map<number, number>();
    for (const [row, cell] of cellOf.entries()) {
      const key = cell * (shares.length + 1) + groups[row]! + 1;
      if (!numbers.has(key)) numbers.set(key, numbers.size);
      cellOf[row] = numbers.get(key)!;
    }
  }
  const cells: { row: number; before: number; weight: number }[] = [];
  for (const [row, cell] of cellOf.entries())
    (cells[cell] ??= { row, before: 0, weight: 0 }).before += weights[row]!;
  for (const cell of cells) cell.weight = cell.before;
  return { cellOf, cells };
}

/** Iterative proportional fitting. Nothing, if the margins cannot all be met. Every group must have a row. */
export function raked(weights: Float64Array, margins: Margin[]): Float64Array | undefined {
  const { cellOf, cells } = cellsOf(weights, margins);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    let gap = 0;
    for (const { groups, shares } of margins) {
      const totals = shares.map(() => 0);
      for (const { row, weight } of cells) if (groups[row]! >= 0) totals[groups[row]!]! += weight;
      const whole = totals.reduce((sum, total) => sum + total);
      gap = Math.max(gap, ...shares.map((share, group) => Math.abs(share - totals[group]! / whole)));
      const factors = shares.map((share, group) => (share * whole) / totals[group]!);
      for (const cell of cells) if (groups[cell.row]! >= 0) cell.weight *= factors[groups[cell.row]!]!;
    }
    if (gap < TOLERANCE && cells.every(({ weight }) => weight > 0))
      return weights.map(
        (weight, row) => (weight * cells[cellOf[row]!]!.weight) / cells[cellOf[row]!]!.before,
      );
  }
  return undefined;
}

/** Kish's number of equally weighted people who would give the same precision. */
export function effectiveSize(weights: ArrayLike<number> & Iterable<number>): number {
  let [sum, squares] = [0, 0];
  for (const weight of weights) [sum, squares] = [sum + weight, squares + weight ** 2];
  return sum ** 2 / squares;
}
