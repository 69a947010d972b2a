import { statfsSync } from "node:fs";
import { sum } from "simple-statistics";
import { InputError } from "../errors.ts";
import { modelsFolder } from "../installation.ts";
import { isHubReference } from "../minds/models/downloads.ts";
import { bytesAt } from "../store/disk-use.ts";
import { modelsOf } from "../study/design/arms.ts";
import { neededIn } from "../study/queue/needed-by-unfinished.ts";
import { statusOf } from "../study/queue/status.ts";
import type { Engine } from "./engine.ts";
import { handler } from "./handler.ts";

/** A database in use always has a few free pages. */
const EVERYDAY_SLACK_BYTES = 100_000;

const totalOf = (items: { bytes: number }[]) => sum(items.map(({ bytes }) => bytes));

/** In any process. */
const runningIn = ({ workspace }: Engine) =>
  workspace.studies().filter(({ id }) => workspace.isStudyLocked(id));

function storageOf({ workspace, queue, library }: Engine) {
  const { folder, diskUse } = workspace;
  const needed = neededIn(workspace);
  const neededBy = (id: string) => needed.get(id)?.document.title ?? null;
  const studies = workspace.studies().map((study) => ({
    id: study.id,
    title: study.document.title,
    createdAt: study.createdAt,
    status: statusOf(workspace, study, queue.sittingOf(study.id)),
    bytes: diskUse.ofStudy(study.id),
  }));
  const inputs = diskUse.ofInputs().map((input) => ({ ...input, neededBy: neededBy(input.id) }));
  const models = library
    .list()
    .filter(({ reference, status }) => isHubReference(reference) && !["absent", "missing"].includes(status))
    .map(({ reference, name, status }) => ({
      reference,
      name,
      isComplete: status === "ready",
      bytes: bytesAt(library.downloads.folderOf(reference)),
      neededBy: neededBy(reference),
    }));
  const [cache, leftovers] = [diskUse.ofCache(), diskUse.leftovers()];
  const unusedBytes = diskUse.unusedBytes > EVERYDAY_SLACK_BYTES ? diskUse.unusedBytes : 0;
  const parts = {
    studies: totalOf(studies),
    inputs: totalOf(inputs),
    cache: cache.bytes,
    leftovers: totalOf(leftovers) + unusedBytes,
  };
  const bytes = bytesAt(folder);
  const { bavail, bsize } = statfsSync(folder);
  return {
    folder,
    bytes,
    freeBytes: bavail * bsize,
    /** `other` is designs, interviews, rounds, logs, the reserve and files in use. */
    parts: { ...parts, other: Math.max(0, bytes - sum(Object.values(parts))) },
    studies: studies.toSorted((a, b) => b.bytes - a.bytes),
    inputs,
    cachedAnswers: cache.answers,
    leftovers,
    unusedBytes,
    /** All workspaces share this folder, so it may hold more than this one's models. */
    downloads: { folder: modelsFolder(), bytes: bytesAt(modelsFolder()), models },
  };
}

/** Gives the bytes by which the work made the workspace smaller. */
async function freedBy({ workspace }: Engine, work: () => Promise<void>) {
  const before = bytesAt(workspace.folder);
  await work();
  return { freedBytes: Math.max(0, before - bytesAt(workspace.folder)) };
}

export const storageHandlers = {
  storage: handler({}, ({ engine }) => storageOf(engine)),

  /** Every run has the answers that it used in its own ledger. */
  clearAnswerCache: handler({}, ({ engine }) => {
    const running = runningIn(engine);
    const asking = running.find(({ document }) => modelsOf(document).length > 0);
    if (asking !== undefined)
      throw new InputError("cache-in-use", `“${asking.document.title}” is using the cache. Pause it first.`);
    return freedBy(engine, () => engine.workspace.diskUse.clearCache(running.length === 0));
  }),

  removeLeftovers: handler({}, ({ engine }) =>
    freedBy(engine, () => engine.workspace.diskUse.removeLeftovers(runningIn(engine).length === 0)),
  ),
};
