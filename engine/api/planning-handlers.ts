import { z } from "zod";
import { planFrom } from "../analysis/power.ts";
import { InputError } from "../errors.ts";
import { frameOf } from "../inputs/frame.ts";
import { Random, SEED_RANGE } from "../kernel/random.ts";
import { answersIn } from "../study/design/answer-matching.ts";
import { branchOf, parentOf } from "../study/variants/branch.ts";
import { parseStudy } from "../study/design/check.ts";
import { freeze } from "../study/design/freeze.ts";
import { MOST_SALT, studySchema } from "../study/design/schema.ts";
import { refuseLargeFile } from "../study/design/study-file.ts";
import { MOST_OPTIONS } from "../systems/survey/questionnaire.ts";
import { LONGEST_TITLE } from "../wording.ts";
import { handler, identifier, wholeNumber } from "./handler.ts";
import { modelHashesOf, startStudy } from "./starting.ts";

const document = z.unknown();
const PILOT_REPLICATES = 5;

/** What comes before a study runs: drafts, pilots, freezing and branching. */
export const planningHandlers = {
  blankStudy: handler({}, () => studySchema.parse({ systems: {} })),

  drafts: handler({}, ({ engine }) => engine.workspace.drafts.list()),

  saveDraft: handler({ draft: identifier, document: z.looseObject({}) }, ({ engine }, input) => {
    refuseLargeFile("The draft", Buffer.byteLength(JSON.stringify(input.document)));
    engine.workspace.drafts.save(input.draft, input.document);
  }),

  deleteDraft: handler({ draft: identifier }, ({ engine }, { draft }) =>
    engine.workspace.drafts.remove(draft),
  ),

  /** The answers that a question needs in order to be compared with a column. Nothing, if they are too many. */
  columnAnswers: handler({ population: identifier, column: identifier }, ({ engine }, input) => {
    const population = engine.catalogue.get("population", input.population);
    const column = population.description.columns.find(({ id }) => id === input.column);
    if (column === undefined) throw new InputError("no-such-column", `There is no column ${input.column}.`);
    const everyone = studySchema.shape.population.parse({ source: input.population });
    const answers = answersIn(column, frameOf(population, everyone).valuesOf(column.id));
    return answers.length > MOST_OPTIONS ? null : answers;
  }),

  /** The value for the study's `frozen`. */
  freezeStudy: handler({ document }, async ({ engine }, input) => {
    const study = parseStudy(input.document, engine.catalogue);
    return freeze(study, new Date(), await modelHashesOf(engine, study));
  }),

  /** A few replicates at full size, with seeds and luck of their own, so that none of them is in the study itself. */
  startPilot: handler({ document }, ({ engine }, input) => {
    const study = parseStudy(input.document, engine.catalogue);
    const keepsPeople = study.branch !== undefined || study.population.fixed;
    // Each pilot draws anew, or a second would find the first one's answers in the cache, and seem fast.
    const random = new Random(study.seed, "pilot", engine.workspace.studies().length);
    return startStudy(engine, {
      ...study,
      title: `Pilot of ${study.title}`.slice(0, LONGEST_TITLE),
      replicates: PILOT_REPLICATES,
      ...(keepsPeople
        ? { salt: (study.salt + 1 + random.below(MOST_SALT)) % (MOST_SALT + 1) }
        : { seed: random.below(SEED_RANGE) }),
      pauseAtHour: 0,
      frozen: undefined,
    });
  }),

  /** From any study's finished runs. */
  replicatesNeeded: handler(
    { study: identifier, outcome: identifier, effect: z.number().positive() },
    ({ engine: { workspace } }, { study, outcome, effect }) =>
      planFrom(workspace.study(study), workspace.runs(study), outcome, effect),
  ),

  lastBranchTime: handler(
    { run: identifier },
    ({ engine }, { run }) => parentOf(engine.workspace, run).lastTime,
  ),

  branchOf: handler({ run: identifier, time: wholeNumber }, ({ engine }, { run, time }) =>
    branchOf(engine.workspace, run, time),
  ),
};
