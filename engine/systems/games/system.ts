import { DAY } from "../../kernel/calendar.ts";
import type { Outline, System } from "../../kernel/system.ts";
import { played, recalled, winnings } from "./events.ts";
import { METRICS } from "./metrics.ts";
import { parameters, type Parameters } from "./parameters.ts";
import { acceptOrRefuse, howMuchToReturn, howMuchToSend } from "./questions.ts";
import { initialState, playRound, roundSeconds, type Games, type State } from "./round.ts";
import translations from "./translations.json" with { type: "json" };

function warnings(own: Parameters, { endTime }: Outline): string[] {
  const fitting = Math.floor(endTime / roundSeconds(own));
  const days = Math.ceil((100 * own.rounds * roundSeconds(own)) / DAY) / 100;
  return fitting < own.rounds
    ? [`The run ends after ${fitting} of the ${own.rounds} rounds. They need a duration of ${days} days.`]
    : [];
}

export const games: System<Parameters, State> = {
  id: "games",
  otherExposure: ({ rounds, partners }) =>
    rounds > 1 ? { partners: partners === "fixed" ? "changing" : "fixed" } : {},
  parameters,
  questions: [howMuchToSend, howMuchToReturn, acceptOrRefuse],
  translations,
  events: [played, recalled],
  metrics: METRICS,
  variables: () => [winnings],
  initialState,
  actions: {
    start: (scope: Games) => scope.queue(roundSeconds(scope.parameters), "playRound", 1),
    playRound,
  },
  interventions: {},
  warnings,
};
