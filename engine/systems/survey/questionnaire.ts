import { z } from "zod";
import { count, entries, entryId, lines, oneOf, text, weights } from "../../kernel/parameters.ts";
import type { Scale } from "../../kernel/question.ts";
import type { Variable } from "../../kernel/system.ts";

export const MOST_ITEMS = 200;
/** A model answers with one letter. */
export const MOST_OPTIONS = 26;
const MOST_POINTS = 21;
const MOST_ROWS = 50;
export const LONGEST_QUESTION = 2000;

const ITEM_TYPES = {
  single: "Single choice",
  multiple: "Multiple choice",
  yesNo: "Yes or no",
  rating: "Rating",
  matrix: "Matrix",
  text: "Open text",
};
const YES_NO = ["Yes", "No"];

const when = (...types: (keyof typeof ITEM_TYPES)[]) => ({
  onlyWhen: ["type", ...types] as [string, ...string[]],
});
const wording = { readBy: "model" } as const;
const end = { min: -100, max: 100, ...when("rating") };

const items = entries(
  {
    title: "Questions",
    description: "Each is asked by itself, so no answer sways the next.",
    noun: "question",
    most: MOST_ITEMS,
  },
  {
    id: entryId("Names it in exports and outcomes."),
    type: oneOf({
      title: "Kind",
      description: "How it is answered.",
      options: ITEM_TYPES,
      default: "single",
    }),
    text: text({
      title: "Question",
      description: "As the respondent reads it.",
      limit: LONGEST_QUESTION,
      default: "How are you today?",
      ...wording,
    }),
    column: text({
      title: "Compare with people",
      description: "The column with the respondents' own answers. It is held out of the persona.",
      names: "trait",
      whenEmpty: "No column",
      default: "",
      ...when("single", "yesNo", "rating"),
    }),
    options: lines({
      title: "Answers",
      description: "One to a line.",
      most: MOST_OPTIONS,
      ...wording,
      ...when("single", "multiple", "matrix"),
    }),
    rows: lines({
      title: "Rows",
      description: "One statement to a line.",
      most: MOST_ROWS,
      ...wording,
      ...when("matrix"),
    }),
    min: count({ title: "Lowest point", description: "Of the scale.", default: 1, ...end }),
    max: count({
      title: "Highest point",
      description: `A scale has at most ${MOST_POINTS} points.`,
      default: 5,
      ...end,
    }),
    minLabel: text({
      title: "The lowest means",
      description: "In words.",
      default: "not at all",
      ...wording,
      ...when("rating"),
    }),
    maxLabel: text({
      title: "The highest means",
      description: "In words.",
      default: "very much",
      ...wording,
      ...when("rating"),
    }),
    weights: weights({
      title: "Answers under rules",
      description:
        "Rules cannot read. Give a weight for each answer, or for a multiple choice a chance from 0 to 1. Empty means even.",
      most: MOST_OPTIONS,
      readBy: "rules",
      ...when("single", "multiple", "yesNo", "rating", "matrix"),
    }),
    follows: text({
      title: "Or rules follow",
      description: "A state, whose range is laid over the scale.",
      names: "variable",
      whenEmpty: "No state",
      readBy: "rules",
      default: "",
      ...when("rating"),
    }),
  },
);

export const questionnaires = entries(
  {
    title: "Questionnaires",
    description: "Field them with waves on the timeline.",
    noun: "questionnaire",
    most: 50,
  },
  {
    id: entryId("Names it in waves."),
    title: text({
      title: "Title",
      description: "Respondents do not see it.",
      readBy: "model",
      default: "Questionnaire",
    }),
    items,
  },
);

export const itemSchema = items.unwrap().element;
export type Item = z.output<typeof itemSchema>;
export type Questionnaire = z.output<typeof questionnaires>[number];

/** One thing that is asked, with one answer. A matrix has one for each row, and a multiple choice for each option. */
export interface Ask {
  /** The item's id, with the row or option from 1 where there are several. */
  key: string;
  item: Item;
  /** The row or option. */
  part: string | null;
  wording: string;
  /** The possible answers in order. None for open text. */
  labels: string[];
  /** What is recorded for each: the point of a scale, 1 or 0 for yes or no, and else its place from 1. */
  codes: number[];
  weights: number[];
  scale?: Scale;
}

export function asksOf(item: Item): Ask[] {
  const { id, text: question, options, rows, min, max, minLabel, maxLabel, weights: stated } = item;
  const ask = (labels: string[], codes: number[]): Ask => ({
    key: id,
    item,
    part: null,
    wording: question,
    labels,
    codes,
    weights: stated.length > 0 ? stated : labels.map(() => 1),
  });
  const single = ask(
    options,
    options.map((_, index) => index + 1),
  );
  const yesOrNo = ask(YES_NO, [1, 0]);
  switch (item.type) {
    case "single":
      return [single];
    case "yesNo":
      return [yesOrNo];
    case "text":
      return [ask([], [])];
    case "rating": {
      const points = Array.from({ length: Math.max(0, max - min + 1) }, (_, step) => min + step);
      return [{ ...ask(points.map(String), points), scale: { min, max, minLabel, maxLabel } }];
    }
    case "matrix":
      return rows.map((part, row) => ({
        ...single,
        key: `${id}.${row + 1}`,
        part,
        wording: `${question}\n${part}`,
      }));
    case "multiple":
      return options.map((part, option) => {
        const chance = stated[option] ?? 1 / 2;
        const all = `${question}\nSeveral answers may apply: ${options.join("; ")}.\nDo you choose "${part}"?`;
        return { ...yesOrNo, key: `${id}.${option + 1}`, part, wording: all, weights: [chance, 1 - chance] };
      });
  }
}

/** By the setting at fault, what keeps an item from being asked. */
export function* itemProblems(
  item: Item,
  variables: Variable[] = [],
): Iterable<[setting: string, message: string]> {
  const { type, options, rows, min, max, weights: stated } = item;
  if (["single", "multiple", "matrix"].includes(type)) {
    if (options.length < 2) yield ["options", "must have at least two lines"];
    const repeated = options.find((option, index) => options.indexOf(option) < index);
    if (repeated !== undefined) yield ["options", `has “${repeated}” twice`];
  }
  if (type === "matrix" && rows.length === 0) yield ["rows", "must have at least one line"];
  if (type === "rating" && (max <= min || max - min >= MOST_POINTS))
    yield ["max", `must be from ${min + 1} to ${min + MOST_POINTS - 1}`];
  if (type === "rating" && variables.some(({ id, range }) => id === item.follows && !range))
    yield ["follows", "has no fixed range to lay over the scale"];
  if (type === "text" || stated.length === 0) return;

  const answers = type === "rating" ? max - min + 1 : type === "yesNo" ? YES_NO.length : options.length;
  if (stated.length !== answers)
    yield ["weights", `must be empty, or have ${answers} numbers, one for each answer`];
  else if (type === "multiple" && stated.some((chance) => chance > 1))
    yield ["weights", "must be chances from 0 to 1"];
  else if (type !== "multiple" && stated.every((weight) => weight === 0))
    yield ["weights", "must not all be 0"];
}
