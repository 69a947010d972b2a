import { describe, expect, test } from "vitest";
import en from "../../assets/prompts/en.json" with { type: "json" };
import fr from "../../assets/prompts/fr.json" with { type: "json" };
import phrases from "../../assets/prompts/phrases.json" with { type: "json" };
import zh from "../../assets/prompts/zh.json" with { type: "json" };
import type { Field } from "../../engine/kernel/parameters.ts";
import { rulesMind } from "../../engine/minds/rules-mind.ts";
import { variablesIn } from "../../engine/minds/prompts/templates.ts";
import { KINDS, PROMPTS, VALUES } from "../../engine/minds/prompts/translations.ts";
import { declarations } from "../../engine/study/design/declarations.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { rehearse } from "../../engine/study/planning/rehearsal.ts";
import type { Study } from "../../engine/study/design/schema.ts";
import { runUnrecorded } from "../../engine/study/run/stage.ts";
import { templateIds } from "../../engine/study/design/study-file.ts";
import { SYSTEMS } from "../../engine/systems/registry.ts";
import { foreignLines, TRANSLATED } from "../support/foreign-words.ts";
import { historyOf, smokeOf, stageOf } from "../support/lab.ts";
import { scriptedModel } from "../support/scripted-model.ts";

const QUESTIONS = SYSTEMS.flatMap(({ questions }) => questions);
const SHARED = ["instructions", "memories", "recalled", "rating", "choice", "stated", "interview"] as const;

const variablesOf = (template: string) => variablesIn(template).sort();

async function promptsOf(study: Study) {
  // Digits belong to no language.
  const model = scriptedModel({ write: ({ seed }) => String(seed) });
  const stage = stageOf(study);
  await runUnrecorded(rehearse(stage, model));
  return { stage, prompts: model.requests.map(({ prompt }) => prompt) };
}

describe.each(templateIds())("template %s", (id) => {
  test.each(TRANSLATED)("has no built-in English in its %s prompts", async (language) => {
    const { stage, prompts } = await promptsOf(smokeOf(id, { "mind.language": language }));
    expect(prompts.length).toBeGreaterThan(10);
    expect(foreignLines(prompts, stage)).toEqual([]);
  });
});

test("that check notices a single English phrase", async () => {
  for (const language of TRANSLATED) {
    const { stage, prompts } = await promptsOf(smokeOf("dictator", { "mind.language": language }));
    expect(foreignLines([{ ...prompts[0]!, ending: "Money is tight." }], stage)).toEqual(["Money is tight."]);
  }
});

test("under rules, history depends on neither language nor wording", async () => {
  const study = smokeOf("party");
  const reworded = withValues(study, {
    "mind.language": "zh",
    "mind.paraphrase": true,
    "mind.reverseOptions": true,
    "mind.shufflePersonas": true,
  });
  expect(await historyOf(stageOf(reworded).simulate(rulesMind))).toEqual(
    await historyOf(stageOf(study).simulate(rulesMind)),
  );
});

test.each([...TRANSLATED, "paraphrase"] as const)(
  "every question has its %s prompt, with the variables of the English one",
  (version) => {
    expect([...PROMPTS.keys()].sort()).toEqual(QUESTIONS.map(({ id }) => id).sort());
    for (const { id, prompt } of QUESTIONS) {
      const other = PROMPTS.get(id)![version];
      expect([id, variablesOf(other)]).toEqual([id, variablesOf(prompt)]);
      expect(other).not.toBe(prompt);
    }
  },
);

test("the shared wording has the same variables in every language and paraphrase, and other words", () => {
  const all = [en, fr, zh].flatMap((file) => [file, file.paraphrase]);
  for (const key of SHARED) {
    expect(new Set(all.map((file) => file[key])).size).toBe(all.length);
    for (const file of all) expect(variablesOf(file[key])).toEqual(variablesOf(en[key]));
  }
  for (const { coding } of [fr, zh]) expect(variablesOf(coding)).toEqual(variablesOf(en.coding));
});

test("every default text that a model reads is in the phrasebook", () => {
  const { general, systems, interventions } = declarations();
  const flat = (field: Field): Field[] => field.members?.flatMap(flat) ?? [field];
  const defaults = [general, ...[...systems, ...interventions].map(({ fields }) => fields)]
    .flat()
    .flatMap(flat)
    .filter(({ readBy, type, options }) => readBy === "model" && !options && /string|lines/.test(type))
    .flatMap((field) => field.default as string | string[]);
  // A questionnaire's title labels results, and is in no prompt.
  expect(defaults.filter((text) => text !== "" && !(text in KINDS.default!))).toEqual(["Questionnaire"]);
});

test("each translation keeps its pattern's slots, which name kinds that exist and never lead back to themselves", () => {
  const lists: Record<string, { of: string }> = phrases.lists;
  const slotsIn = (pattern: string) => (pattern.toLowerCase().match(/\{\w+\}/g) ?? []).sort();
  for (const [english, translations] of Object.values(KINDS).flatMap((kind) => Object.entries(kind))) {
    expect(translations.length > 0 || slotsIn(english).length > 0).toBe(true);
    const expected = translations.length === 0 ? [] : TRANSLATED.map(() => slotsIn(english));
    expect(translations.map(slotsIn)).toEqual(expected);
  }

  const done = new Set(["text", "number", "clock"]);
  const visit = (kind: string, around: string[]) => {
    if (done.has(kind)) return;
    expect(around).not.toContain(kind);
    const slots = lists[kind]
      ? [lists[kind].of]
      : Object.keys(KINDS[kind]!)
          .join()
          .match(/(?<=\{)[a-z]+/gi);
    for (const slot of slots ?? []) visit(slot[0]!.toLowerCase() + slot.slice(1), [...around, kind]);
    done.add(kind);
  };
  for (const kind of [...Object.keys(KINDS), ...VALUES.values()]) visit(kind, []);
});
