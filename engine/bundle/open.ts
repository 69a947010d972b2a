import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { isDiskFull } from "../errors.ts";
import { causeOf, requireSize, type InputFile } from "../inputs/files.ts";
import { isWithheld } from "../store/run-file.ts";
import { inScratch } from "../store/scratch.ts";
import { runId, Workspace } from "../store/workspace.ts";
import { LARGEST_BUNDLE_BYTES } from "./archive.ts";
import { adoptFieldwork } from "./fieldwork.ts";
import { badBundle } from "./format.ts";
import { readBundle, type Bundle } from "./read.ts";

/** Whether the workspace's study of the same id has every run, round and interview of the bundle. */
function isAllThere(workspace: Workspace, { id, runs, withoutMicrodata, fieldwork }: Bundle): boolean {
  const own = workspace.runs(id);
  const digests = new Map(own.map((run) => [run.id, run.result?.digest]));
  const finished = runs.filter(({ result }) => result !== null);
  const rounds = workspace.rounds.ofStudy(id, "survey", "interview", "comparison", "coding");
  const asked = [...rounds, ...own.flatMap((run) => workspace.transcripts.ofRun(run.id))];
  const times = new Set(asked.map(({ createdAt }) => createdAt));
  return (
    finished.every((run) => digests.get(runId(id, run)) === run.result!.digest) &&
    (withoutMicrodata || !isWithheld(workspace.runPath(runId(id, finished[0]!)))) &&
    [...fieldwork.rounds, ...fieldwork.interviews].every(({ createdAt }) => times.has(createdAt))
  );
}

/** A damaged file gives way to the bundle's, where that is the same finished run. */
async function restoreDamaged(workspace: Workspace, { id, runs, withoutMicrodata }: Bundle): Promise<number> {
  if (withoutMicrodata) return 0;
  const damaged = new Set((await workspace.examineThoroughly(id)).map(({ run }) => run));
  const digests = new Map(workspace.recordedRuns(id).map((run) => [run.id, run.result?.digest]));
  const sound = runs.filter((run) => {
    const own = runId(id, run);
    return (
      damaged.has(own) && !workspace.damage.isNewer(own) && run.result?.digest === (digests.get(own) ?? null)
    );
  });
  for (const run of sound) {
    workspace.runFolder.setAside(runId(id, run));
    renameSync(run.path!, workspace.runPath(runId(id, run)));
  }
  workspace.examine(id);
  return sound.length;
}

function adoptInput(workspace: Workspace, { kind, description, content, scenery }: Bundle["inputs"][number]) {
  const bytes = readFileSync(content);
  const own = workspace.inputs.content(description.id) as Uint8Array | undefined;
  if (own === undefined) {
    const input = { description: description as never, content: bytes };
    workspace.inputs.add(kind, input, scenery === undefined ? undefined : readFileSync(scenery));
  } else if (!bytes.equals(own)) {
    throw new Error(
      `this workspace has other data under the id ${description.id}. Open it in another workspace`,
    );
  }
}

function adopt(workspace: Workspace, bundle: Bundle): void {
  const { id, runs, inputs, fieldwork } = bundle;
  const taken = runs.map((run) => runId(id, run)).find((run) => workspace.hasRun(run));
  if (taken !== undefined) throw new Error(`another study of this workspace has a run named ${taken}`);
  // What is unfinished is not resumed here, where the model may be another.
  const state = runs.every(({ result }) => result !== null) ? "done" : "cancelled";
  workspace.adoptStudy({ ...bundle, state }, runs, () => {
    for (const input of inputs) adoptInput(workspace, input);
    adoptFieldwork(workspace, id, fieldwork);
  });
}

/** Lends a checked bundle. Whatever stops its opening is told as a fault of the file. */
function withBundle<Result>(
  workspace: Workspace,
  file: InputFile,
  work: (bundle: Bundle, folder: string) => Result | Promise<Result>,
): Promise<Result> {
  requireSize(file, LARGEST_BUNDLE_BYTES);
  return inScratch(workspace, async (folder) => {
    try {
      return await work(await readBundle(file.path, folder), folder);
    } catch (error) {
      if (isDiskFull(error)) throw error;
      throw badBundle(
        file.name,
        causeOf(error).replace(/^End of central directory.*/s, "it is not a zip, or is cut short"),
      );
    }
  });
}

/** Adds a bundle's study to the workspace. One that is already there is left as it is, but for damaged runs. */
export function openBundle(workspace: Workspace, file: InputFile) {
  return withBundle(workspace, file, async (bundle) => {
    const { id, document, withoutMicrodata } = bundle;
    const isNew = !workspace.hasStudy(id);
    const restoredRuns = isNew ? 0 : await restoreDamaged(workspace, bundle);
    if (isNew) adopt(workspace, bundle);
    else if (!isAllThere(workspace, bundle))
      throw new Error(
        `this workspace has another version of the study ${id}. Delete that one first, or use another workspace`,
      );
    return { study: id, title: document.title, isNew, withoutMicrodata, restoredRuns };
  });
}

/** Opens a bundle for some work, which gets the bundle's own files even where the workspace has the study already. */
export function withOpenBundle<Result>(
  workspace: Workspace,
  file: InputFile,
  work: (holder: Workspace, study: string) => Promise<Result>,
) {
  return withBundle(workspace, file, async (bundle, folder) => {
    const isNew = !workspace.hasStudy(bundle.id);
    const holder = isNew ? workspace : new Workspace(join(folder, "workspace"));
    try {
      adopt(holder, bundle);
      return { ...(await work(holder, bundle.id)), isNew };
    } finally {
      if (!isNew) holder.close();
    }
  });
}
