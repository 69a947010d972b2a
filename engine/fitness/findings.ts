import { combinations } from "simple-statistics";
import type { TokenMeter } from "../minds/language-model.ts";
import { disagreement, isNotable } from "./agreement.ts";
import { figureOf, type Figure } from "./figure.ts";
import { gradeOf, type Graded } from "./grades.ts";
import { exactly, UNMEASURED, type Measure } from "./measure.ts";
import { isDrawn, METHOD_NAMES } from "./methods.ts";
import type { Pass } from "./panel.ts";
import * as score from "./scores.ts";

/** All that a check saw. The long run and the games are left out if no method gets valid answers. */
export interface Evidence {
  /** One for each method, in their order. */
  passes: Pass[];
  recommended: Pass | undefined;
  longRun: Pass | undefined;
  memories: number;
  games: Figure[];
  tokens: Omit<TokenMeter, "reusedTokens">;
}

export interface Section {
  title: string;
  figures: Figure[];
}

function graded(id: Graded, title: string, measure: Measure, meaning: string): Figure {
  const unit = id === "drift" ? "points" : "share";
  return figureOf({ id, title, meaning, unit, grade: gradeOf(id, measure) }, measure);
}

function validity({ passes, longRun }: Evidence, judged: Pass): Figure[] {
  const weighed = passes.find(({ method }) => method === "probabilities");
  const failed = graded(
    "failed",
    "Failed answers",
    score.failedShare([...judged.replies, ...(longRun?.replies ?? [])]),
    "The share of answers that a study could not have used.",
  );
  // A server may give no probabilities.
  if (weighed === undefined) return [failed];
  const mass = graded(
    "validMass",
    "Valid-answer mass",
    score.validMass(weighed),
    "The probability that the model puts on an allowed answer when nothing forces it to.",
  );
  // A grammar gets an answer out of a model that would rather say something else, which leaves a doubt.
  const isForced = judged !== weighed && mass.grade === "unfit";
  return [isForced ? { ...mass, grade: "doubtful" } : mass, failed];
}

function order(judged: Pass): Figure {
  const meaning = isDrawn(judged.method)
    ? "The share of draws that follow a position when the options change places, where 0% is none."
    : "The share of an answer that moves when the options change places, where 100% follows position alone.";
  return graded("orderGap", "Order gap", score.orderGap(judged), meaning);
}

function agreement(passes: Pass[]): Figure[] {
  const gaps = combinations(passes, 2).map(([a, b]) => {
    const gap = disagreement(a!, b!);
    const beyond = isDrawn(a!.method) || isDrawn(b!.method) ? ", beyond what sampling explains" : "";
    const conclusion = isNotable(gap) ? "results will depend on the method" : "no clear disagreement";
    const meaning =
      gap.estimate === null
        ? "No question got a valid answer by both methods."
        : `How far apart they put the answers${beyond}: ${conclusion}.`;
    const title = `Gap between ${METHOD_NAMES[a!.method]} and ${METHOD_NAMES[b!.method]}`;
    return figureOf({ id: `gap.${a!.method}.${b!.method}`, title, meaning }, gap);
  });
  const scores = passes.map((pass) => {
    const failed = pass.replies.length - score.validOf(pass.replies).length;
    const title = `Persona score by ${METHOD_NAMES[pass.method]}`;
    const meaning = `Recall and opinion together, where chance is 50%; ${failed} of ${pass.replies.length} answers failed.`;
    return figureOf({ id: `persona.${pass.method}`, title, meaning }, score.personaScore(pass));
  });
  return [...gaps, ...scores];
}

function persona(judged: Pass): Figure[] {
  return [
    graded(
      "recall",
      "Recall of the persona",
      score.personaScore(judged, "recall"),
      "The chance of the right answer about a fact in the persona, where ignoring it scores 50%.",
    ),
    graded(
      "opinion",
      "Opinion follows party",
      score.personaScore(judged, "opinion"),
      "The chance that a strong partisan takes their party's side, where ignoring the persona scores 50%.",
    ),
  ];
}

function drift({ longRun, memories }: Evidence, judged: Pass): Figure {
  const figure = graded(
    "drift",
    "Drift from the persona",
    longRun ? score.drift(judged, longRun) : UNMEASURED,
    `How far the persona score falls once ${memories} everyday memories fill the prompt.`,
  );
  const hadNothingToLose = figure.grade === "fit" && persona(judged).every(({ grade }) => grade === "unfit");
  if (!hadNothingToLose) return figure;
  return {
    ...figure,
    grade: null,
    meaning: "The model hardly followed the persona, so it had little to lose.",
  };
}

function spread(judged: Pass): Figure[] {
  const ofDistributions = (meaning: string) =>
    isDrawn(judged.method) ? "Single draws cannot tell this from chance." : meaning;
  return [
    graded(
      "difference",
      "Difference between agents",
      score.differenceBetweenAgents(judged),
      ofDistributions("How far apart two agents' opinions are, where 0% makes them all one person."),
    ),
    graded(
      "commonest",
      "Share of the commonest answer",
      score.commonestShare(judged),
      "How much of an evenly divided panel's opinion falls on one option, where 100% is collapse.",
    ),
    graded(
      "evenness",
      "Evenness of an answer",
      score.evenness(judged),
      ofDistributions(
        "How evenly an agent spreads over the options, from 0% for certainty to 100% for dice.",
      ),
    ),
  ];
}

function speed({ passes, longRun, tokens }: Evidence): Figure[] {
  const timed = (id: string, title: string, meaning: string, { seconds, replies }: Pass) =>
    figureOf({ id, title, meaning, unit: "seconds" }, exactly(seconds / replies.length, replies.length));
  const answers = [...passes, ...(longRun ? [longRun] : [])].flatMap(({ replies }) => replies).length;
  const rate = (id: string, title: string, meaning: string, done: number, milliseconds: number) =>
    figureOf(
      { id, title, meaning, unit: "tokens a second" },
      milliseconds > 0 ? exactly((1000 * done) / milliseconds, answers) : UNMEASURED,
    );
  const afterLongRun = "The same by the recommended method, with the reading of the memories.";
  return [
    ...passes.map((pass, index) =>
      timed(
        `seconds.${pass.method}`,
        `An answer by ${METHOD_NAMES[pass.method]}`,
        `The time for a question in both orders${index === 0 ? ", with the first reading of each persona" : ""}.`,
        pass,
      ),
    ),
    ...(longRun ? [timed("seconds.longRun", "An answer after a long run", afterLongRun, longRun)] : []),
    rate(
      "reading",
      "Reading",
      "How fast new prompt text is read.",
      tokens.readTokens,
      tokens.readMilliseconds,
    ),
    rate(
      "writing",
      "Writing",
      "How fast replies are written, over all that are written at once.",
      tokens.writtenTokens,
      tokens.writeMilliseconds,
    ),
  ];
}

/** The model is judged as the recommended method reads it. */
export function sectionsOf(evidence: Evidence): Section[] {
  const judged = evidence.recommended ?? evidence.passes[0]!;
  const sections = [
    { title: "Valid answers", figures: validity(evidence, judged) },
    { title: "Order of the options", figures: [order(judged)] },
    { title: "Response to the persona", figures: [...persona(judged), drift(evidence, judged)] },
    { title: "Spread", figures: spread(judged) },
    { title: "Ways of reading a choice", figures: agreement(evidence.passes) },
    { title: "Games beside people", figures: evidence.games },
    { title: "Speed", figures: speed(evidence) },
  ];
  return sections.filter(({ figures }) => figures.length > 0);
}
