import { scaleLinear } from "d3-scale";
import { chunk } from "simple-statistics";
import type { Drawing, Label, Mark } from "./blocks.ts";
import {
  AXIS_HEIGHT,
  bottomAxis,
  box,
  GREY,
  gridLine,
  INK,
  label,
  PAGE_WIDTH,
  scaleOver,
  square,
  stroke,
  ticksOf,
  type Point,
  type Scale,
} from "./drawing.ts";
import { number, range, signed, type Estimate } from "./numbers.ts";

const ROW_HEIGHT = 18;
/** A panel cannot break across pages. */
const ROWS_PER_PANEL = 22;
const ROW_PLOT = { left: 220, right: 490, gap: 14, indent: 10, barHalf: 6 };
const LINE_PLOT = { width: PAGE_WIDTH / 2, height: 200, left: 52, right: 322, top: 42 };

export interface EstimateRow extends Estimate {
  label: string;
  /** Rows that follow each other under one group get it as a heading. */
  group?: string;
  colour?: string;
}

interface RowLook {
  marks(row: EstimateRow & { estimate: number }, x: Scale, y: number): Mark[];
  write: (value: number | null) => string;
}

function whisker({ low, high }: Estimate, colour: string, x: Scale, y: number): Mark[] {
  return low === null ? [] : [stroke("whisker", colour, [x(low), y], [x(high!), y])];
}

function rowPanel(rows: EstimateRow[], x: Scale, axis: string, look: RowLook): Drawing {
  const [marks, labels]: [Mark[], Label[]] = [[], []];
  const { left, gap, indent } = ROW_PLOT;
  let y = -ROW_HEIGHT / 2;
  for (const [index, row] of rows.entries()) {
    const { group, estimate, low } = row;
    if (group !== undefined && group !== rows[index - 1]?.group)
      labels.push(label([0, (y += ROW_HEIGHT)], group, "start strong"));
    y += ROW_HEIGHT;
    const told = look.write(estimate) + (low === null ? "" : ` (${range(row, look.write)})`);
    labels.push(
      label([indent, y], row.label, "start", left - indent - gap),
      label([PAGE_WIDTH, y], told, "end"),
    );
    if (estimate !== null) marks.push(...look.marks({ ...row, estimate }, x, y));
  }
  const bottom = y + ROW_HEIGHT;
  const below = bottomAxis(x, bottom, axis);
  return {
    width: PAGE_WIDTH,
    height: bottom + AXIS_HEIGHT,
    marks: [stroke("zero", GREY, [x(0), ROW_HEIGHT], [x(0), bottom]), ...marks, ...below.marks],
    labels: [...labels, ...below.labels],
  };
}

function rowPanels(rows: EstimateRow[], axis: string, look: RowLook): Drawing[] {
  if (rows.every(({ estimate }) => estimate === null)) return [];
  const x = scaleOver(rows, [ROW_PLOT.left, ROW_PLOT.right], 0);
  return chunk(rows, ROWS_PER_PANEL).map((part) => rowPanel(part, x, axis, look));
}

/** Differences with their intervals around zero, all in the one unit that `axis` names. */
export function forest(rows: EstimateRow[], axis: string): Drawing[] {
  return rowPanels(rows, axis, {
    write: signed,
    marks: (row, x, y) => [
      ...whisker(row, row.colour ?? INK, x, y),
      square([x(row.estimate), y], row.colour ?? INK),
    ],
  });
}

/** Bars from zero with their intervals, all in the one unit that `axis` names. */
export function bars(rows: EstimateRow[], axis: string): Drawing[] {
  const { barHalf } = ROW_PLOT;
  return rowPanels(rows, axis, {
    write: number,
    marks: (row, x, y) => [
      box([x(0), y - barHalf], [x(row.estimate), y + barHalf], row.colour ?? GREY),
      ...whisker(row, INK, x, y),
    ],
  });
}

export interface Series {
  colour: string;
  points: (Estimate & { time: number })[];
}

/** Half a page wide. A series with one point is shown as that point. */
export function lines(
  series: Series[],
  titles: Record<"panel" | "time" | "value", string>,
  endTime: number,
): Drawing[] {
  const all = series.flatMap(({ points }) => points);
  if (all.length === 0) return [];
  const { width, height, left, right, top } = LINE_PLOT;
  const bottom = height - AXIS_HEIGHT;
  const [x, y] = [scaleLinear([0, endTime], [left, right]), scaleOver(all, [bottom, top])];
  const edge = (points: Series["points"], side: keyof Estimate) =>
    points.map((point): Point => [x(point.time), y(point[side] ?? point.estimate!)]);
  const drawn = series.filter(({ points }) => points.length > 0);
  const bands = drawn.map(({ points, colour }) =>
    stroke(
      points.length === 1 ? "whisker" : "band",
      colour,
      ...edge(points, "low"),
      ...edge(points, "high").reverse(),
    ),
  );
  const means = drawn.map(({ points, colour }) =>
    points.length === 1
      ? square(edge(points, "estimate")[0]!, colour)
      : stroke("line", colour, ...edge(points, "estimate")),
  );
  const [below, ticks] = [bottomAxis(x, bottom, titles.time), ticksOf(y)];
  const labels = [
    label([0, 9], titles.panel, "start strong", width),
    label([0, 24], titles.value, "start", width),
    ...ticks.map(({ at, text }) => label([left - 6, at], text, "end faint")),
    ...below.labels,
  ];
  const grid = ticks.map(({ at }) => gridLine([left, at], [right, at]));
  return [{ width, height, marks: [...grid, ...below.marks, ...bands, ...means], labels }];
}
