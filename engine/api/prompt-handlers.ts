import { z } from "zod";
import { resolveArm } from "../study/design/arms.ts";
import { parseStudy } from "../study/design/check.ts";
import { leaksIn } from "../study/design/leaks.ts";
import { previewPrompts } from "../study/design/prompt-preview.ts";
import { promptIssues } from "../study/design/prompt-issues.ts";
import { populationOf, promptTemplatesOf } from "../study/design/prompt-templates.ts";
import { studySchema } from "../study/design/schema.ts";
import { handler, identifier, wholeNumber } from "./handler.ts";

const document = z.unknown();

export const promptHandlers = {
  previewPrompts: handler({ document, arm: identifier, agent: wholeNumber }, ({ engine }, input) =>
    previewPrompts(parseStudy(input.document, engine.catalogue), input.arm, input.agent, engine.catalogue),
  ),

  promptTemplates: handler({ document, arm: identifier }, ({ engine }, input) => {
    const study = resolveArm(parseStudy(input.document, engine.catalogue), input.arm);
    const population = populationOf(study, engine.catalogue)!;
    return { ...promptTemplatesOf({ study, population }), leaks: leaksIn(study, population) };
  }),

  /** The first fault in the wording of any arm. It checks nothing else, so it can run at each keystroke. */
  promptProblem: handler({ document: studySchema }, ({ engine }, { document: study }) => {
    const studies = [study, ...study.arms.map(({ id }) => resolveArm(study, id))];
    return studies.flatMap((each) => [...promptIssues(each, engine.catalogue)])[0]?.message ?? null;
  }),
};
