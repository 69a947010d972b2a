import { createWriteStream } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { stringify } from "csv-stringify";
import { InputError, messageOf } from "../errors.ts";
import { listPopulations } from "../inputs/population.ts";
import { RunFile } from "../store/run-file.ts";
import type { StoredRun, Workspace } from "../store/workspace.ts";
import { resolveArm } from "../study/arms.ts";
import { activeSystems } from "../study/declarations.ts";
import type { Study } from "../study/schema.ts";
import { codebookOf } from "./codebook.ts";
import { CSV_OPTIONS } from "./csv.ts";
import { effectsOf, type ModelNamer } from "./effects.ts";
import { tablesOf, type ExportedStudy, type Row, type Table } from "./tables.ts";

function* rowsOf(table: Table, workspace: Workspace, runs: StoredRun[]): Iterable<Row> {
  if (Array.isArray(table.rows)) return yield* table.rows;
  for (const run of runs) {
    using file = new RunFile(workspace.runPath(run.id), { mustExist: true });
    const { id, arm, replicate, seed } = run;
    const exported = { ...run, file, header: file.header()!, interviews: workspace.transcripts.ofRun(id) };
    for (const row of table.rows(exported)) yield { ...row, run: id, arm, replicate, seed };
  }
}

/** What any arm has, since an arm may change the systems or the population. */
function gather(study: Study): Pick<ExportedStudy, "systems" | "columns"> {
  const arms = study.arms.map(({ id }) => resolveArm(study, id));
  const populations = listPopulations().filter(({ id }) =>
    arms.some(({ population }) => population.source === id),
  );
  return {
    systems: [...new Set(arms.flatMap((arm) => activeSystems(arm).map(({ system }) => system)))],
    columns: populations.flatMap(({ columns }) => columns),
  };
}

/** Writes the finished runs as tidy CSV files, with a codebook and the study file. */
export async function exportStudy(workspace: Workspace, studyId: string, folder: string, nameOf: ModelNamer) {
  const study = workspace.study(studyId).document;
  const allRuns = workspace.runs(studyId);
  const runs = allRuns.filter(({ result }) => result !== null);
  if (runs.length === 0) throw new InputError("nothing-to-export", `No run of ${studyId} has finished yet.`);
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw new InputError("bad-folder", `The export cannot be written to ${folder}: ${messageOf(error)}`);
  });

  const exported = { study, ...gather(study), effects: effectsOf(study, runs, nameOf) };
  const tables = tablesOf(exported);
  const files: string[] = [];
  for (const table of [...tables, codebookOf(exported, tables)]) {
    const name = `${table.name}.csv`;
    // Rows go in as lists, because the library reads a dot in an object's key as a path.
    const columns = Object.keys(table.columns);
    const records = Iterator.from(rowsOf(table, workspace, runs)).map((row) =>
      columns.map((column) => row[column]),
    );
    await pipeline(records, stringify({ ...CSV_OPTIONS, columns }), createWriteStream(join(folder, name)));
    files.push(name);
  }
  await writeFile(join(folder, "study.json"), `${JSON.stringify(study, null, 2)}\n`);
  return {
    folder,
    files: [...files, "study.json"],
    runs: runs.length,
    unfinishedRuns: allRuns.length - runs.length,
  };
}
