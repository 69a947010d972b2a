import { expect, test } from "vitest";
import { MINUTE } from "../../../engine/kernel/calendar.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { rehearseProgress } from "../../../engine/study/run/share-done.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { stageOf } from "../../support/lab.ts";

test("a model that is asked more than the rules were is not counted as further on than it is", async () => {
  // Ten rounds, ten minutes apart, in each of which four players give.
  const stage = stageOf(withValues(readTemplate("dictator"), { "population.agents": 8 }), "fixed");
  const shareDone = await rehearseProgress(stage, () => false);
  const after = (minutes: number, decided: number) => shareDone(minutes * MINUTE, decided);
  expect([after(0, 0), after(10, 2), after(10, 400), after(15, 400), after(100, 4)]).toEqual([
    0, 0.05, 0.1, 0.1, 1,
  ]);
});
