import type { Issue } from "../../errors.ts";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { frameOf } from "../../inputs/frame.ts";
import { labelOf, type Attribute, type Column } from "../../kernel/people.ts";
import { asksOf, MOST_OPTIONS, type Ask } from "../../systems/survey/questionnaire.ts";
import { comparedItems } from "./held-out.ts";
import type { Study } from "./schema.ts";

const MOST_QUOTED = 8;

/** A column's answers in the order of its scale, or else of the alphabet. */
export function answersIn(column: Column, cells: Attribute[]) {
  const codes = [...new Set(cells)].filter((cell) => cell !== null);
  const collator = new Intl.Collator("en", { numeric: true });
  return codes
    .sort((a, b) => Number(a) - Number(b) || collator.compare(String(a), String(b)))
    .map((code) => ({ code, label: labelOf(column, code)! }));
}

/**
 * Which of a question's answers each of the column's stands for: by its words, or else by its number. An arm that
 * rewords or translates every answer is matched by place. Nothing, if none of these fits.
 */
export function matchAnswers({ labels, codes, item }: Ask, answers: ReturnType<typeof answersIn>) {
  const plain = (text: string) => text.trim().toLowerCase();
  const matched = (by: "words" | "number" | "place", optionOf: (index: number) => number) => {
    const options = new Map(answers.map(({ code }, index) => [code as Attribute, optionOf(index)]));
    const unmatched = answers.filter(({ code }) => options.get(code)! < 0);
    for (const { code } of unmatched) options.delete(code);
    return { by, options, unmatched: unmatched.map(({ label }) => label) };
  };
  const byWords = matched("words", (index) => labels.map(plain).indexOf(plain(answers[index]!.label)));
  const isWhole = ({ options, unmatched }: typeof byWords) =>
    unmatched.length === 0 || options.size >= labels.length;
  if (isWhole(byWords)) return byWords;
  const byNumber = matched("number", (index) => codes.indexOf(Number(answers[index]!.code)));
  if (item.type !== "single") return isWhole(byNumber) ? byNumber : undefined;
  const areInPlace = answers.every(({ code }, index) => (byWords.options.get(code) ?? index) === index);
  return answers.length === labels.length && areInPlace ? matched("place", (index) => index) : undefined;
}

/** For each question of one arm's study that is compared with people, how its answers meet theirs. */
function matchesIn(study: Study, catalogue: Catalogue) {
  const items = comparedItems(study);
  if (items.length === 0) return [];
  const population = catalogue.get("population", study.population.source);
  const frame = frameOf(population, study.population);
  return items.map((item) => {
    const column = population.description.columns.find(({ id }) => id === item.column)!;
    const answers = answersIn(column, frame.valuesOf(column.id));
    const match = answers.length > 0 ? matchAnswers(asksOf(item)[0]!, answers) : undefined;
    return { item, column, answers, match };
  });
}

const quoted = (labels: string[]) =>
  labels
    .slice(0, MOST_QUOTED)
    .map((label) => `“${label}”`)
    .join(", ") + (labels.length > MOST_QUOTED ? ", …" : "");

/** For a study that is otherwise consistent. */
export function matchingIssues(study: Study, catalogue: Catalogue): Issue[] {
  return matchesIn(study, catalogue)
    .filter(({ match }) => match === undefined)
    .map(({ item, answers }) => ({
      path: `systems.survey.questionnaires.${item.questionnaire}.items.${item.id}.column`,
      message:
        answers.length === 0 || answers.length > MOST_OPTIONS
          ? `must have from 1 to ${MOST_OPTIONS} different answers, and has ${answers.length}`
          : `has answers that are not this question's: ${quoted(answers.map(({ label }) => label))}`,
    }));
}

/** Numbers can agree where meanings do not, so the user is told what a rating's ends meet. */
function howMatched({
  item,
  column,
  answers,
  match,
}: ReturnType<typeof matchesIn>[number]): string | undefined {
  const [first, last] = [answers[0]!, answers.at(-1)!];
  if (match!.by === "place")
    return `The answers to “${item.id}” are matched with ${column.title} by their order: ${quoted(answers.map(({ label }) => label))}.`;
  if (item.type === "single") return undefined;
  const [low, high] = item.type === "rating" ? [item.min, item.max] : [0, 1];
  if (item.type === "rating" && (Number(first.code) > low || Number(last.code) < high))
    return `“${item.id}” runs from ${low} to ${high}, but people's answers in ${column.title} only from ${first.code} to ${last.code}. Check that it is the same scale.`;
  if (match!.by !== "number" || !column.labels) return undefined;
  const [own, theirs] = [
    item.type === "rating" ? [item.minLabel, item.maxLabel] : ["No", "Yes"],
    [low, high].map((end) => labelOf(column, end)),
  ];
  return `“${item.id}” is matched with ${column.title} by number: “${own[0]}” with “${theirs[0]}”, and “${own[1]}” with “${theirs[1]}”. Check that these agree.`;
}

export function matchingOddities(study: Study, catalogue: Catalogue): string[] {
  return matchesIn(study, catalogue).flatMap((matched) => {
    const { item, column, match } = matched;
    return [
      howMatched(matched),
      match!.unmatched.length > 0 &&
        `“${item.id}” does not offer ${quoted(match!.unmatched)}, so people who said that count as giving no answer.`,
      item.text === column.title &&
        !/\s/.test(item.text) &&
        `The question “${item.text}” is only its column's name. Word it as the people read it.`,
    ].filter((oddity) => typeof oddity === "string");
  });
}
