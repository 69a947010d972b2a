/** Runs a hundred million agents from the real window. It needs a display, so `main.ts` starts it under one. */
import { setTimeout as delay } from "node:timers/promises";
import { launch } from "../support/desktop.ts";
import { newFile } from "../support/files.ts";
import { oneCrowd } from "./crowd.ts";
import { judge } from "./target.ts";

const AGENTS = 1e8;
const SAMPLING_MILLISECONDS = 500;

await using desktop = await launch({ isTimed: true });
const { app, page } = desktop;
page.setDefaultTimeout(300_000);
await page.getByRole("button", { name: "Try with rules" }).click();
const choosing = page.waitForEvent("filechooser");
await page.getByRole("button", { name: "Open a study file" }).click();
await (await choosing).setFiles(newFile("crowd.json", JSON.stringify(oneCrowd(AGENTS))));
await page.getByText(/A run needs about/).waitFor();

const started = performance.now();
await page.getByRole("button", { name: "Run study" }).click();
const ending = page
  .getByText("; 1 replicate per arm")
  .first()
  .waitFor()
  .then(() => performance.now());
const peak = { all: 0, engine: 0 };
let ended: number | undefined;
while (ended === undefined) {
  const processes = await app.evaluate(({ app: own }) => own.getAppMetrics());
  const megabytes = (types?: string[]) =>
    processes.reduce(
      (sum, { type, memory }) =>
        sum + (types?.includes(type) === false ? 0 : memory.workingSetSize * 1024e-6),
      0,
    );
  peak.all = Math.max(peak.all, megabytes());
  peak.engine = Math.max(peak.engine, megabytes(["Utility"]));
  ended = await Promise.race([ending, delay(SAMPLING_MILLISECONDS, undefined)]);
}

console.log(
  `\n100,000,000 agents in the window, from the click to the finished charts. Utility processes held ${Math.round(peak.engine)} MB.`,
);
const verdicts = [
  judge("Time", (ended - started) / 1000, 90, "s"),
  judge("Memory of all processes", peak.all, 2000, "MB"),
];

await page.getByRole("tab", { name: "Agents" }).click();
await page.getByRole("textbox", { name: "Agent's number" }).fill(String(AGENTS - 1));
const asked = performance.now();
await page.getByRole("button", { name: "Open", exact: true }).click();
await page.getByRole("heading", { name: "Who told them what" }).waitFor();
console.log(`Its last agent opened in ${((performance.now() - asked) / 1000).toFixed(1)} s`);
process.exitCode = verdicts.includes(false) ? 1 : 0;
