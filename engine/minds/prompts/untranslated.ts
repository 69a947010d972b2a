import type { ActiveSystem } from "../../kernel/system.ts";
import { LANGUAGES, type MindSettings } from "../settings.ts";
import { PROMPTS } from "./translations.ts";

/** A warning for each system whose questions a model would get in other words than the arm asks for. */
export function untranslated(
  systems: ActiveSystem[],
  { kind, language, paraphrase }: MindSettings,
): string[] {
  if (kind === "rules" || (language === "en" && !paraphrase)) return [];
  const wanted = language === "en" ? "paraphrase" : `${LANGUAGES[language]} translation`;
  return systems
    .filter(({ system }) => system.questions.some(({ id }) => !PROMPTS.has(id)))
    .map(
      ({ system }) =>
        `The system “${system.parameters.meta()!.title}” has questions with no ${wanted}. They are asked in their usual English.`,
    );
}
