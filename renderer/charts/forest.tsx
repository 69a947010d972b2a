import { scaleLinear } from "d3-scale";
import { usePlotArea, XAxis } from "recharts";
import { interval, signed } from "../app/format.ts";
import { AXIS, MARGIN, TEXT, tickLabel } from "./axes.tsx";
import { ComposedChart } from "./plots.tsx";

const ROW_HEIGHT = 30;
const AXIS_HEIGHT = 56;
const WIDTHS = { label: 190, figures: 200, note: 160 };
const LONGEST_LABEL = 28;
const GAP = 14;
const DOT_RADIUS = 4.5;

export interface ForestRow {
  label: string;
  colour: string;
  estimate: number | null;
  low: number | null;
  high: number | null;
  /** Stands at the end of the row. */
  note: string;
}

interface Props {
  rows: ForestRow[];
  unit: string;
  axisTitle: string;
  /** A dashed line, for comparison. */
  reference?: number | null;
}

function Marks({ rows, unit, reference, domain }: Props & { domain: number[] }) {
  const plot = usePlotArea();
  if (plot === undefined) return null;
  const xOf = scaleLinear(domain, [plot.x, plot.x + plot.width]);
  const right = plot.x + plot.width + GAP;
  const upright = (value: number) => ({
    x1: xOf(value),
    x2: xOf(value),
    y1: plot.y,
    y2: plot.y + plot.height,
    stroke: "currentColor",
  });
  return (
    <g>
      <line {...upright(0)} strokeOpacity={0.6} />
      {typeof reference === "number" && (
        <line {...upright(reference)} strokeOpacity={0.4} strokeDasharray="4 3" />
      )}
      {rows.map((row, index) => {
        const { label, colour, estimate, low, high, note } = row;
        const y = plot.y + ((index + 0.5) * plot.height) / rows.length;
        const text = { ...TEXT, y, dominantBaseline: "central" } as const;
        return (
          <g key={index}>
            <text {...text} x={plot.x - GAP} textAnchor="end">
              <title>{label}</title>
              {label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label}
            </text>
            {low !== null && (
              <line x1={xOf(low)} x2={xOf(high!)} y1={y} y2={y} stroke={colour} strokeWidth={2} />
            )}
            {estimate !== null && <circle cx={xOf(estimate)} cy={y} r={DOT_RADIUS} fill={colour} />}
            <text {...text} x={right}>
              {signed(estimate, unit).split(" ")[0]} {low !== null && `(${interval(row, unit)})`}
            </text>
            <text {...text} x={right + WIDTHS.figures}>
              {note}
            </text>
          </g>
        );
      })}
    </g>
  );
}

/** Differences with their intervals, one to a row, about a line at zero. */
export function Forest(props: Props) {
  const { rows, unit, axisTitle } = props;
  const values = rows.flatMap(({ estimate, low, high }) => [estimate ?? 0, low ?? 0, high ?? 0]);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const scale = scaleLinear()
    .domain(least === most ? [-1, 1] : [least, most])
    .nice(6);
  const domain = scale.domain();
  const isShare = unit === "share";
  return (
    <ComposedChart
      responsive
      width="100%"
      height={AXIS_HEIGHT + ROW_HEIGHT * rows.length}
      data={domain.map((value) => ({ value }))}
      margin={{ ...MARGIN, left: WIDTHS.label, right: WIDTHS.figures + WIDTHS.note + GAP }}
    >
      <XAxis
        {...AXIS}
        type="number"
        dataKey="value"
        domain={domain}
        ticks={scale.ticks(6)}
        allowDataOverflow
        tickFormatter={(value: number) => tickLabel(isShare ? 100 * value : value)}
        height={42}
        label={{
          value: `${axisTitle} (${isShare ? "percentage points" : unit})`,
          position: "insideBottom",
          ...TEXT,
        }}
      />
      <Marks {...props} domain={domain} />
    </ComposedChart>
  );
}
