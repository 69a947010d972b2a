/** Times launches of the real window. It needs a display, so `main.ts` starts it under one. */
import { join } from "node:path";
import { median } from "simple-statistics";
import { apiOf } from "../../engine/api/api.ts";
import { Engine } from "../../engine/api/engine.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { launch } from "../support/desktop.ts";
import { newFolder } from "../support/files.ts";
import { judge } from "./target.ts";

const LAUNCHES = 5;
const STUDIES = 20;
const TARGET_SECONDS = 2;

/** Runs in the page, since Playwright's own waiting looks ever more seldom. Gives the moment when the text was drawn. */
async function whenShown({ text, isPressed }: { text: string; isPressed: boolean }): Promise<number> {
  const find = () =>
    [...document.querySelectorAll("button")].find(({ textContent }) =>
      textContent.toLowerCase().includes(text.toLowerCase()),
    );
  while (find() === undefined) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  if (isPressed) find()!.click();
  return Date.now();
}

/** Seconds from the spawn until the first screen has its button, and until the screen behind that button is there. */
async function timeLaunch(folder: string, first: string, next: string) {
  const spawned = Date.now();
  await using desktop = await launch({ folder, isTimed: true });
  const { page } = desktop;
  await page.waitForURL(/^app:/, { waitUntil: "commit" });
  const shown = await page.evaluate(whenShown, { text: first, isPressed: true });
  const answered = await page.evaluate(whenShown, { text: next, isPressed: false });
  return { shown: (shown - spawned) / 1000, answered: (answered - shown) / 1000 };
}

async function bench(what: string, folderOf: () => string, first: string, next: string): Promise<boolean> {
  const times = [];
  for (let done = 0; done < LAUNCHES; done++) times.push(await timeLaunch(folderOf(), first, next));
  const isMet = judge(what, median(times.map(({ shown }) => shown)), TARGET_SECONDS, "s");
  console.log(`  Pressed at once, “${first}” took ${median(times.map(({ answered }) => answered))} s`);
  return isMet;
}

const populated = newFolder();
const engine = new Engine({ workspace: join(populated, "workspace") });
const api = apiOf(engine);
const small = withValues(readTemplate("polarization"), { "population.agents": 10 });
for (let made = 0; made < STUDIES; made++)
  await api("awaitStudy", { study: await api("startStudy", { document: small }) });
await engine.close();

const verdicts = [
  await bench("First launch", newFolder, "Try with rules", "Set up"),
  await bench(`Launch with ${STUDIES} studies`, () => populated, "Set up", "Run study"),
];
process.exitCode = verdicts.includes(false) ? 1 : 0;
