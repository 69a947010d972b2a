import { expect } from "vitest";
import { assignment } from "../../engine/hosts/cli/arguments.ts";
import { composeStudy } from "../../engine/hosts/cli/compose.ts";
import { SHIPPED_ONLY } from "../../engine/inputs/catalogue.ts";
import { importQuestionnaire } from "../../engine/inputs/surveyjs.ts";
import { fill, templateProblem } from "../../engine/minds/prompts/templates.ts";
import { resolveArm } from "../../engine/study/design/arms.ts";
import { parseStudy } from "../../engine/study/design/check.ts";
import { fieldsIn } from "../../engine/study/design/declarations.ts";
import type { Study } from "../../engine/study/design/schema.ts";
import { decodeStudyFile, readTemplate, templateIds } from "../../engine/study/design/study-file.ts";
import { itemProblems } from "../../engine/systems/survey/questionnaire.ts";
import { caseFile, fuzz, requireFinite } from "../support/fuzzing.ts";
import { mutatedJsonText, mutatedText, oneOf } from "../support/mutations.ts";
import { fc } from "../support/properties.ts";

const TEMPLATES = Object.fromEntries(templateIds().map((id) => [id, readTemplate(id)]));

function requireSound(study: Study): void {
  requireFinite(study.arms.map(({ id }) => resolveArm(study, id)));
  const saved = JSON.stringify(study);
  expect(JSON.stringify(parseStudy(JSON.parse(saved)))).toBe(saved);
}

fuzz("study files", 60, oneOf(TEMPLATES, mutatedJsonText), ([name, json]) =>
  requireSound(parseStudy(decodeStudyFile(name, Buffer.from(json)))),
);

function settingsOf(study: Study) {
  const paths = fc.noBias(fc.constantFrom("arms.0.overrides", ...fieldsIn(study).map(({ path }) => path)));
  const path = fc.oneof(
    paths,
    paths.chain((whole) => mutatedText(whole.replaceAll(".", "/")).map((text) => text.replaceAll("/", "."))),
  );
  return fc.tuple(path, fc.oneof(mutatedText("1"), fc.json({ maxDepth: 2 }), fc.constant("null")));
}

fuzz("--set", 15, oneOf(TEMPLATES, settingsOf), ([template, [path, value]]) =>
  requireSound(composeStudy(template, { set: assignment(`${path || "."}=${value}`) }, SHIPPED_ONLY)),
);

const QUESTIONNAIRE = {
  title: { default: "Life", fr: "La vie" },
  pages: [
    {
      description: "A story.",
      elements: [
        { type: "radiogroup", name: "pet", choices: ["Cat", { value: 2, text: "Dog" }], showOtherItem: true },
        { type: "rating", name: "joy", rateMin: 0, rateMax: 10, rateStep: 2, minRateDescription: "Low" },
        { type: "rating", name: "fear", rateValues: [1, 2, 3], rateCount: 3, visibleIf: "{pet} = 2" },
        { type: "panel", elements: [{ type: "matrix", name: "m", rows: ["a", "b"], columns: [1, 2] }] },
        { type: "boolean", name: "vote", title: "Did you vote?", labelTrue: "I did" },
      ],
    },
  ],
};

fuzz("SurveyJS", 200, mutatedJsonText(QUESTIONNAIRE), (json) => {
  const { items, warnings } = importQuestionnaire(caseFile("survey.json", json));
  requireFinite(items);
  expect(items.flatMap((item) => [...itemProblems(item)])).toEqual([]);
  expect(new Set(items.map(({ id }) => id)).size).toBe(items.length);
  expect(warnings.join()).not.toContain("undefined");
});

const PROMPT =
  "You are {{name}}.{{#facts}} {{title}}: {{label}}.{{/facts}}{{^view}} No view.{{/view}}{{! note }}";
const VALUES = { name: "Ana", view: "", facts: [{ title: "Age", label: "30" }] };

fuzz("prompt templates", 300, mutatedText(PROMPT, ["{{>", "{{=", "{{&", "{{{", "}}}", "."]), (template) => {
  if (templateProblem(template, Object.keys(VALUES)) !== undefined) return;
  expect(fill(template, VALUES)).not.toMatch(/\[object |native code|undefined/);
});
