import type { Issue } from "../../errors.ts";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { personaVariables } from "../../minds/prompts/personas.ts";
import { templateProblem, variablesIn } from "../../minds/prompts/templates.ts";
import { SYSTEMS } from "../../systems/registry.ts";
import { populationOf } from "./prompt-templates.ts";
import type { Study } from "./schema.ts";

const QUESTIONS = new Map(SYSTEMS.flatMap(({ questions }) => questions.map((each) => [each.id, each])));

/** What is wrong with the instructions, persona and prompts that one arm's study has written for itself. */
export function* promptIssues(study: Study, catalogue: Catalogue): Iterable<Issue> {
  const { instructions, persona, prompts } = study.mind;
  const population = populationOf(study, catalogue);
  if (population === undefined) return;
  const ofPersona = personaVariables(population.columns);
  const templates: [path: string, text: string, variables: string[]][] = [
    ["mind.instructions", instructions, []],
    ["mind.persona", persona, ofPersona],
  ];
  for (const [index, { id, question, text }] of prompts.entries()) {
    const own = variablesIn(QUESTIONS.get(question)!.prompt);
    templates.push([`mind.prompts.${id}.text`, text, [...new Set([...own, ...ofPersona])]]);
    const first = prompts.findIndex((other) => other.question === question);
    if (first < index)
      yield {
        path: `mind.prompts.${id}.question`,
        message: `already has the prompt “${prompts[first]!.id}”`,
      };
  }
  for (const [path, text, variables] of templates) {
    const message = templateProblem(text, variables);
    if (message !== undefined) yield { path, message };
  }
}
