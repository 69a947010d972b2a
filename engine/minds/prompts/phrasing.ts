import en from "../../../assets/prompts/en.json" with { type: "json" };
import fr from "../../../assets/prompts/fr.json" with { type: "json" };
import zh from "../../../assets/prompts/zh.json" with { type: "json" };
import type { PopulationDescription } from "../../inputs/population.ts";
import type { Question } from "../../kernel/question.ts";
import { kindOf, Phrasebook } from "./phrasebook.ts";
import type { MindSettings } from "../settings.ts";
import { PROMPTS } from "./translations.ts";

const FILES = { en, fr, zh };
const TRANSLATIONS = {
  en: undefined,
  fr: { ...fr, phrasebook: new Phrasebook("fr", fr.numberMarks) },
  zh: { ...zh, phrasebook: new Phrasebook("zh", zh.numberMarks) },
};

type Templates = Record<string, string | undefined>;
type Worded = Pick<Question, "id" | "prompt">;

export type PhrasingSettings = Pick<
  MindSettings,
  "language" | "paraphrase" | "instructions" | "persona" | "prompts"
>;

/** All the words around a model's questions in one arm: in its language, paraphrased or not, with its edits. */
export class Phrasing {
  /** What all questions share, as built in. */
  readonly shared: Omit<typeof en, "paraphrase">;
  readonly #settings: PhrasingSettings;
  readonly #translation: (typeof TRANSLATIONS)[MindSettings["language"]];

  constructor(settings: PhrasingSettings) {
    const file = FILES[settings.language];
    this.shared = settings.paraphrase ? { ...file, ...file.paraphrase } : file;
    this.#settings = settings;
    this.#translation = TRANSLATIONS[settings.language];
  }

  get instructions(): string {
    return this.#settings.instructions || this.shared.instructions;
  }

  builtInPrompt({ id, prompt }: Worded): string {
    const { language, paraphrase } = this.#settings;
    const translated = PROMPTS.get(id);
    if (language !== "en") return translated?.[language] ?? prompt;
    return paraphrase ? (translated?.paraphrase ?? prompt) : prompt;
  }

  /** Empty, if the study leaves it as it is built in. */
  editedPrompt({ id }: Worded): string {
    return this.#settings.prompts.find(({ question }) => question === id)?.text ?? "";
  }

  builtInPersona({ id, persona }: Pick<PopulationDescription, "id" | "persona">): string {
    const translation = this.#translation;
    return translation ? ((translation.personas as Templates)[id] ?? translation.persona) : persona;
  }

  /** A built-in population's titles and labels are translated, and an imported one's are its author's. */
  translatesLabelsOf({ id }: Pick<PopulationDescription, "id">): boolean {
    return Object.hasOwn(this.#translation?.personas ?? {}, id);
  }

  /** `kind` is one of those in assets/prompts/phrases.json. */
  say(kind: string, english: string): string {
    return this.#translation?.phrasebook.translate(kind, english) ?? english;
  }

  /** The value of one of a question's variables, one of its `options`, or one of the `ends` of its scale. */
  sayFor({ id }: Worded, variable: string, english: string): string {
    return this.#translation && english !== "" ? this.say(kindOf(id, variable), english) : english;
  }
}
