import { hash } from "node:crypto";
import { mean } from "simple-statistics";
import { InputError } from "../errors.ts";
import type { Round } from "../store/rounds.ts";
import type { Workspace } from "../store/workspace.ts";
import type { Order } from "./orders.ts";

function comparisonOf({ rounds }: Workspace, id: number) {
  const round = rounds.get(id);
  if (round.order.kind !== "comparison")
    throw new InputError("no-such-round", `Round ${id} is not a comparison.`);
  return round as Round<Order<"comparison">>;
}

/** An order that differs for each question and round, and tells nothing of the arms. */
function shuffled({ createdAt, order }: Round<Order<"comparison">>, question: string): string[] {
  const lot = (run: string) => hash("sha256", JSON.stringify([createdAt, question, run]));
  return order.runs.toSorted((a, b) => lot(a).localeCompare(lot(b), "en"));
}

/** Each question's answers. Until a question has been ranked or shown, neither their arms nor their memories leave the engine. */
export function comparedAnswers(workspace: Workspace, id: number) {
  const round = comparisonOf(workspace, id);
  const [exchanges, rankings] = [workspace.rounds.rows(id, "exchange"), workspace.rounds.rows(id, "ranking")];
  const isComplete = exchanges.length === round.total;
  return round.order.questions.map((question) => {
    const ranking = rankings.find((each) => each.question === question);
    // Answers arrive arm by arm, which would give them away.
    const answers = (isComplete ? shuffled(round, question) : []).map((run) => {
      const { answer, memories } = exchanges.find((each) => each.run === run && each.question === question)!;
      const rank = ranking?.runs.indexOf(run) ?? -1;
      return {
        answer,
        shown: ranking
          ? { run, arm: workspace.run(run).arm, memories, rank: rank < 0 ? null : rank + 1 }
          : null,
      };
    });
    return { question, answers };
  });
}

/** `places` index the shuffled answers, most believable first. With none, the arms are shown and no rank is kept. */
export function rankAnswers(workspace: Workspace, id: number, question: string, places: number[]): void {
  const round = comparisonOf(workspace, id);
  const runs = shuffled(round, question);
  const compared = comparedAnswers(workspace, id).find((each) => each.question === question);
  if (!compared?.answers.length) throw new InputError("bad-ranking", "That question has no answers to rank.");
  if (compared.answers[0]!.shown)
    throw new InputError("bad-ranking", "The arms have been shown, so a ranking would not be blind.");
  const isWhole = places.length === runs.length && runs.every((_, place) => places.includes(place));
  if (places.length > 0 && !isWhole)
    throw new InputError("bad-ranking", "A ranking must place every answer once.");
  workspace.rounds.addRows(id, "ranking", [{ question, runs: places.map((place) => runs[place]!) }]);
}

export function rankingsOf(workspace: Workspace, study: string) {
  return workspace.rounds.ofStudy(study, "comparison").flatMap(({ id, order: { agent, time } }) =>
    workspace.rounds.rows(id, "ranking").flatMap(({ question, runs }) =>
      runs.map((run, place) => ({
        round: id,
        run,
        arm: workspace.run(run).arm,
        agent,
        time,
        question,
        rank: place + 1,
      })),
    ),
  );
}

export function meanRanks(workspace: Workspace, study: string) {
  return Array.from(
    Map.groupBy(rankingsOf(workspace, study), ({ arm }) => arm),
    ([arm, ranks]) => ({
      arm,
      rankings: ranks.length,
      firsts: ranks.filter(({ rank }) => rank === 1).length,
      meanRank: mean(ranks.map(({ rank }) => rank)),
    }),
  ).sort((a, b) => a.meanRank - b.meanRank);
}
