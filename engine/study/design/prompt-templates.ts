import type { Catalogue } from "../../inputs/catalogue.ts";
import type { PopulationDescription } from "../../inputs/population.ts";
import { personaVariables } from "../../minds/prompts/personas.ts";
import { Phrasing } from "../../minds/prompts/phrasing.ts";
import { LANGUAGES } from "../../minds/settings.ts";
import { variablesIn } from "../../minds/prompts/templates.ts";
import type { RunHeader } from "../../store/run-file.ts";
import { activeSystems } from "./declarations.ts";
import type { Study } from "./schema.ts";

/** One text of an arm's prompts that a study can edit. */
interface PromptTemplate {
  /** `instructions`, `persona`, or the id of a kind of question. */
  id: string;
  title: string;
  /** As the arm uses it. */
  text: string;
  builtIn: string;
  isEdited: boolean;
  /** Its own. A question's prompt may also name those of the persona. */
  variables: string[];
}

/** Takes a run's header, or an arm's study with its population, and gives the templates that its model is sent. */
export function promptTemplatesOf({ study, population }: Pick<RunHeader, "study" | "population">) {
  const { mind } = study;
  const phrasing = new Phrasing(mind);
  const template = (id: string, title: string, edited: string, builtIn: string, variables: string[]) =>
    ({ id, title, text: edited || builtIn, builtIn, isEdited: edited !== "", variables }) as PromptTemplate;
  const { instructions, rating, choice, stated, character } = phrasing.shared;
  const questions = activeSystems(study).flatMap(({ system }) => system.questions);
  return {
    language: LANGUAGES[mind.language],
    instructions: template("instructions", "Instructions", mind.instructions, instructions, []),
    persona: template(
      "persona",
      "Persona",
      mind.persona,
      phrasing.builtInPersona(population),
      personaVariables(population.columns),
    ),
    questions: questions.map((each) =>
      template(
        each.id,
        each.title,
        phrasing.editedPrompt(each),
        phrasing.builtInPrompt(each),
        variablesIn(each.prompt),
      ),
    ),
    /** The persona of a character, and the answer formats, which cannot be edited. */
    fixed: { character, rating, choice, ...(mind.reading === "stated" && { stated }) },
  };
}

/** Nothing, where the study names a population that does not exist. */
export function populationOf(study: Study, catalogue: Catalogue): PopulationDescription | undefined {
  return catalogue.list("population").find(({ id }) => id === study.population.source);
}
