import { parentPort } from "node:worker_threads";
import { createBirpc, type BirpcReturn } from "birpc";
import { settle, unwrap } from "../errors.ts";
import type { OpenTable } from "../inputs/people/open-table.ts";
import type { Embedder } from "../minds/embeddings.ts";
import type { LanguageModel } from "../minds/language-model.ts";
import { pack } from "../minds/mixture/frozen.ts";
import { distil } from "../study/teaching/distil.ts";
import type { HostCalls, WorkerCalls } from "../study/queue/run-thread.ts";
import { executeRun, replayRun } from "../study/run/execute-run.ts";
import { ThreadCrew } from "../study/run/thread-crew.ts";
import { biographyOf } from "../systems/crowd/biography.ts";

const model: LanguageModel & Embedder = {
  embed: async (texts) => unwrap(await host.embed(texts)),
  weigh: async (request) => unwrap(await host.weigh(request)),
  write: async (request) => unwrap(await host.write(request)),
};

let table: OpenTable;
let teaching: AbortController | undefined;

const calls: WorkerCalls = {
  execute: (order, stopFlag, dials) =>
    settle(() =>
      executeRun(order, {
        model,
        shouldStop: () => Atomics.load(stopFlag, 0) === 1,
        onProgress: (progress) =>
          void host.progress.asEvent({ ...progress, decisions: { ...progress.decisions } }),
        outside: dials && {
          dials,
          takeLetters: () => host.takeLetters(),
          answer: (request, receipt) => void host.answerLetter.asEvent(request, receipt),
        },
      }),
    ),
  distil: (order) =>
    settle(async () => {
      teaching = new AbortController();
      const report = (answered: number, total: number) => void host.teaching.asEvent({ answered, total });
      return pack(await distil(order, model, report, teaching.signal));
    }),
  stopTeaching: () => teaching?.abort(),
  replay: (path) => settle(() => replayRun(path)),
  biography: (played, node) =>
    settle(async () => {
      await using crew = new ThreadCrew();
      return await biographyOf(played, node, crew);
    }),
  importCity: (order) =>
    settle(async () => {
      // Loaded here, so that runs start without it.
      const { importCity } = await import("../inputs/city/import.ts");
      return importCity(order, (progress) => void host.importProgress.asEvent(progress));
    }),
  openTable: (source) =>
    settle(async () => {
      const { OpenTable } = await import("../inputs/people/open-table.ts");
      table = await OpenTable.open(
        source,
        (share) => void host.importProgress.asEvent({ step: "Reading", share }),
      );
      return table.overview();
    }),
  reviewTable: (mapping, column) => settle(() => table.review(mapping, column)),
  buildPopulation: (mapping, title) => settle(() => table.build(mapping, title)),
};

const host: BirpcReturn<HostCalls, WorkerCalls> = createBirpc<HostCalls, WorkerCalls>(calls, {
  post: (message) => parentPort!.postMessage(message),
  on: (receive) => void parentPort!.on("message", receive),
  timeout: -1,
});
