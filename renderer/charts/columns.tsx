import { count, difference, interval, measure, momentIn } from "../app/format.ts";
import { ArmName } from "../study/arm-name.tsx";
import type { Results } from "../study/results.ts";
import type { Column } from "../widgets/row-table.tsx";

type Having<Key extends string, Value> = Partial<Record<Key, Value | null>>;

export const words = <Key extends string>(
  key: Key,
  heading: string,
): Column<Having<Key, string | number>> => ({ heading, cell: (row) => row[key] ?? "–" });

export const whole = <Key extends string>(key: Key, heading: string): Column<Having<Key, number>> => ({
  heading,
  isNumber: true,
  cell: (row) => (typeof row[key] === "number" ? count(row[key]) : "–"),
});

export const amount = <Key extends string>(
  key: Key,
  heading: string,
  unit: string,
): Column<Having<Key, number>> => ({
  heading: `${heading} (${unit === "share" ? "%" : unit})`,
  isNumber: true,
  cell: (row) => measure(row[key] ?? null, unit),
});

/** A difference, with its sign. */
export const change = <Key extends string>(
  key: Key,
  heading: string,
  unit: string,
): Column<Having<Key, number>> => ({
  heading: `${heading} (${unit === "share" ? "pp" : unit})`,
  isNumber: true,
  cell: (row) => difference(row[key] ?? null, unit),
});

/** In the unit of the column before it. */
export const limits = (unit: string, format = measure): Column<Having<"low" | "high", number>> => ({
  heading: "95% interval",
  isNumber: true,
  cell: ({ low = null, high = null }) => interval({ low, high }, unit, format),
});

export const armColumn = (results: Pick<Results, "arms">): Column<{ arm: string }> => ({
  heading: "Arm",
  cell: ({ arm }) => <ArmName results={results} arm={arm} />,
});

/** The moments of a run that ends at `end`. */
export const timeColumn = (end: number): Column<{ time: number }> => ({
  heading: "Simulated time",
  cell: ({ time }) => momentIn(end, time),
});

/** Published figures, where any row has one. */
export const publishedColumns = (rows: Having<"published", number>[], unit: string) =>
  rows.some(({ published }) => typeof published === "number") ? [amount("published", "Published", unit)] : [];
