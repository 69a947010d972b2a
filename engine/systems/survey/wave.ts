import type { Metric } from "../../kernel/metric.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import { total } from "../../kernel/shares.ts";
import type { Step } from "../../kernel/system.ts";
import type { World } from "../../kernel/world.ts";
import { answered } from "./events.ts";
import { asksOf, type Ask, type Questionnaire } from "./questionnaire.ts";
import { answerFreely, giveARating, pickAnAnswer } from "./questions.ts";

export const share: Metric = {
  id: "survey.share",
  title: "Survey share",
  unit: "share",
  description: "Share of a wave's valid answers to a question that have one code, by the agents' weights.",
  by: { title: "Wave/question/code" },
};
export const meanAnswer: Metric = {
  id: "survey.mean",
  title: "Survey mean",
  unit: "points",
  description:
    "Mean code of a wave's valid answers to a rating or to a row of a matrix, by the agents' weights.",
  by: { title: "Wave/question" },
};

export const hasMean = ({ item }: Ask) => item.type === "rating" || item.type === "matrix";

/** A state that lies between two points of the scale is shared between them, so the mean answer follows it. */
function weightsFor(world: World, { item, codes, weights }: Ask, agent: number): number[] {
  const followed =
    item.type === "rating" &&
    world.selves.levels.variables.find(({ variable }) => variable.id === item.follows);
  const level = followed ? world.level(followed.variable, agent) : undefined;
  if (!followed || level === undefined) return weights;
  const [low, high] = followed.variable.range!;
  const position = ((level - low) / (high - low)) * (codes.length - 1);
  return codes.map((_, index) => Math.max(0, 1 - Math.abs(index - position)));
}

function* put(
  world: World,
  ask: Ask,
  respondents: number[],
): Step<{ code: number | null; text: string | null }[]> {
  const { wording, labels, codes, scale } = ask;
  const moment = world.calendar.describe(world.now);
  const cases = respondents.map((agent) => ({
    agent,
    features: { moment, wording, labels, scale, weights: weightsFor(world, ask, agent) },
  }));
  if (labels.length === 0)
    return (yield* world.say(answerFreely, null, cases)).map((text) => ({ code: null, text }));
  if (scale) return (yield* world.rate(giveARating, null, cases)).map((code) => ({ code, text: null }));
  return (yield* world.choose(pickAnAnswer, null, cases)).map((index) => ({
    code: codes[index ?? -1] ?? null,
    text: null,
  }));
}

/** Asks, records and measures. It draws by keys of its own and touches no state, so the run goes on as it would have. */
export function* field(world: World, wave: string, { items }: Questionnaire, respondents: number[]): Step {
  for (const ask of items.flatMap(asksOf)) {
    const answers = yield* put(world, ask, respondents);
    for (const [index, agent] of respondents.entries())
      world.record(answered, agent, OUTSIDER, { wave, key: ask.key, ...answers[index]! });

    const valid = answers.flatMap(({ code }, index) =>
      code === null ? [] : { code, weight: world.people.weight(respondents[index]!) },
    );
    if (valid.length === 0) continue;
    const meanOf = (valueOf: (code: number) => number) =>
      total(valid.map(({ code, weight }) => weight * valueOf(code))) /
      total(valid.map(({ weight }) => weight));
    for (const code of ask.codes)
      world.measure(
        share,
        meanOf((given) => Number(given === code)),
        `${wave}/${ask.key}/${code}`,
      );
    if (hasMean(ask)) world.measure(meanAnswer, meanOf(Number), `${wave}/${ask.key}`);
  }
}
