import { parseStudy } from "../../engine/study/design/check.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import type { Study } from "../../engine/study/design/schema.ts";
import { smokeOf } from "./lab.ts";

export const CASCADING = {
  "systems.crowd.spread.relaying": 0.6,
  "systems.crowd.spread.influencersListen": true,
};

/** One arm of 2,000 agents, who share 40 profiles, for ten rounds. */
export function smallCrowd(values: Record<string, unknown> = {}): Study {
  const study = smokeOf("mass-opinion", { "systems.crowd.profiles": 40, arms: [{ id: "main" }] });
  return parseStudy(withValues(study, values));
}
