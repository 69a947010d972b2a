import { missingTest, splitCoded } from "./coding.ts";
import type { Notation } from "./decimal-marks.ts";
import { namesUnorderedAnswers } from "./headings.ts";
import type { KnownColumn, KnownSurvey } from "./known-surveys.ts";
import type { ColumnMapping } from "./mapping.ts";
import { isCode, keyOf, NO_VALUE } from "./numbers.ts";
import { LONGEST_HEADING, type SheetColumn } from "./sheet.ts";
import { specialCodesAmong } from "./special-codes.ts";

const NO_ANSWER =
  /^(refused|refusal|no answer|not asked|not applicable|inapplicable|missing|(do not|don.?t) know|dk|prefer not to (say|answer))$/i;
/** Answers are listed for labelling and ordering up to these numbers, and always where the file labels them. */
const MOST_LISTED = { texts: 200, numbers: 30 };
/** Labels that no row has belong to a scale this short, and not to a list of all the world's regions. */
export const LONGEST_SCALE = 12;

/** Common scales, from low to high. A column whose answers are all on one is ordered by it. */
const SCALES = [
  "strongly disagree|disagree|somewhat disagree|slightly disagree|neither agree nor disagree|neutral|slightly agree|somewhat agree|agree|strongly agree",
  "strongly oppose|oppose|somewhat oppose|neither support nor oppose|neutral|somewhat support|support|strongly support",
  "extremely dissatisfied|very dissatisfied|dissatisfied|somewhat dissatisfied|neither satisfied nor dissatisfied|neutral|somewhat satisfied|satisfied|very satisfied|extremely satisfied",
  "extremely unlikely|very unlikely|unlikely|somewhat unlikely|neither likely nor unlikely|somewhat likely|likely|very likely|extremely likely",
  "never|rarely|sometimes|about half the time|often|most of the time|always",
  "none at all|a little|a moderate amount|a lot|a great deal",
  "definitely not|probably not|no|might or might not|maybe|yes|probably yes|definitely yes",
  "very low|low|medium|high|very high",
  "false|true",
].map((scale) => scale.split("|"));

type Answer = ColumnMapping["answers"][number];

const collator = new Intl.Collator("en", { numeric: true });
const codeIn = ({ value }: Answer) => Number(splitCoded(value).code);
const isNumber = (value: string) =>
  !isCode(value) && Number.isFinite(Number(value)) && String(Number(value)) === value;

function inOrder(answers: Answer[], scale: string[] | undefined): Answer[] {
  const placeOf = ({ value }: Answer) => scale?.indexOf(splitCoded(value).code.toLowerCase()) ?? 0;
  return answers.sort(
    (a, b) => placeOf(a) - placeOf(b) || codeIn(a) - codeIn(b) || collator.compare(a.value, b.value),
  );
}

function kindOf(column: SheetColumn, valid: Answer[], isOnScale: boolean): ColumnMapping["kind"] {
  const isCoded = valid.length > 0 && valid.every((answer) => Number.isFinite(codeIn(answer)));
  const labelled = valid.filter(({ value, label }) => label !== value).length;
  const isLong = column.numbers !== undefined || valid.length > LONGEST_SCALE;
  if (isCoded && labelled > (isLong ? valid.length / 2 : 0)) {
    const isUnordered = namesUnorderedAnswers(column.name) || valid.length > MOST_LISTED.numbers;
    return isUnordered && valid.length > 2 ? "categories" : "ordered";
  }
  if (valid.length > 0 && valid.every(({ value }) => isNumber(splitCoded(value).code))) return "number";
  return isOnScale ? "ordered" : "categories";
}

const regions = new Intl.DisplayNames("en", { type: "region", fallback: "none" });

/** DK and NA, where they stand among other countries' codes, for Denmark and Namibia. */
export function countriesLikeMissing(texts: string[]): string[] {
  const given = texts.filter(Boolean);
  const found = given.filter((text) => text === "DK" || text === "NA");
  const isCountry = (text: string) => /^[A-Z]{2}$/.test(text) && regions.of(text) !== undefined;
  return found.length > 0 && given.length > found.length && given.every(isCountry) ? found : [];
}

