import { openDatabase } from "../store/database.ts";
import { RUN_FORMAT } from "../store/formats.ts";
import type { RunHeader } from "../store/run-file.ts";
import { withoutPaths } from "../study/design/portable.ts";

/** The tables with nothing about a single agent. Words that a model wrote can repeat a persona, and states can be a trait. */
const AGGREGATE_TABLES = ["metrics", "by_hand"];

/** It names what is kept, so that whatever a later header gains stays out. */
function withheld(header: RunHeader): RunHeader {
  const { arm, replicate, seed, study, engineVersion, city, inputHashes, model, embedder, parent } = header;
  const { id, title, credit, persona, weight, source, columns } = header.population;
  return {
    arm,
    replicate,
    seed,
    study,
    engineVersion,
    city,
    inputHashes,
    model,
    embedder,
    surrogate: header.surrogate,
    parent,
    population: {
      id,
      title,
      credit,
      persona,
      weight,
      source,
      idColumn: "",
      columns: columns.map((column) => ({
        id: column.id,
        title: column.title,
        role: column.role,
        use: column.use,
      })),
    },
    isWithheld: true,
  };
}

/** Fills a new file with rows, so that what is left out was never in any of its pages. */
export function copyRun(from: string, to: string, header: RunHeader, withoutMicrodata: boolean): void {
  const copy = openDatabase(to, RUN_FORMAT);
  try {
    copy.pragma("journal_mode = MEMORY");
    copy.prepare("ATTACH ? AS source").run(from);
    const everyTable = copy
      .prepare<[], string>("SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name != 'header'")
      .pluck()
      .all();
    const shared = { ...(withoutMicrodata ? withheld(header) : header), study: withoutPaths(header.study) };
    copy.transaction(() => {
      copy.prepare("INSERT INTO main.header VALUES (?)").run(JSON.stringify(shared));
      for (const table of withoutMicrodata ? AGGREGATE_TABLES : everyTable)
        copy.exec(`INSERT INTO main.${table} SELECT * FROM source.${table}`);
    })();
  } finally {
    copy.close();
  }
}
