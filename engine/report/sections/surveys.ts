import { crossTab } from "../../fieldwork/cross-tabs.ts";
import { roundSource } from "../../fieldwork/orders.ts";
import { wavesOf } from "../../fieldwork/responses.ts";
import { dayAndTime } from "../../kernel/calendar.ts";
import { partId } from "../../kernel/metric.ts";
import { clamp } from "../../kernel/shares.ts";
import { asksOf, type Ask } from "../../systems/survey/questionnaire.ts";
import { share } from "../../systems/survey/wave.ts";
import { figure, heading, type Block } from "../blocks.ts";
import { bars } from "../figures.ts";
import { plural, inUnit, type Estimate } from "../numbers.ts";
import { byArm, type ReportedArm, type StudyRecord } from "../record.ts";

const AXIS = "Share of valid answers (%)";

function wordingOf({ item, part, scale }: Ask): string {
  const ends = scale ? ` From ${scale.min} (${scale.minLabel}) to ${scale.max} (${scale.maxLabel}).` : "";
  return `“${[item.text, part].filter(Boolean).join(" › ")}”${ends}`;
}

/** An interval from few replicates can reach past what a share can be. */
function inPercent({ estimate, low, high }: Estimate): Estimate {
  const bounded = (end: number | null) => end && clamp(end);
  return inUnit({ estimate, low: bounded(low), high: bounded(high) }, "share");
}

interface Asked {
  arm: ReportedArm;
  wave: string;
  ask: Ask;
}

/** From the runs' metrics, which a study keeps even without its microdata. Arms' answers are matched by their labels. */
function waveFigure(record: StudyRecord, versions: Asked[]): Block[] {
  const cells = versions.flatMap(({ arm, wave, ask }) =>
    ask.codes.flatMap((code, index) => {
      const last = arm.series[partId(share.id, `${wave}/${ask.key}/${code}`)]?.at(-1);
      return last ? [{ ...inPercent(last), answer: ask.labels[index]!, arm }] : [];
    }),
  );
  const rows = [...Map.groupBy(cells, ({ answer }) => answer).values()]
    .flat()
    .map(({ answer, arm, ...estimate }) => ({
      ...estimate,
      colour: arm.colour,
      ...(versions.length > 1 ? { group: answer, label: arm.title } : { label: answer }),
    }));
  const wordings = byArm(record, (arm) => {
    const version = versions.find((each) => each.arm === arm);
    return version ? wordingOf(version.ask) : "";
  });
  const { wave, ask } = versions[0]!;
  return figure(
    `${wordings} Question “${ask.key}” of the wave “${wave}”, as last asked. Means over replicates, with 95% intervals cut at 0 and 100%.`,
    bars(rows, AXIS),
  );
}

function waves(record: StudyRecord): Block[] {
  const asked = record.arms
    .filter(({ finishedRuns }) => finishedRuns > 0)
    .flatMap((arm) =>
      wavesOf(arm.study).flatMap(({ id, questionnaire }) =>
        questionnaire.items.flatMap(asksOf).map((ask) => ({ arm, wave: id, ask })),
      ),
    );
  const byQuestion = Map.groupBy(asked, ({ wave, ask }) => `${wave}/${ask.key}`);
  return [...byQuestion.values()].flatMap((versions) => waveFigure(record, versions));
}

function rounds({ id: study, facilities, armOf }: StudyRecord): Block[] {
  const { workspace } = facilities;
  const readable = workspace.rounds
    .ofStudy(study, "survey")
    .filter(({ order }) => !workspace.run(order.run).damage);
  return readable.flatMap(({ id, order, mind }) =>
    order.questionnaire.items.flatMap(asksOf).flatMap((ask) => {
      const query = { study, source: roundSource(id), key: ask.key, by: "", withTouched: false };
      const { labels, totals } = crossTab(facilities, query);
      return totals.flatMap(({ arm, answers, cells }) =>
        figure(
          `${wordingOf(ask)} Asked afterwards in the run ${order.run}, as of ${dayAndTime(order.time)}: ${plural(answers, "valid answer")} by ${mind}.`,
          bars(
            cells.map((cell, index) => ({
              ...inPercent({ ...cell, estimate: cell.share }),
              label: labels[index]!,
              colour: armOf(arm).colour,
            })),
            AXIS,
          ),
        ),
      );
    }),
  );
}

export function surveys(record: StudyRecord): Block[] {
  const figures = [...waves(record), ...(record.withoutMicrodata ? [] : rounds(record))];
  return figures.length > 0 ? [heading(2, "Survey answers"), ...figures] : [];
}
