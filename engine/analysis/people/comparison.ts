import { InputError } from "../../errors.ts";
import { surveyData, wavesOf, type SurveyData } from "../../fieldwork/responses.ts";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { frameOf, type Frame } from "../../inputs/frame.ts";
import type { PopulationDescription } from "../../inputs/population.ts";
import { labelOf, type Column } from "../../kernel/people.ts";
import { variablesIn } from "../../minds/prompts/templates.ts";
import type { Workspace } from "../../store/workspace.ts";
import { answersIn, matchAnswers, matchingOddities } from "../../study/design/answer-matching.ts";
import { resolveArm } from "../../study/design/arms.ts";
import { comparedItems, heldOutIn } from "../../study/design/held-out.ts";
import { leaksIn } from "../../study/design/leaks.ts";
import type { Study } from "../../study/design/schema.ts";
import { asksOf } from "../../systems/survey/questionnaire.ts";
import { grouping, MOST_GROUPS } from "../groups.ts";
import { crossValidated, termOf, type Problem } from "./regression.ts";
import { poweredShares, tally, type Played, type Respondent } from "./tallies.ts";
import { weightedMean, weightOf } from "./weighted.ts";

const MOST_PREDICTORS = 40;
const MOST_FITS_KEPT = 20;
const inTrainingData = ({ survey }: PopulationDescription) =>
  `${survey ? `These data are from a public survey (${survey}), and` : "A public survey"} may be in the model's training data. A close match can then be recall, and says little about new questions.`;
const NOT_ONE_STEP =
  "Other systems are on, so answers may depend on what other agents did. Prediction-powered intervals hold only for one-step answers, and are left out.";
const BY_A_SURROGATE =
  "A surrogate gave most of these answers, so they test it and the model together. It may tell people apart less than the model does.";
const NARROWED = "The wave is aimed at a subgroup, so the people are only those whom its agents played.";

interface Facilities {
  workspace: Workspace;
  catalogue: Catalogue;
}

export interface ComparisonQuery {
  study: string;
  arm: string;
  wave: string;
  question: string;
  /** A column that defines subgroups, or empty. */
  by: string;
}

/** Each question that some wave of some arm asks, and that names a column. */
export function comparedQuestions(study: Study) {
  return study.arms.flatMap(({ id: arm }) => {
    const resolved = resolveArm(study, arm);
    return wavesOf(resolved).flatMap(({ id: wave, questionnaire }) =>
      comparedItems(resolved)
        .filter((item) => item.questionnaire === questionnaire.id)
        .map(({ id, text }) => ({ arm, wave, question: id, text })),
    );
  });
}

/** The regression is given what the model was: the columns of the persona. */
function predictorsIn(study: Study, columns: Column[], frame: Frame) {
  const heldOut = heldOutIn(study, columns);
  const named = variablesIn(study.mind.persona);
  const hasFacts = study.mind.persona === "" || named.includes("facts");
  const isTold = ({ id, use, role = "age" }: Column) =>
    named.includes(id) || named.includes(`is.${id}`) || (hasFacts && use === undefined && role === "age");
  return columns
    .values()
    .filter((column) => isTold(column) && !heldOut.has(column.id))
    .map(({ id, title, middle }) => ({ id, title, term: termOf(frame.valuesOf(id), middle !== undefined) }))
    .filter(({ term }) => term !== undefined)
    .take(MOST_PREDICTORS)
    .toArray();
}

const fits = new Map<string, ReturnType<typeof crossValidated>>();

/** A fit takes about a second, and is the same for every subgroup and most arms. */
function fitOnce(key: unknown, problem: Problem) {
  const text = JSON.stringify(key);
  if (fits.size >= MOST_FITS_KEPT && !fits.has(text)) fits.clear();
  if (!fits.has(text)) fits.set(text, crossValidated(problem));
  return fits.get(text)!;
}

/** Of a wave that repeats, its last time. Characters are nobody's respondents. */
function answersOf({ run, responses, respondents }: SurveyData, question: string) {
  const last = responses.at(-1)?.time;
  return responses
    .filter(
      ({ time, key, agent, code }) =>
        time === last && key === question && code !== null && !respondents[agent]!.isCharacter,
    )
    .map(({ agent, code }) => ({ ...respondents[agent]!, replicate: run.replicate, code: code! }));
}

