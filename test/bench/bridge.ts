import { join } from "node:path";
import { count } from "../../engine/wording.ts";
import { startBroker } from "../support/broker.ts";
import { ROOT } from "../support/files.ts";
import { freePort } from "../support/services.ts";
import { costOf } from "./commands.ts";

const COMMAND = "run daily-life --agents 10000 --replicates 1 --arm weekday --json";

function measure(what: string, address?: string): string {
  const command = [...COMMAND.split(" "), ...(address ? ["--mqtt", address] : [])];
  const { seconds, memory, output } = costOf(command, join(ROOT, "dist/node/cli.js"));
  const { runs, mqtt } = JSON.parse(output) as {
    runs: { digest: string }[];
    mqtt?: { published: number; dropped: number };
  };
  const items = mqtt ? `, ${count(mqtt.published)} items published and ${count(mqtt.dropped)} dropped` : "";
  console.log(`${what}: ${seconds.toFixed(1)} s, ${count(memory)} MB${items}`);
  return runs[0]!.digest;
}

/** What the bridge costs a city's day, and that no state of the broker changes its digest. */
export async function benchBridge(): Promise<boolean[]> {
  await using broker = await startBroker();
  const digests = [measure("No bridge"), measure("A running broker", broker.address)];
  broker.child.kill("SIGSTOP");
  digests.push(measure("A frozen broker", broker.address));
  digests.push(measure("No broker", `mqtt://127.0.0.1:${await freePort()}`));
  const areSame = new Set(digests).size === 1;
  console.log(areSame ? "All have the same digest" : "The digests DIFFER");
  return [areSame];
}
