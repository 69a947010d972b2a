import { setTimeout as delay } from "node:timers/promises";
import pLimit from "p-limit";
import { sum } from "simple-statistics";
import type { LoadedModel } from "../../engine/minds/language-model.ts";
import { joinWorker, startRedis } from "../support/cluster.ts";
import { openLab, smokeOf } from "../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../support/scripted-model.ts";

const LATENCY_MILLISECONDS = 200;
const SEQUENCES = 4;
const AGENTS_PER_WORKER = 48;
const WORKERS = [1, 4, 16];

/** Answers so many requests at a time, each after the same delay, and notes when. */
function steadyModel(times: number[]) {
  const model = scriptedModel();
  const limit = pLimit(SEQUENCES);
  const slowly = <Reply>(reply: () => Promise<Reply>) =>
    limit(async () => {
      times.push(performance.now());
      await delay(LATENCY_MILLISECONDS);
      return reply();
    });
  const steady: LoadedModel = {
    ...model,
    identity: { ...model.identity, sequences: SEQUENCES },
    weigh: (request) => slowly(() => model.weigh(request)),
    write: (request) => slowly(() => model.write(request)),
  };
  return { steady, requests: model.requests };
}

async function measure(workers: number) {
  await using redis = await startRedis();
  await using lab = openLab(scriptedModel());
  await using joined = new AsyncDisposableStack();
  const times: number[] = [];
  const models = Array.from({ length: workers }, () => steadyModel(times));
  for (const { steady } of models) joined.use(await joinWorker(redis.url, steady));
  const document = smokeOf("polarization", {
    ...SCRIPTED_MIND,
    "mind.useCache": false,
    "population.agents": AGENTS_PER_WORKER * workers,
    replicates: 1,
    arms: [{ id: "main" }],
    references: [],
  });
  await lab.api("awaitStudy", { study: await lab.api("startStudy", { document, queue: redis.url }) });

  const seconds = (times.at(-1)! + LATENCY_MILLISECONDS - times[0]!) / 1000;
  const agentsIn = (some: typeof models) =>
    new Set(some.flatMap(({ requests }) => requests.map(({ owner }) => owner!.agent))).size;
  const meetings = sum(models.map((model) => agentsIn([model])));
  return { perSecond: times.length / seconds, workersPerAgent: meetings / agentsIn(models) };
}

/** One run, spread over workers whose models have a fixed latency. It has no target. */
export async function benchCluster(): Promise<boolean[]> {
  let alone: number | undefined;
  for (const workers of WORKERS) {
    const { perSecond, workersPerAgent } = await measure(workers);
    alone ??= perSecond;
    console.log(
      `${workers} workers: ${perSecond.toFixed(1)} answers a second, ${((100 * perSecond) / workers / alone).toFixed(0)}% ` +
        `efficient. An agent met ${workersPerAgent.toFixed(2)} workers.`,
    );
  }
  return [];
}
