export type Columns<Row> = { [Key in keyof Row]?: Row[Key][] };

/** Thousands of rows cross to the page several times faster as columns, which name each field once. */
export function toColumns<Row extends object>(rows: Row[]): Columns<Row> {
  const keys = Object.keys(rows[0] ?? {}) as (keyof Row)[];
  return Object.fromEntries(keys.map((key) => [key, rows.map((row) => row[key])])) as Columns<Row>;
}

export function toRows<Row>(columns: Columns<Row>): Row[] {
  const entries = Object.entries(columns) as [string, unknown[]][];
  return Array.from(
    entries[0]?.[1] ?? [],
    (_, index) => Object.fromEntries(entries.map(([key, values]) => [key, values[index]])) as Row,
  );
}
