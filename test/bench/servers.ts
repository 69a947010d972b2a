import { join } from "node:path";
import { plural } from "../../engine/wording.ts";
import { ROOT } from "../support/files.ts";
import { digestsOf } from "../support/lab.ts";
import { startService } from "../support/services.ts";
import { costOf } from "./commands.ts";
import { judge } from "./target.ts";

const POOL_SIZES = [1, 4, 16];
const LATENCY_MILLISECONDS = 250;
const LEAST_EFFICIENCY = 0.8;
const COMMAND = "run polarization --agents 70 --replicates 3 --set durationDays=0.67 --concurrency 4 --json";

function timeOn(addresses: string[]) {
  const command = [...COMMAND.split(" "), "--model", addresses.join(",")];
  const { seconds, output } = costOf(command, join(ROOT, "dist/node/cli.js"));
  const ran = JSON.parse(output) as { backing: { modelCalls: number }; runs: { digest: string }[] };
  return { seconds, calls: ran.backing.modelCalls, digests: digestsOf(ran).join() };
}

/** The same study on pools of stand-ins that take a fixed time for each request, and run in a process of their own. */
export async function benchServers(): Promise<boolean[]> {
  const script = join(import.meta.dirname, "fixed-latency.ts");
  const flags = [Math.max(...POOL_SIZES), LATENCY_MILLISECONDS].map(String);
  await using endpoints = await startService(process.execPath, [script, ...flags], /are ready/);
  const addresses = endpoints.output().match(/http:\S+/g)!;

  let one: ReturnType<typeof timeOn> | undefined;
  return POOL_SIZES.flatMap((size) => {
    const { seconds, calls, digests } = timeOn(addresses.slice(0, size));
    one ??= { seconds, calls, digests };
    const efficiency = one.seconds / seconds / size;
    console.log(
      `${plural(size, "endpoint")}: ${calls} calls in ${seconds.toFixed(1)} s, ${(100 * efficiency).toFixed(0)}% efficiency, ` +
        `${digests === one.digests ? "the same" : "OTHER"} digests`,
    );
    const allowed = Math.floor((10 * one.seconds) / size / LEAST_EFFICIENCY) / 10;
    return [size === 1 || judge(`On ${size}`, seconds, allowed, "s"), digests === one.digests];
  });
}
