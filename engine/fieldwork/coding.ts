import { z } from "zod";
import { InputError } from "../errors.ts";
import { OUTSIDER } from "../kernel/people.ts";
import { noDecisions, type ChoiceQuestion } from "../kernel/question.ts";
import { lexicalRelevance } from "../kernel/self/relevance.ts";
import { NO_LEDGER } from "../minds/ledger.ts";
import { ModelMind } from "../minds/model-mind.ts";
import { inParts, refuseTooMany, type Job, type Sheet } from "./job.ts";
import { withModel, type Facilities } from "./facilities.ts";
import { openAnswers } from "./open-answers.ts";
import type { OpenAnswer, Order } from "./orders.ts";

export const NO_THEME = "None of these";

/** Its prompt is part of the wording that all questions of an arm share. */
const whichTheme: Omit<ChoiceQuestion<Pick<OpenAnswer, "question" | "text">, string[]>, "prompt"> = {
  id: "coding.theme",
  title: "Which theme?",
  form: "choice",
  features: z.object({ question: z.string(), text: z.string() }),
  words: ({ question, text }) => ({ question, text }),
  options: (_, themes) => themes,
  ruleInWords: "Rules cannot read, so they cannot code.",
  rule() {
    throw new RangeError("Only a model can code answers");
  },
};

/** Each answer gets the theme that the model finds likeliest, over all orders of the themes. */
export function codingJob(
  facilities: Facilities,
  study: string,
  request: Omit<Order<"coding">, "kind">,
): Job {
  const answers = openAnswers(facilities, study, request);
  if (answers.length === 0)
    throw new InputError("nothing-to-code", "That question has no written answers. Rules write none.");
  const themes = [...request.themes, NO_THEME];

  const work = async (sheet: Sheet) => {
    using open = facilities.runs.open(answers[0]!.run);
    const { header, narrator, cohort } = open.stage;
    const settings = {
      ...header.study.mind,
      reading: "probabilities",
      correctPositionBias: true,
      drawOneOrder: false,
      reverseOptions: false,
      paraphrase: false,
    } as const;
    await withModel(
      facilities,
      { reference: request.model, study: header.study, signal: sheet.signal },
      (model) => {
        const parts = {
          model,
          settings,
          narrator,
          cohort,
          relevance: lexicalRelevance,
          ledger: NO_LEDGER,
        };
        const { codingInstructions, coding: prompt } = narrator.phrasing.shared;
        const mind = new ModelMind({ ...parts, instructions: codingInstructions });
        return inParts(answers, "model", sheet, async (part) => {
          const cases = part.map(({ question, text }, occurrence) => ({
            agent: OUTSIDER,
            features: { question, text },
            occurrence,
            draw: 0,
          }));
          const selfOf = () => undefined as never;
          const replies = await mind.answer(
            { question: { ...whichTheme, prompt }, parameters: themes, time: 0, cases, selfOf },
            noDecisions(),
          );
          const labels = part.map((answer, index) => {
            const chances = replies[index] as number[] | null;
            const probability = chances && Math.max(...chances);
            return { ...answer, probability, theme: chances && themes[chances.indexOf(probability!)]! };
          });
          sheet.add("label", labels);
        });
      },
    );
  };
  return {
    study,
    order: { kind: "coding", ...request },
    total: refuseTooMany(answers.length, "model"),
    work,
  };
}
