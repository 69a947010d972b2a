/** Times scrubs of the map in the real window. It needs a display, so `main.ts` starts it under one. */
import { launch, setUpWithRules } from "../support/desktop.ts";
import { timeScrubs } from "./scrubs.ts";

const DAYTIME = Array.from({ length: 13 * 60 }, (_, minute) => 60 * (7 * 60 + minute));
const TARGET_MILLISECONDS = 100;

await using desktop = await launch({ isTimed: true });
const { page } = desktop;
page.setDefaultTimeout(120_000);
await setUpWithRules(page, "Daily life");
await page.getByRole("textbox", { name: "Agents", exact: true }).fill("10000");
await page.getByRole("textbox", { name: "Duration" }).fill("12");
await page.getByText("10,000 agents each").waitFor();
await page.getByRole("button", { name: "Run study" }).click();
await page.getByRole("tab", { name: "Map" }).click();
await page.locator("[aria-busy=false]").waitFor();
await page.waitForFunction(
  () => Number(document.querySelector<HTMLElement>("[data-latest]")?.dataset.latest) > 86_400,
);

const whileRunning = await timeScrubs(page, DAYTIME, "while the run goes on", TARGET_MILLISECONDS);
// This fails if the run has ended, in which case the figures above would not count.
await page.getByRole("button", { name: "Pause", exact: true }).click({ timeout: 5000 });
await page.getByRole("button", { name: "Resume" }).waitFor();
process.exitCode = (await timeScrubs(page, DAYTIME, "at rest", TARGET_MILLISECONDS)) && whileRunning ? 0 : 1;
