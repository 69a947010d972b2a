import { expect, test } from "vitest";
import { InputError } from "../../../engine/errors.ts";
import { importQuestionnaire } from "../../../engine/inputs/surveyjs.ts";
import { itemProblems } from "../../../engine/systems/survey/questionnaire.ts";
import { populace } from "../../support/cli.ts";
import { newFile, newFolder } from "../../support/files.ts";
import { fc } from "../../support/properties.ts";
import { inputFile } from "../../support/town.ts";

const read = (document: unknown) =>
  importQuestionnaire(
    inputFile("s.json", typeof document === "string" ? document : JSON.stringify(document)),
  );
const only = (element: object) => read({ pages: [{ elements: [{ name: "q", ...element }] }] }).items[0];

const SURVEY = {
  title: "Life",
  pages: [
    {
      name: "one",
      elements: [
        { type: "radiogroup", name: "mood", title: "Mood?", choices: ["Good", { value: 2, text: "=Bad" }] },
      ],
    },
    {
      elements: [
        {
          type: "panel",
          elements: [
            { type: "boolean", name: "happy" },
            { type: "comment", name: "why", title: { default: "Why?", fr: "Pourquoi ?" } },
          ],
        },
      ],
    },
  ],
};

test("pages and panels are read in order, with or without a byte order mark", () => {
  const { title, items, warnings } = read(`\uFEFF${JSON.stringify(SURVEY)}`);
  expect([title, warnings]).toEqual(["Life", []]);
  expect(items).toMatchObject([
    { id: "mood", type: "single", text: "Mood?", options: ["Good", "=Bad"] },
    { id: "happy", type: "yesNo", text: "happy" },
    { id: "why", type: "text", text: "Why?" },
  ]);
});

test.each([
  [{ type: "rating" }, { type: "rating", min: 1, max: 5 }],
  [
    { type: "rating", rateMin: 0, rateMax: 10, maxRateDescription: "Fully" },
    { min: 0, max: 10, maxLabel: "Fully" },
  ],
  [
    { type: "Rating", min_rating: "1", max_rating: "7" },
    { min: 1, max: 7 },
  ],
  [
    { type: "rating", rateValues: [0, 1, 2], minRateDescription: "Oppose" },
    { type: "rating", min: 0, max: 2, minLabel: "Oppose" },
  ],
  [{ type: "rating", rateMin: 0, rateMax: 0.3, rateStep: 0.1 }, { options: ["0", "0.1", "0.2", "0.3"] }],
  [
    { type: "panel", description: "Ana lost her job.", elements: [{ type: "text", name: "why" }] },
    { text: "Ana lost her job.\nwhy" },
  ],
  [
    { type: "rating", rateCount: 3 },
    { min: 1, max: 3 },
  ],
  [
    { type: "rating", rateMin: 0, rateMax: 100, rateStep: 50, minRateDescription: "Cold" },
    { type: "single", options: ["0 (Cold)", "50", "100"] },
  ],
  [
    { type: "rating", rateValues: [{ value: 1, text: "No" }, 2] },
    { type: "single", options: ["No", "2"] },
  ],
  [
    { type: "checkbox", choices: [1, 2], hasNone: true, showOtherItem: true, otherText: "Else" },
    { type: "multiple", options: ["1", "2", "Else", "None"] },
  ],
  [
    { type: "boolean", labelTrue: "Agree" },
    { type: "single", options: ["Agree", "No"] },
  ],
  [
    { type: "matrix", rows: ["Bus", { value: "t", text: "Taxi" }], columns: ["Bad", "Good"] },
    { type: "matrix", rows: ["Bus", "Taxi"], options: ["Bad", "Good"] },
  ],
  [
    { type: "comment", rows: 4, description: "Briefly." },
    { type: "text", text: "q\nBriefly." },
  ],
])("%j becomes %j", (element, item) => {
  expect(only(element)).toMatchObject(item);
});

test("whatever is left out or changed is named", () => {
  const { items, warnings } = read({
    questions: [
      { type: "text", name: "1. Your age?", visibleIf: "{a} = 1" },
      { type: "text", name: "1. Your age?" },
      { type: "file", name: "photo" },
      { type: "html", name: "intro" },
      {
        type: "dropdown",
        name: "country",
        choices: Array.from({ length: 40 }, (_, index) => `Country ${index}`),
      },
      { type: "dropdown", name: "remote", choicesByUrl: { url: "unset:" } },
      { type: "text", name: "secret", visible: false },
    ],
  });
  expect(items.map(({ id }) => id)).toEqual(["q1_Your_age", "q1_Your_age_2"]);
  for (const words of [
    "has a condition",
    "has the id q1_Your_age_2",
    "“photo” is of the type file",
    "“intro” asks nothing",
    "at most 26",
    "“remote” was left out",
    "“secret” is hidden",
  ])
    expect(warnings.join(" ")).toContain(words);
});

test.each([
  ["{", "is not JSON"],
  ["[1]", "is not a SurveyJS questionnaire"],
  ["{}", "has no question that agents can answer"],
  ['{"elements":[{"type":"rating","name":"r","rateMax":"many"}]}', "has “r” whose rateMax is wrong"],
  [`${'{"elements":['.repeat(50)}${"]}".repeat(50)}`, "nested more than 20 deep"],
])("%s is refused with its cause", (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test("any file gives questions that can be asked, or an error for the user", () => {
  const type = fc.constantFrom("text", "radiogroup", "checkbox", "boolean", "rating", "matrix", "panel");
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.array(fc.string()),
    fc.integer({ min: -5, max: 30 }),
  );
  const keys = fc.constantFrom(
    "name",
    "title",
    "choices",
    "rows",
    "columns",
    "rateMin",
    "rateMax",
    "rateStep",
    "rateValues",
    "elements",
  );
  const element = fc
    .tuple(type, fc.dictionary(keys, value, { maxKeys: 3 }))
    .map(([kind, rest]) => ({ type: kind, ...rest }));
  fc.assert(
    fc.property(fc.array(element, { maxLength: 3 }), (elements) => {
      try {
        const { items } = read({ elements });
        return (
          items.every((item) => [...itemProblems(item)].length === 0) &&
          new Set(items.map(({ id }) => id)).size === items.length
        );
      } catch (error) {
        return error instanceof InputError;
      }
    }),
  );
});

test("the command line imports a questionnaire, and fields it in a run or after one", () => {
  const workspace = newFolder();
  const { json: imported } = populace(
    workspace,
    "import",
    "survey",
    newFile("life.json", JSON.stringify(SURVEY)),
  );
  expect(imported).toEqual({ id: expect.stringMatching(/^life-/), counts: { questions: 3 }, warnings: [] });
  const outcomes = JSON.stringify([{ id: "happy", metric: "survey.share:imported/happy/1" }]);
  const { json: ran } = populace(
    workspace,
    "run",
    "polarization",
    "--smoke",
    "--survey",
    imported.id,
    "--set",
    "systems.survey={}",
    "--set",
    `outcomes=${outcomes}`,
  );
  expect(ran.runs[0].outcomes.happy).toBeTypeOf("number");
  const { json: fielded } = populace(workspace, "survey", ran.runs[0].id, imported.id, "--at", "8");
  expect([fielded.answers, fielded.mind, fielded.csv.includes(",'=Bad,")]).toEqual([6 * 3, "rules", true]);
});