function subgroupsOf(column: Column, frame: Frame, options: number, played: Played[], people: Respondent[]) {
  const groups = frame.valuesOf(column.id).map((value) => ({
    value,
    label: column.labels || typeof value === "string" ? labelOf(column, value) : null,
  }));
  const { nameOf, names } = grouping(groups);
  const split = <Row extends Respondent>(rows: Row[]) => Map.groupBy(rows, ({ row }) => nameOf(groups[row]!));
  const [playedIn, peopleIn] = [split(played), split(people)];
  const rows = names.flatMap((group) => {
    const tallied = tally(options, playedIn.get(group) ?? [], peopleIn.get(group) ?? []);
    return tallied ? { group, ...tallied } : [];
  });
  const shown = rows.slice(0, MOST_GROUPS);
  const meanScore = (side: "agents" | "regression") => {
    const scored = rows.flatMap(({ scores, respondents }) =>
      scores[side] === null ? [] : { score: scores[side], weight: respondents },
    );
    return scored.length > 0 ? weightedMean(scored, ({ score }) => score) : null;
  };
  const scores = { agents: meanScore("agents"), regression: meanScore("regression") };
  return { rows: shown, scores, leftOut: peopleIn.size - shown.length };
}

/** One arm's finished answers to one question, beside the people's own and a regression's. */
export async function compareWithPeople(facilities: Facilities, query: ComparisonQuery) {
  const study = resolveArm(facilities.workspace.study(query.study).document, query.arm);
  const wave = wavesOf(study).find(({ id }) => id === query.wave);
  const item = comparedItems(study).find(
    ({ id, questionnaire }) => id === query.question && questionnaire === wave?.questionnaire.id,
  );
  if (wave === undefined || item === undefined)
    throw new InputError(
      "no-such-question",
      `${query.wave} has no question “${query.question}” that names a column.`,
    );
  if (!facilities.catalogue.list("population").some(({ id }) => id === study.population.source))
    throw new InputError(
      "no-such-population",
      "The comparison needs the people's own answers, and their file is not in this workspace.",
    );

  const population = facilities.catalogue.get("population", study.population.source);
  const { columns } = population.description;
  const frame = frameOf(population, study.population);
  const column = columns.find(({ id }) => id === item.column)!;
  const ask = asksOf(item)[0]!;
  const cells = frame.valuesOf(column.id);
  const match = matchAnswers(ask, answersIn(column, cells))!;
  const answers = cells.map((cell) => match.options.get(cell) ?? null);
  const options = ask.labels.length;
  const predictors = predictorsIn(study, columns, frame);
  const ids = predictors.map(({ id }) => id);
  const chancesOf = await fitOnce([study.population, column.id, options, [...match.options], ids], {
    terms: predictors.map(({ term }) => term!),
    answers,
    options,
    weights: frame.weights,
  });

  const rowOf = new Map(frame.ids.map((id, row) => [id, row]));
  const played = Array.from(surveyData(facilities, query.study, wave.id))
    .filter(({ run }) => run.arm === query.arm && run.result !== null && run.result.byHand === 0)
    .flatMap((data) => answersOf(data, item.id))
    .map(({ sourceId, weight, replicate, code }): Played => {
      const row = rowOf.get(sourceId)!;
      return {
        row,
        weight,
        replicate,
        own: answers[row]!,
        answer: ask.codes.indexOf(code),
        chances: chancesOf(row),
      };
    });
  const isNarrowed = wave.entry.who.agents.length + wave.entry.who.where.length > 0;
  const people = isNarrowed
    ? Array.from(Map.groupBy(played, ({ row }) => row).values(), (times) => ({
        ...times[0]!,
        weight: weightOf(times),
      }))
    : answers.map((own, row) => ({ row, own, weight: frame.weights[row]! }));
  const isOneStep = Object.keys(study.systems).length === 1;
  const by = columns.find(({ id }) => id === query.by);
  return {
    text: item.text,
    column: column.title,
    labels: ask.labels,
    isWeighted: frame.isWeighted,
    predictors: predictors.map(({ id, title }) => ({ id, title })),
    columns: columns
      .filter(({ id, role = "age" }) => role === "age" && id !== column.id)
      .map(({ id, title }) => ({ id, title })),
    overall: tally(options, played, people) ?? null,
    subgroups: by ? subgroupsOf(by, frame, options, played, people) : null,
    withoutAnswer: people.filter(({ own }) => own === null).length,
    powered: isOneStep ? poweredShares(options, played) : null,
    warnings: [
      ...leaksIn(study, population.description),
      ...matchingOddities(study, facilities.catalogue),
      study.mind.kind !== "rules"
        ? inTrainingData(population.description)
        : "Rules cannot read, and answer by the distribution that the questionnaire states.",
      ...(study.mind.kind === "mixture" ? [BY_A_SURROGATE] : []),
      ...(isNarrowed ? [NARROWED] : []),
      ...(!isOneStep && answers.includes(null) ? [NOT_ONE_STEP] : []),
    ],
  };
}
