import type { Output } from "../../api/api.ts";

const DIGEST_SHOWN = 12;

type Ran = Pick<Output<"awaitStudy">, "study" | "effects" | "variance"> & {
  runs: { id: string; status: string; digest: string | null }[];
};

export function table(rows: string[][]): string {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

const signed = (value: number | null) =>
  value === null ? "n/a" : `${value > 0 ? "+" : ""}${value.toFixed(3)}`;

export function describeRuns({ study, runs, effects, variance }: Ran): string {
  const runRows = runs.map(({ id, status, digest }) => [id, status, digest?.slice(0, DIGEST_SHOWN) ?? ""]);
  const effectRows = effects.map(({ outcome, arm, versus, estimate, low, high, pHolm, replicates, mind }) => [
    outcome,
    `${arm} - ${versus}`,
    signed(estimate),
    low === null ? "n/a" : `${signed(low)} to ${signed(high)}`,
    pHolm === null ? "n/a" : pHolm.toFixed(3),
    String(replicates),
    mind,
  ]);
  const parts = [table([["Run", "Status", "Digest"], ...runRows])];
  if (effects.length > 0) {
    const notes = new Set(effects.map(({ note }) => note));
    parts.push(
      table([
        ["Outcome", "Contrast", "Effect", "95% interval", "p (Holm)", "Replicates", "Mind"],
        ...effectRows,
      ]),
    );
    parts.push([...notes].join("\n"));
  }
  const shares = variance.map(({ outcome, source, share }) => [
    outcome,
    source,
    `${(100 * share).toFixed(1)}%`,
  ]);
  if (shares.length > 0) parts.push(table([["Outcome", "Source", "Share of variance"], ...shares]));
  return [...parts, `Study ${study}`].join("\n\n");
}
