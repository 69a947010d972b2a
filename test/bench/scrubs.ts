import type { Page } from "@playwright/test";
import { max, median, quantile } from "simple-statistics";
import { Random } from "../../engine/kernel/random.ts";
import { judge } from "./target.ts";

const SCRUBS = 40;
/** Long enough for software graphics to finish drawing the last frame. */
const REST_MILLISECONDS = 600;

/** From the slider's event until the page has been updated with that time's frame. */
function scrub(page: Page, time: number): Promise<number> {
  return page.evaluate(
    (wanted) =>
      new Promise<number>((resolve) => {
        const shown = document.querySelector<HTMLElement>("[data-time]")!;
        const slider = document.querySelector('[aria-label^="Time on the"]')!;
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

export async function timeScrubs(
  page: Page,
  times: number[],
  when: string,
  targetMilliseconds: number,
): Promise<boolean> {
  const delays: number[] = [];
  for (const index of new Random(1, when).sample(times.length, SCRUBS)) {
    await page.waitForTimeout(REST_MILLISECONDS);
    delays.push(await scrub(page, times[index]!));
  }
  console.log(
    `\n${SCRUBS} scrubs over 10,000 agents ${when}: median ${Math.round(median(delays))} ms, slowest ${Math.round(max(delays))} ms`,
  );
  return judge("95th percentile", quantile(delays, 0.95), targetMilliseconds, "ms");
}
