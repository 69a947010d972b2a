import { sum } from "simple-statistics";
import { expect, test } from "vitest";
import { templateIds } from "../../engine/study/design/study-file.ts";
import { digestsOf, openLab, smokeOf } from "../support/lab.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { MIXED_MIND } from "../support/teacher.ts";

/** Other templates ask all that these do. */
const REPEATING = ["daily-life", "hurricane", "polarization", "dictator"];
const SMALLEST = { "mind.mixture.training": 20, "mind.mixture.audits": 5, "mind.drawOneOrder": true };

test.each(templateIds().filter((id) => !REPEATING.includes(id)))(
  "a surrogate takes over choices and ratings in %s, and the run replays",
  async (id) => {
    const smoke = smokeOf(id, { ...MIXED_MIND, ...SMALLEST, "population.agents": 20, replicates: 1 });
    await using lab = openLab(scriptedModel());
    const ran = await lab.run({ ...smoke, arms: smoke.arms.slice(-1), versus: undefined, references: [] });
    expect(ran.cause).toBeNull();
    const { questions } = (await lab.api("results", { study: ran.study })).arms[0]!.mixture!;
    const { decisions } = ran.runs[0]!;
    expect(decisions.surrogate).toBeGreaterThan(0);
    expect(sum(questions.map(({ answered }) => answered.surrogate))).toBe(decisions.surrogate);
    expect(sum(questions.map(({ form, answered }) => (form === "speech" ? answered.stock : 0)))).toBe(
      decisions.rules,
    );

    const { runs } = await lab.api("replayStudy", { study: ran.study });
    expect([runs[0]!.cause, ...digestsOf({ runs })]).toEqual([null, ...digestsOf(ran)]);
  },
);
