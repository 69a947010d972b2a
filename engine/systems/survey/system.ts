import type { z } from "zod";
import { group, text } from "../../kernel/parameters.ts";
import { type Outline, intervention, type Scope, type System } from "../../kernel/system.ts";
import type { TimelineEntry } from "../../kernel/timeline.ts";
import { answered } from "./events.ts";
import { asksOf, itemProblems, questionnaires } from "./questionnaire.ts";
import { answerFreely, giveARating, pickAnAnswer } from "./questions.ts";
import translations from "./translations.json" with { type: "json" };
import { field, hasMean, meanAnswer, share } from "./wave.ts";

const parameters = group("Surveys", "Questionnaires put to agents. Asking changes nothing in the run.", {
  questionnaires,
});
export type Parameters = z.output<typeof parameters>;

export const WAVE = "survey.wave";

export function questionnaireOf(
  { questionnaires: all }: Parameters,
  { settings }: Pick<TimelineEntry, "settings">,
) {
  return all.find(({ id }) => id === settings.questionnaire);
}

const wave = intervention(
  group(
    "A survey wave",
    "Asked after all else at that moment. Organisations answer only if they are named.",
    {
      questionnaire: text({
        title: "Questionnaire",
        description: "One of those under Surveys.",
        names: "questionnaire",
        default: "",
      }),
    },
  ),
  ({ world, parameters: own }: Scope<Parameters, null>, _, targets, entry) =>
    field(world, entry.id, questionnaireOf(own, entry)!, targets),
);

function parts(own: Parameters, timeline: TimelineEntry[]) {
  const asks = timeline
    .filter(({ action }) => action === WAVE)
    .flatMap((entry) =>
      (questionnaireOf(own, entry)?.items ?? []).flatMap(asksOf).map((ask) => ({ ...ask, wave: entry.id })),
    )
    .map((ask) => ({
      ...ask,
      path: `${ask.wave}/${ask.key}`,
      title: [ask.wave, ask.item.id, ask.part].filter(Boolean).join(" › "),
    }));
  return {
    [share.id]: asks.flatMap(({ path, title, codes, labels }) =>
      codes.map((code, index): [string, string] => [`${path}/${code}`, `${title} › ${labels[index]}`]),
    ),
    [meanAnswer.id]: asks.filter(hasMean).map(({ path, title }): [string, string] => [path, title]),
  };
}

function problems(own: Parameters, { variables }: Outline) {
  return own.questionnaires.flatMap(({ id, items }) => {
    const path = `systems.survey.questionnaires.${id}.items`;
    if (items.length === 0) return [{ path, message: "must have at least one question" }];
    return items.flatMap((item) =>
      Array.from(itemProblems(item, variables), ([setting, message]) => ({
        path: `${path}.${item.id}.${setting}`,
        message,
      })),
    );
  });
}

function warnings(own: Parameters, { timeline }: Outline) {
  const idle = own.questionnaires.filter(
    (each) => !timeline.some((entry) => questionnaireOf(own, entry) === each),
  );
  return idle.map(
    ({ title }) =>
      `No wave on the timeline fields “${title}”. It can still be asked afterwards, under Surveys.`,
  );
}

export const survey: System<Parameters, null> = {
  id: "survey",
  ignoresSchedule: true,
  parameters,
  questions: [pickAnAnswer, giveARating, answerFreely],
  translations,
  events: [answered],
  metrics: [share, meanAnswer],
  parts,
  variables: () => [],
  initialState: () => null,
  actions: { start: () => undefined },
  interventions: { wave: { ...wave, isMeasurement: true } },
  problems,
  warnings,
};
