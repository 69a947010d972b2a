import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Mind } from "../../engine/kernel/question.ts";
import { interactionsIn, messagesIn } from "../../engine/analysis/social/journals.ts";
import type { HistoryView } from "../../engine/store/history-view.ts";
import { parseStudy } from "../../engine/study/design/check.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { live } from "./city-life.ts";
import { ROOT } from "./files.ts";
import { stageWith } from "./party.ts";

const STORM_FILE = join(ROOT, "docs/examples/rumour-in-a-hurricane.json");
export const STORM = parseStudy(JSON.parse(readFileSync(STORM_FILE, "utf8")));
const RUMOR = readTemplate("rumor");

/** Settings of the platform, by their paths within it. */
export const social = (values: Record<string, unknown>) =>
  Object.fromEntries(Object.entries(values).map(([path, value]) => [`systems.social.${path}`, value]));

/** Runs the rumour's first arm, or another study's, with changes. */
export async function platform(values: Record<string, unknown> = {}, study = RUMOR, mind?: Mind) {
  const life = await live(stageWith(values, study), mind);
  const view = {
    pagesOf: ({ id }: { id: string }) =>
      life.pages.filter(([, journal]) => journal === id).map(([time, , cells]) => ({ time, cells })),
  } as unknown as HistoryView;
  const [log, messages] = [[...interactionsIn(view)], [...messagesIn(view)]];
  const acts = (...names: string[]) => log.filter(({ act }) => names.includes(act));
  return { ...life, view, log, messages, acts, network: life.stage.cast.network };
}

export type Platform = Awaited<ReturnType<typeof platform>>;

/** How many agents the rumour has reached after each step. */
export const reachOf = (life: Platform) =>
  life.series("social.reach:bank").map((share) => Math.round(share * life.network.size));