/** Such as 998 for “Not working”, among hours that have no labels. */
function labelledCodes(answers: Answer[]): string[] {
  const labelled = answers.filter(({ value, label }) => label !== value);
  if (labelled.length === 0 || !answers.every((answer) => Number.isFinite(codeIn(answer)))) return [];
  const special = specialCodesAmong(answers.map(codeIn));
  const codes = labelled.filter((answer) => special.includes(codeIn(answer)));
  const isMostlyBare = labelled.length - codes.length < (answers.length - codes.length) / 2;
  return isMostlyBare ? codes.map(({ value }) => value) : [];
}

/** Answers that differ only in their capitals get one spelling, at best as in Labour, and so become one. */
function spelledAlike(answers: Answer[]): Answer[] {
  const groups = Map.groupBy(answers, ({ label }) => label.toLowerCase());
  return answers.map(({ value, label }) => {
    const same = groups.get(label.toLowerCase())!;
    return { value, label: (same.find((each) => /^\p{Lu}\p{Ll}/u.test(each.label)) ?? same[0]!).label };
  });
}

/** A column's kind, answers and missing codes, from its values and from what is known of its survey. */
export function proposeColumn(
  column: SheetColumn,
  { mark: decimalMark, isText }: Notation,
  known: KnownColumn,
  survey: KnownSurvey | undefined,
): ColumnMapping {
  const labels = new Map([...Object.entries(known.labels ?? {}), ...(column.labels ?? [])]);
  const found = new Set(column.texts.filter(Boolean).map((text) => keyOf(text, decimalMark)));
  const values = new Set([
    ...found,
    ...(labels.size <= LONGEST_SCALE || column.numbers ? labels.keys() : []),
  ]);
  const answers = [...values].filter(Boolean).map((value) => {
    const { label } = splitCoded(labels.get(value)?.trim() || value);
    return { value, label: survey?.clutter ? label.replaceAll(survey.clutter, "") : label };
  });
  const declared = new Set([...(column.missing ?? []), ...(known.missing ?? [])]);
  const countries = countriesLikeMissing(column.texts);
  const isNoAnswer = ({ value, label }: Answer) =>
    declared.has(splitCoded(value).code) ||
    (!countries.includes(value) && (NO_VALUE.test(value) || NO_ANSWER.test(label)));
  const proposed: ColumnMapping = {
    name: column.name,
    title: known.title ?? (column.question?.slice(0, LONGEST_HEADING) || column.name),
    use: known.use ?? "persona",
    role: "none",
    kind: "categories",
    answers: [],
    missing: [
      ...new Set([
        ...answers.filter(isNoAnswer).map(({ value }) => value),
        ...labelledCodes(answers.filter((answer) => !isNoAnswer(answer))),
        ...(column.numbers ? declared : []),
      ]),
    ],
    negativeIsMissing: survey?.negativeIsMissing ?? false,
    ...(decimalMark && { decimalMark }),
  };

  if (isText) return proposed;

  const isMissing = missingTest(proposed);
  const valid = answers.filter(({ value }) => !isMissing(value));
  const scale =
    known.order ?? SCALES.find((steps) => valid.every(({ value }) => steps.includes(value.toLowerCase())));
  const kind = known.kind ?? kindOf(column, valid, valid.length > 1 && scale !== undefined);
  const isListed =
    answers.length <= MOST_LISTED[kind === "number" ? "numbers" : "texts"] ||
    (kind !== "number" && valid.some(({ value, label }) => label !== value));
  const missing = answers.filter(({ value }) => isMissing(value) && found.has(value));
  return {
    ...proposed,
    kind,
    answers: isListed ? [...inOrder(spelledAlike(valid), scale), ...inOrder(missing, undefined)] : [],
  };
}
