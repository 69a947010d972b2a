import { DAY, HOUR, MINUTE, MONTH } from "../../kernel/calendar.ts";
import { endTimeOf } from "../../study/run/stage.ts";
import { figure, heading, paragraph, table, type Block } from "../blocks.ts";
import { forest, lines } from "../figures.ts";
import {
  differenceUnit,
  inUnit,
  levelUnit,
  number,
  passesBounds,
  percent,
  pValue,
  range,
  signed,
} from "../numbers.ts";
import type { StudyRecord } from "../record.ts";
import { factors } from "./trust.ts";

const TIME_UNITS = [
  { name: "Months", seconds: MONTH, from: 400 * DAY },
  { name: "Days", seconds: DAY, from: 3 * DAY },
  { name: "Hours", seconds: HOUR, from: 3 * HOUR },
  { name: "Minutes", seconds: MINUTE, from: 0 },
];

const NOT_CUT =
  " Where an interval of a share reaches below 0 or above 100%, that comes from its few replicates: Student's intervals are symmetric, and are not cut.";

function effects({ results, base, armOf, outcomeOf }: StudyRecord): Block[] {
  const all = results.effects.map((effect) => {
    const { title, unit } = outcomeOf(effect.outcome);
    const arm = armOf(effect.arm);
    return {
      ...effect,
      ...inUnit(effect, unit),
      group: title,
      label: arm.title,
      colour: arm.colour,
      unit: differenceUnit(unit),
    };
  });
  if (all.length === 0)
    return [paragraph("", "No effect is estimated, since that takes two arms and an outcome.")];
  const panels = [...Map.groupBy(all, ({ unit }) => unit)].flatMap(([unit, rows]) =>
    forest(rows, `Difference (${unit})`),
  );
  const notes = new Set(all.map(({ note }) => note).filter((note) => note !== results.intervalMeaning));
  return [
    ...figure(`Effects: each arm minus “${base.title}”. ${results.intervalMeaning}`, panels),
    ...table(
      [`Effects against “${base.title}”, as means over pairs of runs with the same seed.`, ...notes].join(
        " ",
      ),
      [
        ["Outcome"],
        ["Arm"],
        ["Effect", "number"],
        ["95% interval", "number"],
        ["Unit"],
        ["p", "number"],
        ["p (Holm)", "number"],
        ["Pairs", "number"],
        ["Decisions by"],
      ],
      all.map((row) => [
        row.group,
        row.label,
        signed(row.estimate),
        range(row, signed),
        row.unit,
        pValue(row.p),
        pValue(row.pHolm),
        String(row.replicates),
        row.mind,
      ]),
    ),
  ];
}

function levels({ outcomes, arms }: StudyRecord): Block[] {
  const rows = outcomes.flatMap(({ id, title, unit }) =>
    arms.map((arm) => {
      const mean = inUnit(arm.outcomes[id]!, unit);
      return [
        title,
        arm.title,
        number(mean.estimate),
        range(mean),
        levelUnit(unit),
        String(arm.outcomes[id]!.replicates),
      ];
    }),
  );
  const isPastBounds = outcomes.some(
    ({ id, unit, summary }) =>
      summary !== "change" && arms.some((arm) => passesBounds(arm.outcomes[id]!, unit)),
  );
  return table(
    `Outcomes by arm, as means over replicates.${isPastBounds ? NOT_CUT : ""}`,
    [["Outcome"], ["Arm"], ["Mean", "number"], ["95% interval", "number"], ["Unit"], ["Runs", "number"]],
    rows,
  );
}

function overTime({ outcomes, arms }: StudyRecord): Block[] {
  const charted = arms.filter(({ finishedRuns }) => finishedRuns > 0);
  const endTime = Math.max(...arms.map(({ study }) => endTimeOf(study)));
  const { name, seconds } = TIME_UNITS.find(({ from }) => endTime >= from)!;
  const metrics = new Map(outcomes.map((outcome) => [outcome.metric, outcome]));
  let isPastBounds = false;
  const panels = [...metrics.values()].flatMap(({ id, metricTitle, unit }) => {
    const measured = charted.map((arm) => {
      // An arm may have moved the part that an outcome names.
      const { metric } = arm.study.outcomes.find((outcome) => outcome.id === id)!;
      return { colour: arm.colour, points: Object.hasOwn(arm.series, metric) ? arm.series[metric]! : [] };
    });
    if (measured.every(({ points }) => points.length < 2)) return [];
    isPastBounds ||= measured.some(({ points }) => points.some((point) => passesBounds(point, unit)));
    const series = measured.map(({ colour, points }) => ({
      colour,
      points: points.map((point) => ({ ...inUnit(point, unit), time: point.time / seconds })),
    }));
    return lines(
      series,
      { panel: metricTitle, value: levelUnit(unit), time: `${name} since the start` },
      endTime / seconds,
    );
  });
  return figure(
    `The outcomes' metrics over time, where they were measured more than once. Lines are means over replicates, and bands their 95% intervals. Equal arms hide each other.${isPastBounds ? NOT_CUT : ""}`,
    panels,
    charted,
  );
}

function variance({ results, outcomeOf }: StudyRecord): Block[] {
  return table(
    "Share of each outcome's sum of squares (η²) by source.",
    [["Outcome"], ["Source"], ["Share", "number"]],
    results.variance.map(({ outcome, source, share }) => [outcomeOf(outcome).title, source, percent(share)]),
  );
}

export function results(record: StudyRecord): Block[] {
  // Each variation of a check has its own control, which the section on robustness shows.
  if (record.study.robustnessOf !== undefined) return [];
  return [
    heading(2, "Results"),
    ...[effects, factors, levels, overTime, variance].flatMap((part) => part(record)),
  ];
}
