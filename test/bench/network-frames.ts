/** Times the network view of 10,000 agents in the real window. It needs a display, so `main.ts` starts it under one. */
import { join } from "node:path";
import { HOUR } from "../../engine/kernel/calendar.ts";
import { populace } from "../support/cli.ts";
import { launch } from "../support/desktop.ts";
import { newFile, newFolder } from "../support/files.ts";
import { BUSY_PLATFORM } from "./busy-platform.ts";
import { timeScrubs } from "./scrubs.ts";

const TARGET_MILLISECONDS = 200;
const PLAYING_MILLISECONDS = 10_000;
const HOURS = Array.from({ length: 54 }, (_, hour) => HOUR * (10 + hour));

const folder = newFolder();
populace(join(folder, "workspace"), "run", newFile("busy.json", JSON.stringify(BUSY_PLATFORM)));
await using desktop = await launch({ isTimed: true, folder });
const { page } = desktop;
page.setDefaultTimeout(120_000);
await page.getByText(BUSY_PLATFORM.title).click();
await page.getByRole("tab", { name: "Network" }).waitFor();

const started = performance.now();
const since = () => ((performance.now() - started) / 1000).toFixed(1);
await page.getByRole("tab", { name: "Network" }).click();
await page.locator("[data-time]").waitFor();
console.log(`\nFirst drawing after ${since()} s`);
await page.locator("[aria-busy=false]").waitFor();
console.log(`Tidied after ${since()} s`);
process.exitCode = (await timeScrubs(page, HOURS, "in the network view", TARGET_MILLISECONDS)) ? 0 : 1;

await page.getByRole("slider", { name: "Time on the network" }).press("Home");
await page.getByRole("button", { name: "Play the network" }).click();
const frames = await page.evaluate(async (milliseconds) => {
  let count = 0;
  for (const end = performance.now() + milliseconds; performance.now() < end; count++)
    await new Promise(requestAnimationFrame);
  return count;
}, PLAYING_MILLISECONDS);
console.log(`Playing: ${((1000 * frames) / PLAYING_MILLISECONDS).toFixed(1)} frames a second`);
