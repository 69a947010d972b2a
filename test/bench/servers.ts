import { join } from "node:path";
import { withValues } from "../../engine/study/paths.ts";
import { readTemplate } from "../../engine/study/study-file.ts";
import { plural } from "../../engine/wording.ts";
import { digestsOf, openLab } from "../support/lab.ts";
import { orderFor } from "../support/server-lab.ts";
import { startService } from "../support/services.ts";
import { judge } from "./target.ts";

const POOL_SIZES = [1, 4, 16];
const LATENCY_MILLISECONDS = 250;
const CONCURRENCY = 4;
const LEAST_EFFICIENCY = 0.8;
const STUDY = { "mind.kind": "model", "population.agents": 70, replicates: 1, durationDays: 0.67 };

/** From the start of the study to its last result, in a new workspace, so that nothing is cached. */
async function timeOn(addresses: string[]) {
  await using lab = openLab();
  const servers = addresses.map((address) => ({ address }));
  const reference = await lab.api("saveServer", orderFor(servers, {}, CONCURRENCY));
  const started = performance.now();
  const ran = await lab.run(withValues(readTemplate("polarization"), { ...STUDY, "mind.model": reference }));
  if (ran.status !== "done") throw new Error(ran.cause?.message);
  const seconds = (performance.now() - started) / 1000;
  return { size: addresses.length, seconds, calls: ran.backing!.modelCalls, digests: digestsOf(ran).join() };
}

/** The same study on pools of stand-ins that take a fixed time for each request, and run in a process of their own. */
export async function benchServers(): Promise<boolean[]> {
  const script = join(import.meta.dirname, "fixed-latency.ts");
  const flags = [Math.max(...POOL_SIZES), LATENCY_MILLISECONDS].map(String);
  await using endpoints = await startService(process.execPath, [script, ...flags], /are ready/);
  const addresses = endpoints.output().match(/http:\S+/g)!;

  // Starting the threads takes the same seconds however long a study is, so it is shown apart.
  const cold = await timeOn(addresses);
  console.log(`${cold.size} endpoints, with the start of the threads: ${cold.seconds.toFixed(1)} s`);
  const timings = [];
  for (const size of POOL_SIZES.toReversed()) timings.unshift(await timeOn(addresses.slice(0, size)));
  const one = timings[0]!;
  return timings.flatMap(({ size, seconds, calls, digests }) => {
    const efficiency = one.seconds / seconds / size;
    console.log(
      `${plural(size, "endpoint")}: ${calls} calls in ${seconds.toFixed(1)} s, ${(100 * efficiency).toFixed(0)}% efficiency, ` +
        `${digests === one.digests ? "the same" : "OTHER"} digests`,
    );
    const isFast =
      size === 1 ||
      judge(`On ${size}`, seconds, Math.floor((10 * one.seconds) / size / LEAST_EFFICIENCY) / 10, "s");
    return [isFast, digests === one.digests];
  });
}
