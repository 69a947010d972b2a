import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { damageWarnings, opened } from "../analysis/export/export.ts";
import { InputError } from "../errors.ts";
import { isShipped } from "../inputs/catalogue.ts";
import { assetPath, VERSION } from "../installation.ts";
import { fill } from "../minds/prompts/templates.ts";
import type { ReportFacilities } from "../report/record.ts";
import { reportOf } from "../report/report.ts";
import { isWithheld } from "../store/run-file.ts";
import { inScratch, replaceFile } from "../store/scratch.ts";
import type { Workspace } from "../store/workspace.ts";
import { namelessAnswers } from "../study/run/backing.ts";
import { resolveArm } from "../study/design/arms.ts";
import { cityOf, networkOf } from "../study/design/declarations.ts";
import { withoutPaths } from "../study/design/portable.ts";
import type { Study } from "../study/design/schema.ts";
import { pack } from "./archive.ts";
import { fieldworkOf, NO_FIELDWORK } from "./fieldwork.ts";
import { ENTRIES, inputEntry, runEntry, WITHHELD } from "./format.ts";
import { copyRun } from "./run-copy.ts";

/** The imported inputs that any arm names. A network counts as microdata, since its nodes are people. */
function inputsNamed(workspace: Workspace, study: Study, withoutMicrodata: boolean) {
  const arms = study.arms.map(({ id }) => resolveArm(study, id));
  const named = {
    population: ({ population }: Study) => population.source,
    city: cityOf,
    network: networkOf,
  };
  const kinds = withoutMicrodata ? (["city"] as const) : (["population", "city", "network"] as const);
  return kinds.flatMap((kind) =>
    [...new Set(arms.flatMap((arm) => named[kind](arm) ?? []))]
      .filter((id) => !isShipped(kind, id))
      .map((id) => ({ kind, id, description: workspace.inputs.list(kind).find((each) => each.id === id) })),
  );
}

/** Writes a study, with all that is needed to show and replay it, as one file. */
export async function writeBundle(
  means: ReportFacilities,
  id: string,
  file: string,
  leaveOutMicrodata: boolean,
) {
  const { workspace } = means;
  const report = await reportOf(means, id, leaveOutMicrodata);
  const { document, createdAt, spent } = workspace.study(id);
  const runs = workspace.runs(id);
  const finishedRuns = runs.filter(({ result }) => result !== null).length;
  if (finishedRuns === 0) throw new InputError("nothing-to-export", `No run of ${id} has finished yet.`);
  const begun = runs.filter(({ progress, result }) => progress !== null || result !== null);
  const withoutMicrodata = leaveOutMicrodata || isWithheld(workspace.runPath(begun[0]!.id));

  const study = withoutPaths(document);
  const named = inputsNamed(workspace, document, withoutMicrodata);
  const inputs = named.flatMap(({ kind, description }) => (description ? [{ kind, description }] : []));
  const warnings = named
    .filter(({ description }) => description === undefined)
    .map(
      (input) =>
        `The ${input.kind} ${input.id} was removed from the workspace, and is not in the bundle. The runs replay without it, but no comparison with people can be made.`,
    );
  warnings.push(...damageWarnings(workspace, id));
  const shared = withoutMicrodata ? namelessAnswers() : <Recorded>(recorded: Recorded) => recorded;
  const record = {
    id,
    createdAt,
    spent,
    withoutMicrodata,
    runs: runs.map(({ arm, replicate, seed, progress, result }) => ({
      arm,
      replicate,
      seed,
      progress: shared(progress),
      result: shared(result),
    })),
    inputs,
  };
  // These are read before anything more is awaited, so that they agree with the record while the study runs.
  const fieldwork = withoutMicrodata ? NO_FIELDWORK : fieldworkOf(workspace, id);
  const readme = fill(await readFile(assetPath("report", "bundle-readme.txt"), "utf8"), {
    title: study.title.replaceAll(/\p{Cc}/gu, " "),
    id,
    version: VERSION,
    finishedRuns,
    plannedRuns: runs.length,
    withheld: withoutMicrodata && WITHHELD,
    warnings,
  });

  await inScratch(workspace, async (folder) => {
    const names: string[] = [];
    const place = async (name: string) => {
      names.push(name);
      await mkdir(dirname(join(folder, name)), { recursive: true });
      return join(folder, name);
    };
    await writeFile(await place(ENTRIES.readme), readme);
    await writeFile(await place(ENTRIES.report), report);
    await writeFile(await place(ENTRIES.study), JSON.stringify(study, null, 2));
    await writeFile(await place(ENTRIES.record), JSON.stringify(record, null, 2));
    await writeFile(await place(ENTRIES.fieldwork), JSON.stringify(fieldwork));
    for (const { description } of inputs) {
      await writeFile(
        await place(inputEntry(description.id, "content")),
        workspace.inputs.content(description.id),
      );
      const scenery = workspace.inputs.scenery(description.id);
      if (scenery) await writeFile(await place(inputEntry(description.id, "scenery")), scenery);
    }
    for (const run of opened(workspace, begun)) {
      copyRun(workspace.runPath(run.id), await place(runEntry(run)), run.header, withoutMicrodata);
    }
    await replaceFile(file, (path) => pack(folder, names, path));
  });
  const { size: bytes } = await stat(file);
  return {
    file,
    bytes,
    runs: finishedRuns,
    unfinishedRuns: runs.length - finishedRuns,
    withoutMicrodata,
    warnings,
  };
}
