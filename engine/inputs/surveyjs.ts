import { z } from "zod";
import { ENTRY_ID } from "../kernel/parameters.ts";
import { itemProblems, itemSchema, MOST_ITEMS, type Item } from "../systems/survey/questionnaire.ts";
import { badFile, type InputFile } from "./files.ts";
import { readJsonFile, STOP_EARLY } from "./json.ts";

const LARGEST_BYTES = 5_000_000;
const DEEPEST_PANELS = 20;
const LONGEST_STEM = 34;
const MOST_STEPS = 1000;
const ROUNDING = 1e-9;
/** Elements that ask nothing. */
const DISPLAYS = ["html", "image", "expression", "empty"];
/** Each needs an earlier answer or a server, and every question is asked by itself. */
const LOGIC = ["visibleIf", "enableIf", "choicesVisibleIf", "rowsVisibleIf", "columnsVisibleIf"];
const SPECIAL_CHOICES = [
  ["showOtherItem", "hasOther", "otherText", "Other"],
  ["showNoneItem", "hasNone", "noneText", "None"],
  ["showRefuseItem", "showRefuseItem", "refuseText", "Refuse to answer"],
  ["showDontKnowItem", "showDontKnowItem", "dontKnowText", "Don't know"],
] as const;

export interface QuestionnaireDescription {
  id: string;
  title: string;
  items: Item[];
}

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
/** A text, or one for each language, of which the default or else the first is taken. */
const localised = z.union([
  scalar,
  z
    .record(z.string(), z.string())
    .transform((texts) => texts.default ?? texts.en ?? Object.values(texts)[0] ?? ""),
]);
const choice = z.union([
  scalar.transform((text) => ({ value: text, text })),
  z
    .object({ value: scalar.optional(), text: localised.optional() })
    .transform(({ value = "", text }) => ({ value, text: text?.trim() || value })),
]);
const choices = z.array(choice, "must be a list of answers").optional();
const bound = z
  .union([z.number(), z.string().trim().min(1).transform(Number).pipe(z.number())], "must be a number")
  .nullish();

const element = z.looseObject({
  type: z.string().trim().toLowerCase().optional(),
  name: scalar.optional(),
  title: localised.nullish(),
  description: localised.nullish(),
  visible: z.boolean().optional(),
  choices,
  rows: z.union([z.number().transform(() => undefined), choices]).optional(),
  columns: choices,
  rateValues: choices,
  rateMin: bound,
  rateMax: bound,
  rateStep: bound,
  rateCount: bound,
  min_rating: bound,
  max_rating: bound,
  minRateDescription: localised.optional(),
  maxRateDescription: localised.optional(),
  labelTrue: localised.optional(),
  labelFalse: localised.optional(),
  pages: z.array(z.unknown(), "must be a list").optional(),
  elements: z.array(z.unknown(), "must be a list").optional(),
  questions: z.array(z.unknown(), "must be a list").optional(),
});
type Element = z.output<typeof element>;

const texts = (list: Element["choices"] = []) => list.map(({ text }) => text);

function rating(source: Element): Partial<Item> {
  const { rateValues, minRateDescription: minLabel, maxRateDescription: maxLabel } = source;
  const listed = texts(rateValues);
  const isPlain = listed.every(
    (text, index) => Number.isInteger(Number(text)) && Number(text) === Number(listed[0]) + index,
  );
  const withEnds = (points: string[]) =>
    points.map((point, index) => {
      const label = index === 0 ? minLabel : index === points.length - 1 && maxLabel;
      return label ? `${point} (${label})` : point;
    });
  if (!isPlain) return { type: "single", options: withEnds(listed) };
  if (listed.length > 0)
    return rating({
      ...source,
      rateValues: [],
      rateMin: Number(listed[0]),
      rateMax: Number(listed.at(-1)),
      rateStep: 1,
    });

  const min = source.rateMin ?? source.min_rating ?? 1;
  const step = source.rateStep ?? 1;
  const max =
    source.rateMax ?? source.max_rating ?? (source.rateCount ? min + step * (source.rateCount - 1) : 5);
  if (step === 1)
    return {
      type: "rating",
      min,
      max,
      minLabel: minLabel || "the lowest",
      maxLabel: maxLabel || "the highest",
    };
  const points = Math.max(0, Math.min(MOST_STEPS, Math.floor((max - min) / step + ROUNDING) + 1));
  const steps = Array.from({ length: points }, (_, index) => String(Number((min + index * step).toFixed(6))));
  return { type: "single", options: withEnds(steps) };
}

/** Nothing, for a type that has no counterpart. */
function answersOf(source: Element): Partial<Item> | undefined {
  const special = SPECIAL_CHOICES.filter(([flag, older]) => (source[flag] ?? source[older]) === true);
  const options = [
    ...texts(source.choices),
    ...special.map(([, , name, usual]) => localised.safeParse(source[name]).data || usual),
  ];
  const { labelTrue, labelFalse } = source;
  switch (source.type) {
    case "radiogroup":
    case "dropdown":
    case "buttongroup":
      return { type: "single", options };
    case "checkbox":
    case "tagbox":
      return { type: "multiple", options };
    case "boolean":
      return labelTrue || labelFalse
        ? { type: "single", options: [labelTrue || "Yes", labelFalse || "No"] }
        : { type: "yesNo" };
    case "rating":
      return rating(source);
    case "matrix":
      return source.cellType === "checkbox"
        ? undefined
        : { type: "matrix", rows: texts(source.rows), options: texts(source.columns) };
    case "text":
    case "comment":
      return { type: "text" };
    default:
      return undefined;
  }
}

