import { metricOf, partId } from "../../kernel/metric.ts";
import { traitName, type ExportedStudy, type Row, type Table } from "./tables.ts";

function entry(file: string, column: string, value: string | null, meaning: string, unit?: string): Row {
  return { file, column, value, meaning, unit };
}

function* codedValues(exported: ExportedStudy): Iterable<Row> {
  const { study, systems, variables, columns } = exported;
  for (const { id, title } of study.arms) yield entry("runs", "arm", id, title || id);
  for (const { id, title, metric, summary } of study.outcomes) {
    const { unit } = metricOf(
      systems.flatMap(({ metrics }) => metrics),
      metric,
    )!;
    yield entry("outcomes", "outcome", id, `${title || id}: ${metric}, summarized as ${summary}`, unit);
  }
  for (const { id, labels = {} } of columns) {
    for (const [code, label] of Object.entries(labels))
      yield entry("agents", traitName(exported, id), code, label);
  }
  for (const { id, description, unit } of variables) yield entry("states", "variable", id, description, unit);
  for (const system of systems) {
    for (const { id, by, description, unit } of system.metrics)
      yield entry("metrics", "metric", by ? partId(id, `<${by.title}>`) : id, description, unit);
    for (const { id, title } of system.questions) yield entry("decisions", "question", id, title);
    for (const { id, description, data } of system.events) {
      const fields = Object.entries(data.shape).map(([name, field]) => ` ${name}: ${field.description}.`);
      yield entry("events", "type", id, description + fields.join(""));
    }
  }
}

/** Explains every column of every table, and every coded value. */
export function codebookOf(exported: ExportedStudy, tables: Table[], format: string): Table {
  const ofColumns = tables.flatMap(({ name, columns }) =>
    Object.entries(columns).map(([column, meaning]) => entry(name, column, null, meaning)),
  );
  const entries = [...ofColumns, ...codedValues(exported)].filter(({ file }) =>
    tables.some(({ name }) => name === file),
  );
  return {
    name: "codebook",
    columns: { file: "", column: "", value: "", meaning: "", unit: "" },
    rows: entries.map((row) => ({ ...row, file: `${row.file}.${format}` })),
  };
}
