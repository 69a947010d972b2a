import fr from "../../assets/prompts/fr.json" with { type: "json" };
import phrases from "../../assets/prompts/phrases.json" with { type: "json" };
import zh from "../../assets/prompts/zh.json" with { type: "json" };
import { userMessage, type Prompt } from "../../engine/minds/language-model.ts";
import { KINDS, PROMPTS } from "../../engine/minds/prompts/translations.ts";
import { fieldsIn } from "../../engine/study/design/declarations.ts";
import { valueAt } from "../../engine/study/design/paths.ts";
import type { Stage } from "../../engine/study/run/stage.ts";

export const TRANSLATED = ["fr", "zh"] as const;
export type Translated = (typeof TRANSLATED)[number];

/** A single capital labels an option. */
const LATIN_WORD = /\p{Script=Latin}{2,}|[a-z]/gu;
const TAG = /\{+[^{}]*\}+/g;

const wordsIn = (text: string) => (text.match(LATIN_WORD) ?? []).map((word) => word.toLowerCase());
const textsIn = (value: unknown): string[] =>
  typeof value === "object" ? Object.values(value ?? {}).flatMap(textsIn) : [String(value as string)];

function vocabularyOf(language: Translated): Set<string> {
  const column = phrases.languages.indexOf(language);
  const entries = Object.values(KINDS).flatMap((kind) => Object.values(kind));
  const texts = [
    ...textsIn({ fr, zh }[language]),
    ...PROMPTS.values().map((prompt) => prompt[language]),
    ...entries.map((translations) => translations[column] ?? ""),
    ...Object.values(phrases.lists).map(({ between }) => between[1 + column]!),
  ];
  return new Set(texts.flatMap((text) => wordsIn(text.replace(TAG, " "))));
}

const VOCABULARY = { fr: vocabularyOf("fr"), zh: vocabularyOf("zh") };

/** What the study's author and their data wrote, longest first. A text that is left at its default is built in. */
function authoredIn({ header: { study }, cast, map }: Stage): string[] {
  const ofStudy = fieldsIn(study).flatMap((field) => {
    const isText = field.type === "lines" || (field.type === "string" && !field.options && !field.names);
    const isWorded = field.readBy === "model" || /\.name$|roles\.[^.]+\.id$/.test(field.path);
    const texts = isText && isWorded ? textsIn(valueAt(study, field.path)) : [];
    const defaults = field.readBy === "model" ? textsIn(field.default) : [];
    return texts.filter((text) => !defaults.includes(text));
  });
  const drawn = fieldsIn(study).flatMap(({ draws, path }) =>
    draws ? (valueAt(study, path) as { name: string }[]) : [],
  );
  const named = [...cast.people.members, ...(map?.places ?? []), ...(map?.districts ?? []), ...drawn];
  const all = [...ofStudy, ...named.map(({ name }) => name)].map((text) => text.replace(/\.$/, ""));
  const capitalised = all.map((text) => text.charAt(0).toUpperCase() + text.slice(1));
  return [...new Set([...all, ...capitalised])].filter(Boolean).sort((a, b) => b.length - a.length);
}

/** The lines of these prompts that have a word which is neither of the language nor the author's. */
export function foreignLines(prompts: Prompt[], stage: Stage): string[] {
  const vocabulary = VOCABULARY[stage.header.study.mind.language as Translated];
  const texts = prompts.flatMap((prompt) => [prompt.instructions, userMessage(prompt), prompt.lead]);
  const whole = [...new Set(texts.flatMap((text) => text.split("\n")))].join("\n");
  const builtIn = authoredIn(stage)
    .flatMap((text) => text.split("\n"))
    .filter((text) => whole.includes(text))
    .reduce(
      (rest, text) => rest.replace(new RegExp(`(?<![A-Za-z])${RegExp.escape(text)}(?![A-Za-z])`, "g"), "·"),
      whole,
    );
  return [...new Set(builtIn.split("\n"))].filter((line) =>
    wordsIn(line).some((word) => !vocabulary.has(word)),
  );
}