function* questionsIn(file: InputFile, node: unknown, warnings: string[], depth = 0): Iterable<Element> {
  if (depth > DEEPEST_PANELS) throw badFile(file, `has panels nested more than ${DEEPEST_PANELS} deep.`);
  const parsed = element.safeParse(node, STOP_EARLY);
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    const name = z.object({ name: z.string() }).safeParse(node).data?.name;
    if (path.length === 0)
      throw badFile(file, "is not a SurveyJS questionnaire, which is a JSON object with pages of elements.");
    throw badFile(
      file,
      `has ${name ? `“${name}”` : "an element"} whose ${path.join(".")} is wrong: ${message}.`,
    );
  }
  const source = parsed.data;
  const label = `“${source.name ?? source.title ?? source.type ?? "A page"}”`;
  if (source.visible === false)
    return void warnings.push(`${label} is hidden in the file, and was left out.`);
  if (LOGIC.some((key) => source[key]))
    warnings.push(`${label} has a condition, which was dropped. Every respondent is asked.`);
  const inner = source.pages ?? source.elements ?? source.questions;
  if (inner === undefined && source.type !== undefined && source.type !== "panel") return yield source;
  if (inner === undefined && (source.choices || source.rows))
    throw badFile(file, `has ${label}, which has no type.`);
  // A page or panel often holds the story that its questions are about.
  const story = depth > 0 ? source.description?.trim() : undefined;
  if (depth === 0 && source.description)
    warnings.push("The questionnaire's own description is not shown to agents.");
  for (const child of inner ?? []) {
    for (const question of questionsIn(file, child, warnings, depth + 1)) {
      const wording = question.title?.trim() || question.name;
      yield story && wording ? { ...question, title: `${story}\n${wording}` } : question;
    }
  }
}

function idFor(name: string, taken: Item[]): string {
  const isFree = (id: string) => ENTRY_ID.test(id) && !taken.some((item) => item.id === id);
  const plain = name
    .replaceAll(/[^\w-]+/g, "_")
    .replaceAll(/^_+|_+$/g, "")
    .slice(0, LONGEST_STEM);
  const stem = /^[A-Za-z]/.test(plain) ? plain : `q${plain || taken.length + 1}`;
  let id = isFree(name) ? name : stem;
  for (let number = 2; !isFree(id); number++) id = `${stem}_${number}`;
  return id;
}

/** Reads a SurveyJS questionnaire. Whatever cannot be asked as written is named in a warning. */
export function importQuestionnaire(file: InputFile) {
  const document = readJsonFile(file, LARGEST_BYTES);
  const warnings: string[] = [];
  const items: Item[] = [];
  for (const source of questionsIn(file, document, warnings)) {
    const name = source.name ?? "";
    const label = `“${name || source.title || source.type}”`;
    const answers = answersOf(source);
    if (answers === undefined) {
      const why = DISPLAYS.includes(source.type!)
        ? "asks nothing"
        : `is of the type ${source.type}, which agents cannot answer`;
      warnings.push(`${label} ${why}, and was left out.`);
      continue;
    }
    if (items.length === MOST_ITEMS) throw badFile(file, `has more than ${MOST_ITEMS} questions.`);
    const id = idFor(name, items);
    const text = [source.title?.trim() || name, source.description].filter(Boolean).join("\n");
    const { data: item, error } = itemSchema.safeParse({ id, text, ...answers });
    const [setting, message] = item
      ? ([...itemProblems(item)][0] ?? [])
      : [String(error.issues[0]!.path[0]), error.issues[0]!.message];
    if (item === undefined || message !== undefined) {
      warnings.push(`${label} was left out: its ${setting} ${message!.replace("lines", "entries")}.`);
      continue;
    }
    if (id !== name && name !== "") warnings.push(`${label} has the id ${id}.`);
    if (source.type === "rating" && item.type !== "rating")
      warnings.push(`${label} is asked as a single choice, so it has shares and no mean.`);
    if (source.maxSelectedChoices || source.minSelectedChoices)
      warnings.push(`${label} limits how many answers are chosen, which is not enforced.`);
    if (
      item.type === "multiple" &&
      SPECIAL_CHOICES.slice(1).some(([flag, older]) => source[flag] ?? source[older])
    )
      warnings.push(`${label} has an answer that excludes the others, which is not enforced.`);
    if (/\{[^{}]+\}/.test(text)) warnings.push(`${label} has a {placeholder}, which is asked as it stands.`);
    items.push(item);
  }
  if (items.length === 0)
    throw badFile(
      file,
      `has no question that agents can answer. ${warnings[0] ?? "It needs pages of elements."}`,
    );
  return { title: element.parse(document).title?.trim() || undefined, items, warnings };
}
