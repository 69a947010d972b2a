import { createWriteStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { stringify } from "csv-stringify";
import { InputError } from "../../errors.ts";
import { roundOf } from "../../fieldwork/orders.ts";
import { fieldworkTables } from "../../fieldwork/tables.ts";
import { variablesOf } from "../../kernel/system.ts";
import { RunFile, type RunHeader } from "../../store/run-file.ts";
import { replaceFiles } from "../../store/scratch.ts";
import type { StoredRun, Workspace } from "../../store/workspace.ts";
import { activeSystems } from "../../study/design/declarations.ts";
import { isCompact } from "../../study/design/size.ts";
import { BOOKS_TABLE, keepsPayments, PAYMENTS_TABLE } from "../economy/tables.ts";
import { PLAYS_TABLE } from "../games/plays.ts";
import { TRANSCRIPTS_TABLE } from "../meeting/transcript.ts";
import { codebookOf } from "./codebook.ts";
import { forACrowd } from "../crowd/tables.ts";
import { CSV_OPTIONS, type Cell } from "./csv.ts";
import { DECISIONS_TABLE } from "./decision-tables.ts";
import { COGNITION_TABLES } from "../cognition/tables.ts";
import { effectsOf, untouched, type ModelNamer } from "../effects.ts";
import { factorEffectsOf } from "../factors.ts";
import { TRIPS_TABLE, tripsGeoJson } from "../map/trips.ts";
import { MIXTURE_TABLE } from "../mixture.ts";
import type { OpenRun } from "../open-run.ts";
import { writeParquet } from "./parquet.ts";
import { NETWORK_FILES } from "../social/network-files.ts";
import { networkAt } from "../social/network.ts";
import { SOCIAL_TABLES, TIES_TABLE } from "../social/tables.ts";
import {
  BY_HAND_TABLE,
  factorsTable,
  tablesOf,
  varianceTable,
  type ExportedRun,
  type Row,
  type Table,
} from "./tables.ts";
import { varianceOf } from "../variance.ts";

export const TABLE_FORMATS = ["csv", "parquet"] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

/** All that is left of a study that came without its microdata. */
const AGGREGATE_TABLES = [
  "runs",
  "metrics",
  "outcomes",
  "effects",
  "variance",
  "factors",
  "by-hand",
  "mixture",
];
const TRIP_LINES = "trips.geojson";
/** More would not pass to the window in one piece. */
const LARGEST_SINGLE_FILE_BYTES = 50_000_000;
const TABLES_OF_SYSTEM: Record<string, Table[]> = {
  cognition: COGNITION_TABLES,
  social: SOCIAL_TABLES,
  economy: [BOOKS_TABLE],
  games: [PLAYS_TABLE],
  meeting: [TRANSCRIPTS_TABLE],
};
const TABLE_OF_ROUND = {
  survey: "answers",
  interview: "interviews",
  comparison: "interviews",
  coding: "codes",
};

export function nothingToExport(workspace: Workspace, study: string): InputError {
  const [first] = workspace.examine(study);
  const cause = first
    ? `${study} has no finished run that can be read. ${first.problem}`
    : `No run of ${study} has finished yet.`;
  return new InputError("nothing-to-export", cause);
}

/** A warning for each run that is left out because of its file. */
export function damageWarnings(workspace: Workspace, study: string): string[] {
  return workspace.examine(study).map(({ problem }) => `${problem} It is left out.`);
}

/** Each run's file is open until the next is asked for. */
export function* opened(workspace: Workspace, runs: StoredRun[]): Iterable<ExportedRun> {
  for (const run of runs) {
    using file = new RunFile(workspace.runPath(run.id), { mustExist: true });
    yield { ...run, file, header: file.header()! };
  }
}

function columnsIn(headers: RunHeader[]) {
  const all = headers.flatMap(({ population }) => population.columns);
  return [...new Map(all.map((column) => [column.id, column])).values()];
}

function* rowsOf({ rows }: Table, runs: Iterable<ExportedRun>): Iterable<Row> {
  if (Array.isArray(rows)) return yield* rows;
  for (const run of runs) {
    const { id, arm, replicate, seed } = run;
    for (const row of rows(run)) yield { ...row, run: id, arm, replicate, seed };
  }
}

/** Rows as lists, because the CSV library reads a dot in an object's key as a path. */
function recordsOf(table: Table, runs: Iterable<ExportedRun>): Iterable<Cell[]> {
  const columns = Object.keys(table.columns);
  return Iterator.from(rowsOf(table, runs)).map((row) =>
    columns.map((column) => (Object.hasOwn(row, column) ? row[column] : null)),
  );
}

function csvOf(table: Table, runs: Iterable<ExportedRun>) {
  return [
    recordsOf(table, runs),
    stringify({ ...CSV_OPTIONS, columns: Object.keys(table.columns) }),
  ] as const;
}

async function writeTable(
  table: Table,
  runs: () => Iterable<ExportedRun>,
  folder: string,
  format: TableFormat,
): Promise<string> {
  const name = `${table.name}.${format}`;
  const path = join(folder, name);
  if (format === "csv") await pipeline(...csvOf(table, runs()), createWriteStream(path));
  else await writeParquet(path, Object.keys(table.columns), () => recordsOf(table, runs()));
  return name;
}

async function writeLines(runs: Iterable<ExportedRun>, folder: string): Promise<string> {
  await pipeline(tripsGeoJson(runs), createWriteStream(join(folder, TRIP_LINES)));
  return TRIP_LINES;
}

/** Writes the finished runs as tidy tables, with a codebook and the study file. */
export async function exportStudy(
  workspace: Workspace,
  studyId: string,
  folder: string,
  nameOf: ModelNamer,
  format: TableFormat = "csv",
) {
  const study = workspace.study(studyId).document;
  const damaged = await workspace.examineThoroughly(studyId);
  const allRuns = workspace.runs(studyId);
  const runs = allRuns.filter(({ result }) => result !== null);
  if (runs.length === 0) throw nothingToExport(workspace, studyId);

  // An arm may change the systems or the population, so the tables hold what any arm has.
  const headers = Array.from(opened(workspace, runs), ({ header }) => header);
  const systems = new Set(
    headers.flatMap((header) => activeSystems(header.study).map(({ system }) => system)),
  );
  const variables = new Map(
    headers.flatMap((header) =>
      variablesOf(activeSystems(header.study)).map(({ variable }) => [variable.id, variable]),
    ),
  );
  const exported = {
    study,
    systems: [...systems],
    variables: [...variables.values()],
    columns: columnsIn(headers),
    hasWeights: Iterator.from(opened(workspace, runs)).some(({ file }) => file.hasWeights()),
    effects: effectsOf(study, untouched(runs), nameOf),
  };
  const isWithheld = headers.some((header) => header.isWithheld);
  const hasTrips = !isWithheld && headers.some(({ city }) => city !== null);
  const variance = varianceOf(study, untouched(runs));
  const ofFactors = factorEffectsOf(study, untouched(runs));
  const tables = [
    ...tablesOf(exported),
    DECISIONS_TABLE,
    TIES_TABLE,
    ...(headers.some(({ surrogate }) => surrogate) ? [MIXTURE_TABLE] : []),
    ...(variance.length > 0 ? [varianceTable(variance)] : []),
    ...(ofFactors.length > 0 ? [factorsTable(ofFactors)] : []),
    ...fieldworkTables(workspace, studyId, exported.columns),
    ...(runs.some(({ result }) => result!.byHand > 0) ? [BY_HAND_TABLE] : []),
    ...(hasTrips ? [TRIPS_TABLE] : []),
    ...[...systems].flatMap(({ id }) => TABLES_OF_SYSTEM[id] ?? []),
    ...(headers.some(keepsPayments) ? [PAYMENTS_TABLE] : []),
  ]
    .filter(({ name }) => !isWithheld || AGGREGATE_TABLES.includes(name))
    .flatMap((table) => (headers.every((header) => isCompact(header.study)) ? forACrowd(table) : table));

  const files = await replaceFiles(folder, async (partial) => {
    const names: string[] = [];
    for (const table of [...tables, codebookOf(exported, tables, format)])
      names.push(await writeTable(table, () => opened(workspace, runs), partial, format));
    if (hasTrips) names.push(await writeLines(opened(workspace, runs), partial));
    await writeFile(join(partial, "study.json"), `${JSON.stringify(study, null, 2)}\n`);
    return [...names, "study.json"];
  });
  return {
    folder,
    files,
    runs: runs.length,
    unfinishedRuns: allRuns.length - runs.length - damaged.length,
    warnings: damageWarnings(workspace, studyId),
  };
}

const ONE_RUN = { runs: 1, unfinishedRuns: 0, warnings: [] as string[] };

/** Writes one run's trips so far, as CSV and as GeoJSON. */
export async function exportTrips(workspace: Workspace, runId: string, folder: string, format: TableFormat) {
  workspace.begunRunPath(runId);
  const run = () => opened(workspace, [workspace.run(runId)]);
  const files = await replaceFiles(folder, async (partial) => [
    await writeTable(TRIPS_TABLE, run, partial, format),
    await writeLines(run(), partial),
  ]);
  return { folder, files, ...ONE_RUN };
}

/** Writes one run's network as far as the run has got, as GraphML and as Gephi's tables. */
export async function exportNetwork(run: OpenRun, folder: string) {
  run.requireIndividuals();
  const network = networkAt(run);
  const files = await replaceFiles(folder, async (partial) => {
    for (const [name, write] of Object.entries(NETWORK_FILES))
      await writeFile(join(partial, name), write(run.stage.cast.people, network));
    return Object.keys(NETWORK_FILES);
  });
  return { folder, files, ...ONE_RUN };
}

/** One wave or round as the export has it, from every run that has begun. */
export async function sourceCsv(workspace: Workspace, studyId: string, source: string) {
  const round = roundOf(source);
  const name = TABLE_OF_ROUND[round === undefined ? "survey" : workspace.rounds.get(round).order.kind];
  const begun = workspace
    .runs(studyId)
    .filter(({ progress, result }) => progress !== null || result !== null);
  const columns = columnsIn(Array.from(opened(workspace, begun), ({ header }) => header));
  const table = fieldworkTables(workspace, studyId, columns, source).find((each) => each.name === name);
  if (table === undefined) throw new InputError("nothing-to-export", `${source} has no answers yet.`);

  const chunks: Buffer[] = [];
  let bytes = 0;
  await pipeline(...csvOf(table, opened(workspace, begun)), async (output: AsyncIterable<Buffer>) => {
    for await (const chunk of output) {
      chunks.push(chunk);
      if ((bytes += chunk.length) <= LARGEST_SINGLE_FILE_BYTES) continue;
      throw new InputError(
        "too-many-answers",
        `These are over ${LARGEST_SINGLE_FILE_BYTES / 1e6} MB. The study's Export menu writes them all to ${name}.csv.`,
      );
    }
  });
  return { name: `${name}.csv`, text: Buffer.concat(chunks).toString() };
}
