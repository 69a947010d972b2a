import { valueAt } from "./paths.ts";
import type { Study } from "./schema.ts";

/** Random shares are drawn by an entry's id, so all rounds with the same share reach the same agents. */
const ROUND_ENTRY = "round";

/**
 * The study with one wave for its whole timeline, so that what is asked after the fact is checked by the rules for
 * studies. This file has no dependency but the paths, so that the form can share it.
 */
export function withWave(
  study: Study,
  questionnaire: unknown,
  { who, share }: { who?: unknown; share?: unknown },
): Study {
  const settings = { questionnaire: valueAt(questionnaire, "id") };
  return {
    ...alone(study),
    systems: { ...study.systems, survey: { questionnaires: [questionnaire] } },
    timeline: [
      {
        id: ROUND_ENTRY,
        action: "survey.wave",
        who,
        share,
        settings,
      } as unknown as Study["timeline"][number],
    ],
  };
}

/** One arm's study, with nothing of the design around it. */
export function alone(study: Study): Study {
  return {
    ...study,
    arms: [{ id: "main", title: "", factors: {}, overrides: {} }],
    versus: undefined,
    outcomes: [],
  };
}
