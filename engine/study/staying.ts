import { embedderOf } from "./declarations.ts";
import type { Study } from "./schema.ts";

/** Why an arm's runs under rules cannot go to a cluster's workers, if they cannot. */
export function reasonToStay(study: Study): string | undefined {
  if (study.pauseAtHour > 0) return "they pause for you to step in";
  return embedderOf(study) === undefined ? undefined : "they need its embedding model";
}
