import { join } from "node:path";
import { setImmediate as letOthersWork } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { problemOfForeign } from "../store/database.ts";
import { RUN_FORMAT } from "../store/formats.ts";
import { RunFile, type RunHeader } from "../store/run-file.ts";
import { runId, type AdoptedRun } from "../store/workspace.ts";
import { resolveArm, versusOf } from "../study/design/arms.ts";
import { SHARED_BY_ARMS } from "../study/design/declarations.ts";
import { valueAt } from "../study/design/paths.ts";
import { withoutPaths } from "../study/design/portable.ts";
import { differingOutcome } from "../study/run/replay.ts";
import { summarize } from "../study/run/outcomes.ts";
import { STUDY_VERSION, studySchema, type Study } from "../study/design/schema.ts";
import { parseEntry, readJson, unpack } from "./archive.ts";
import { fieldworkSchema } from "./fieldwork.ts";
import { ENTRIES, headerSchema, inputEntry, recordSchema, runEntry } from "./format.ts";
import { requireReadable } from "./input-content.ts";

/** What decides a run. The rest, such as the title, may have changed since. */
function designOf(study: Study) {
  return withoutPaths(Object.entries(study).filter(([key]) => !SHARED_BY_ARMS.includes(key)));
}

function runProblem(run: AdoptedRun, arm: Study, withoutMicrodata: boolean): string | undefined {
  const problem = problemOfForeign(run.path!, RUN_FORMAT);
  if (problem !== undefined) return problem;
  using file = new RunFile(run.path!, { mustExist: true });
  let header: RunHeader;
  try {
    header = file.header()!;
    headerSchema.parse(header);
  } catch {
    return "has no valid header";
  }
  if (header.arm !== run.arm || header.replicate !== run.replicate || header.seed !== run.seed)
    return "is another run than the record says";
  if ((header.isWithheld ?? false) !== withoutMicrodata)
    return "and the record differ on whether it has microdata";
  if (!isDeepStrictEqual(designOf(header.study), designOf(arm)))
    return `was run with other settings than ${ENTRIES.study} has`;
  if (run.result === null) return undefined;
  if (file.ownByHand() !== run.result.byHand) return "and the record differ on interventions by hand";
  const outcome = differingOutcome(summarize(arm.outcomes, file.view.metrics()), run.result.outcomes);
  return outcome && `has metrics that do not give the recorded outcome “${outcome}”`;
}

async function studyIn(folder: string): Promise<Study> {
  const document = await readJson(folder, ENTRIES.study);
  if (Number(valueAt(document, "version")) > STUDY_VERSION)
    throw new Error("its study was made by a newer Populace. Update to open it");
  return withoutPaths(parseEntry(ENTRIES.study, document, studySchema));
}

/** Unpacks a bundle into an empty folder, and checks all that can be checked without running it. */
export async function readBundle(path: string, folder: string) {
  const files = await unpack(path, folder);
  const pathOf = (name: string) => {
    if (!files.has(name)) throw new Error(`${name} is missing`);
    return join(folder, name);
  };
  const document = await studyIn(folder);
  const record = parseEntry(ENTRIES.record, await readJson(folder, ENTRIES.record), recordSchema);
  const arms = new Map(document.arms.map(({ id }) => [id, resolveArm(document, id)]));
  if (arms.size < document.arms.length || !arms.has(versusOf(document)))
    throw new Error("its study repeats an arm, or compares with one that it lacks");
  if (!record.runs.some(({ result }) => result !== null)) throw new Error("it has no finished run");
  const ids = new Set(record.runs.map((run) => runId(record.id, run)));
  if (ids.size < record.runs.length) throw new Error("it lists a run twice");

  const runs: AdoptedRun[] = [];
  for (const listed of record.runs) {
    const arm = arms.get(listed.arm);
    if (arm === undefined) throw new Error("it lists a run of an arm that its study lacks");
    const hasBegun = listed.progress !== null || listed.result !== null;
    const run = { ...listed, path: hasBegun ? pathOf(runEntry(listed)) : null };
    const problem = hasBegun && runProblem(run, arm, record.withoutMicrodata);
    if (problem) throw new Error(`${runEntry(run)} ${problem}`);
    runs.push(run);
    await letOthersWork();
  }
  const inputs = record.inputs.map((input) => ({
    ...input,
    content: pathOf(inputEntry(input.description.id, "content")),
    scenery: input.kind === "city" ? pathOf(inputEntry(input.description.id, "scenery")) : undefined,
  }));
  for (const input of inputs) requireReadable(input, input.content, input.scenery);
  const fieldwork = parseEntry(
    ENTRIES.fieldwork,
    await readJson(folder, ENTRIES.fieldwork),
    fieldworkSchema(ids),
  );
  return { ...record, document, runs, inputs, fieldwork };
}

export type Bundle = Awaited<ReturnType<typeof readBundle>>;
