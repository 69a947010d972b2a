/** Times scrubs of the map in the real window. It needs a display, so `main.ts` starts it under one. */
import type { Page } from "@playwright/test";
import { max, median, quantile } from "simple-statistics";
import { Random } from "../../engine/kernel/random.ts";
import { launch, setUpWithRules } from "../support/desktop.ts";
import { judge } from "./target.ts";

const SCRUBS = 40;
/** Long enough for software graphics to finish drawing the last frame. */
const REST_MILLISECONDS = 600;
const TARGET_MILLISECONDS = 100;
const [FIRST_MINUTE, LAST_MINUTE] = [7 * 60, 20 * 60];

/** From the slider's event until the page has been updated with that time's frame. */
function scrub(page: Page, time: number): Promise<number> {
  return page.evaluate(
    (wanted) =>
      new Promise<number>((resolve) => {
        const shown = document.querySelector<HTMLElement>("[data-time]")!;
        const slider = document.querySelector('[aria-label="Time on the map"]')!;
        const started = performance.now();
        const observer = new MutationObserver(() => {
          if (Number(shown.dataset.time) !== wanted) return;
          observer.disconnect();
          resolve(performance.now() - started);
        });
        observer.observe(shown, { attributes: true });
        Reflect.set(HTMLInputElement.prototype, "value", String(wanted), slider);
        slider.dispatchEvent(new Event("input", { bubbles: true }));
      }),
    time,
  );
}

async function timeScrubs(page: Page, when: string): Promise<boolean> {
  const delays: number[] = [];
  for (const minute of new Random(1, when).sample(LAST_MINUTE - FIRST_MINUTE, SCRUBS)) {
    await page.waitForTimeout(REST_MILLISECONDS);
    delays.push(await scrub(page, 60 * (FIRST_MINUTE + minute)));
  }
  console.log(
    `\n${SCRUBS} scrubs over 10,000 agents ${when}: median ${Math.round(median(delays))} ms, slowest ${Math.round(max(delays))} ms`,
  );
  return judge("95th percentile", quantile(delays, 0.95), TARGET_MILLISECONDS, "ms");
}

await using desktop = await launch();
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

const whileRunning = await timeScrubs(page, "while the run goes on");
// This fails if the run has ended, in which case the figures above would not count.
await page.getByRole("button", { name: "Pause", exact: true }).click({ timeout: 5000 });
await page.getByRole("button", { name: "Resume" }).waitFor();
process.exitCode = (await timeScrubs(page, "at rest")) && whileRunning ? 0 : 1;
