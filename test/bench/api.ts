import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { createBirpc } from "birpc";
import { max, median, quantile } from "simple-statistics";
import type { EngineCalls, Input, Output, PageCallName } from "../../engine/api/api.ts";
import { unwrap } from "../../engine/errors.ts";
import { Random } from "../../engine/kernel/random.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { newFolder } from "../support/files.ts";
import { BUSY_PLATFORM } from "./busy-platform.ts";
import { judge } from "./target.ts";

const AGENTS = 10_000;
const TARGET_MILLISECONDS = 100;
const SECONDS_A_TAB = 12;
/** In milliseconds. All are the window's own, but for the frames of a playing map and a busy user's clicks. */
const EVERY = { status: 700, views: 3000, map: 1000, log: 2000, frame: 50, click: 2000 };
const PAGE = { offset: 0, limit: 20, search: "" };

type Call = <Name extends PageCallName>(name: Name, input: Input<Name>) => Promise<Output<Name>>;
type Poll = [milliseconds: number, ask: () => Promise<unknown>];

/** What each tab asks, and how often. Tabs with agents have the panel open, in which the user picks another at each click. */
function tabsOf(call: Call, study: string, run: string) {
  const random = new Random(1, "user");
  let [agent, latest, time] = [0, 0, 0];
  let variable: string | undefined;
  const panel = (more: () => Promise<unknown>): Poll[] => [
    [EVERY.views, () => call("agent", { run, agent })],
    [
      EVERY.click,
      async () => {
        agent = random.below(AGENTS);
        latest = (await call("agent", { run, agent })).latestTime;
        time = random.below(latest + 1);
        await more();
      },
    ],
  ];
  const results: Poll = [EVERY.views, () => call("results", { study })];
  const cascades: Poll = [EVERY.views, () => call("cascades", { run })];
  const day = () => call("agentDay", { run, agent, time });
  const ties = () => call("ties", { run, agent, time });
  const followGraph = async () => (variable = (await call("graph", { run })).variables[0]?.id);
  const colour = async () => variable && call("levels", { run, variable, time });
  return {
    Results: [results],
    Runs: [results, [EVERY.log, () => call("interventions", { study })]],
    Agents: [
      [EVERY.views, () => call("agents", { run, sortBy: "agent", descending: false, ...PAGE })],
      ...panel(() => call("memories", { run, agent, time, only: "all", ...PAGE })),
    ],
    Map: [
      [EVERY.map, () => call("mapRun", { run })],
      [EVERY.frame, () => call("mapFrame", { run, time: (time += EVERY.frame), trailSeconds: 0 })],
      ...panel(day),
    ],
    Network: [[EVERY.views, followGraph], cascades, ...panel(() => Promise.all([ties(), colour()]))],
    Cascade: [cascades, ...panel(ties)],
    Messages: [[EVERY.views, () => call("messages", { run, only: "all", ...PAGE })], ...panel(ties)],
  } satisfies Record<string, [Poll, ...Poll[]]>;
}

const large = (template: string, values: object) =>
  withValues(readTemplate(template), { "population.agents": AGENTS, replicates: 1, ...values });

/** Each is long enough to outlast the watching. */
const STUDIES: Record<string, { document: object; tabs: (keyof ReturnType<typeof tabsOf>)[] }> = {
  city: { document: large("daily-life", { durationDays: 30 }), tabs: ["Results", "Map", "Agents", "Runs"] },
  platform: {
    document: { ...BUSY_PLATFORM, durationDays: 30 },
    tabs: ["Results", "Network", "Cascade", "Messages", "Agents", "Runs"],
  },
  economy: { document: large("ubi", { durationDays: 18_000 }), tabs: ["Results", "Agents", "Runs"] },
};

async function repeat([milliseconds, ask]: Poll, until: number): Promise<void> {
  while (performance.now() < until) {
    await ask();
    await delay(Math.max(0, Math.min(milliseconds, until - performance.now())));
  }
}

/** A tab shows nothing to click on until its first call has been answered. */
async function visit([[every, ask], ...others]: [Poll, ...Poll[]], until: number): Promise<void> {
  await ask();
  await Promise.all([
    delay(every).then(() => repeat([every, ask], until)),
    ...others.map((poll) => repeat(poll, until)),
  ]);
}

/** Gives each call's time from sending to its answer. */
async function watch({ document, tabs }: (typeof STUDIES)[string]) {
  const engine = fork(join(import.meta.dirname, "api-engine.ts"), [newFolder()], {
    serialization: "advanced",
  });
  const link = createBirpc<EngineCalls>(
    {},
    {
      post: (message) => engine.send(message),
      on: (receive) => void engine.on("message", receive),
      timeout: -1,
    },
  );
  const timed: { name: string; milliseconds: number }[] = [];
  const call: Call = async (name, input) => {
    const sent = performance.now();
    const answer = unwrap(await link.call(name, input));
    timed.push({ name, milliseconds: performance.now() - sent });
    return answer as never;
  };
  try {
    const study = await call("startStudy", { document, jobs: 1 });
    const status = () => call("status", { study });
    while ((await status()).share === 0) await delay(EVERY.status);
    const polls = tabsOf(call, study, (await status()).runs[0]!.id);
    timed.length = 0;
    for (const tab of tabs) {
      const until = performance.now() + 1000 * SECONDS_A_TAB;
      await Promise.all([repeat([EVERY.status, status], until), visit(polls[tab], until)]);
    }
    if ((await status()).status !== "running") throw new Error("The study ended before the watching did.");
    return timed;
  } finally {
    engine.disconnect();
    await once(engine, "exit");
  }
}

export async function benchApi(): Promise<boolean[]> {
  const verdicts: boolean[] = [];
  for (const [title, study] of Object.entries(STUDIES)) {
    const timed = await watch(study);
    const byName = Array.from(
      Map.groupBy(timed, ({ name }) => name),
      ([name, calls]) => {
        const times = calls.map(({ milliseconds }) => Math.round(milliseconds));
        const slow = times.filter((time) => time > TARGET_MILLISECONDS).length;
        return [name, { calls: times.length, slow, median: median(times), slowest: max(times) }];
      },
    );
    console.log(`\nWatching the ${title}, with ${AGENTS} agents. Times are in ms.`);
    console.table(Object.fromEntries(byName));
    // A playing map asks for so many frames that they would hide every other call.
    const others = timed.filter(({ name }) => name !== "mapFrame").map(({ milliseconds }) => milliseconds);
    verdicts.push(
      judge("95th percentile, without frames", quantile(others, 0.95), TARGET_MILLISECONDS, "ms"),
    );
  }
  return verdicts;
}
