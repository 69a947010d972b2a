import {
  predictionPowered,
  scoreOf,
  shareOverReplicates,
  weightedMean,
  weightedShare,
  weightOf,
} from "./weighted.ts";

/** With fewer, the normal approximation behind a prediction-powered interval is not to be trusted. */
const FEWEST = { labelled: 30, unlabelled: 10 };

/** A row of the population. Answers are indices of the question's options. */
export interface Respondent {
  row: number;
  weight: number;
  own: number | null;
}

/** One agent's valid answer, beside that of the respondent whom it played and the regression's chances for them. */
export interface Played extends Respondent {
  replicate: number;
  answer: number;
  chances: number[];
}

/** The shares of agents, people and the regression in one group, and how near the first and last come. */
export function tally(options: number, played: Played[], everyone: Respondent[]) {
  const answered = everyone.filter(({ own }) => own !== null);
  if (played.length === 0 || answered.length === 0) return undefined;
  const indices = Array.from({ length: options }, (_, option) => option);
  const agents = indices.map((option) => shareOverReplicates(played, ({ answer }) => answer === option));
  const people = indices.map((option) => weightedShare(answered, ({ own }) => Number(own === option)));
  const regression = indices.map((option) => weightedMean(played, ({ chances }) => chances[option]!));
  const truth = people.map(({ estimate }) => estimate);
  const known = played.filter(({ own }) => own !== null);
  return {
    answers: played.length,
    respondents: answered.length,
    agents,
    people,
    regression,
    scores: {
      agents: scoreOf(
        agents.map(({ estimate }) => estimate),
        truth,
      ),
      regression: scoreOf(regression, truth),
    },
    /** How often a drawn answer is the respondent's own. `guess` draws from the group's true shares. */
    agreement:
      known.length === 0
        ? null
        : {
            agents: weightedMean(known, ({ answer, own }) => Number(answer === own)),
            regression: weightedMean(known, ({ chances, own }) => chances[own!]!),
            guess: weightedMean(known, ({ own }) => truth[own!]!),
          },
  };
}

/** Over the respondents whom agents played. One who was played several times counts once, with the weight of them all. */
export function poweredShares(options: number, played: Played[]) {
  const rows = [...Map.groupBy(played, ({ row }) => row).values()];
  const [labelled, unlabelled] = [true, false].map((hasAnswer) =>
    rows.filter(([first]) => (first!.own !== null) === hasAnswer),
  ) as [Played[][], Played[][]];
  const isEnough = labelled.length >= FEWEST.labelled && unlabelled.length >= FEWEST.unlabelled;
  const shares = Array.from({ length: isEnough ? options : 0 }, (_, option) => {
    const summed = (times: Played[]) => ({
      weight: weightOf(times),
      own: Number(times[0]!.own === option),
      predicted: weightedMean(times, ({ answer }) => Number(answer === option)),
    });
    const known = labelled.map(summed);
    return {
      peopleOnly: weightedShare(known, ({ own }) => own),
      powered: predictionPowered(known, unlabelled.map(summed)),
    };
  });
  return { labelled: labelled.length, unlabelled: unlabelled.length, fewest: FEWEST, shares };
}
