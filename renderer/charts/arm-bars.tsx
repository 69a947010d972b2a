import { Bar, ErrorBar, ReferenceLine, XAxis } from "recharts";
import { measure } from "../app/format.ts";
import { AXIS, ChartTooltip, Grid, MARGIN, TEXT, ValueAxis } from "./axes.tsx";
import { useDrill, type Point } from "./drill.ts";
import { BarChart } from "./plots.tsx";

const LONGEST_UPRIGHT_LABELS = 60;
const LONGEST_SLANTED_LABEL = 22;

export interface Category {
  label: string;
  /** One for each series. */
  bars: ({ estimate: number | null; low: number | null; high: number | null } | undefined)[];
  published?: number | null;
}

interface Props {
  categories: Category[];
  series: { label: string; colour: string }[];
  published?: { label: string; colour: string };
  titles: { across: string; up: string };
  unit: string;
  /** The bars are differences, which may be below 0. */
  isSigned?: boolean;
  /** It has the page's whole width, and so room for longer labels. */
  isWide?: boolean;
  /** What a bar stands for, so that a click can open the agents behind it. */
  pointAt?: (category: number, series: number) => Point | undefined;
}

const shortened = (label: string) =>
  label.length > LONGEST_SLANTED_LABEL ? `${label.slice(0, LONGEST_SLANTED_LABEL - 1)}…` : label;

/** A group of bars for each category, with their intervals, beside any published figure. */
export function ArmBars({ categories, series, published, titles, unit, isSigned, isWide, pointAt }: Props) {
  const drill = useDrill();
  const isSlanted =
    categories.length * Math.max(...categories.map(({ label }) => label.length)) >
    LONGEST_UPRIGHT_LABELS * (isWide ? 2 : 1);
  const bar = { isAnimationActive: false, maxBarSize: 48 };
  const slanted = {
    interval: 0,
    angle: -40,
    textAnchor: "end",
    height: 104,
    tick: { ...TEXT, fontSize: 11 },
    tickFormatter: shortened,
  } as const;
  return (
    <BarChart
      responsive
      width="100%"
      height={isSlanted ? 290 : 230}
      data={categories}
      margin={MARGIN}
      barGap={1}
      barCategoryGap="15%"
    >
      <Grid />
      <XAxis
        {...AXIS}
        dataKey="label"
        {...(isSlanted ? slanted : { height: 42 })}
        label={{ value: titles.across, position: "insideBottom", ...TEXT }}
      />
      <ValueAxis title={titles.up} unit={unit} startsAtZero={!isSigned} />
      {isSigned && (
        <ReferenceLine y={0} stroke="currentColor" strokeOpacity={0.5} ifOverflow="extendDomain" />
      )}
      <ChartTooltip formatter={(value) => measure(Number(value), unit)} />
      {series.map(({ label, colour }, index) => {
        const whiskers = ({ bars }: Category) => {
          const { estimate, low = null, high } = bars[index] ?? {};
          if (low === null) return undefined;
          if (isSigned) return [estimate! - low, high! - estimate!];
          return [estimate! - Math.max(0, low), Math.min(unit === "share" ? 1 : Infinity, high!) - estimate!];
        };
        return (
          <Bar
            key={index}
            {...bar}
            name={label}
            dataKey={({ bars }: Category) => bars[index]?.estimate}
            fill={colour}
            cursor={pointAt && "pointer"}
            onClick={({ payload }) => {
              const point = pointAt?.(
                categories.findIndex((each) => each.label === (payload as Category).label),
                index,
              );
              if (point) drill(point);
            }}
          >
            <ErrorBar dataKey={whiskers} stroke="currentColor" width={2} isAnimationActive={false} />
          </Bar>
        );
      })}
      {published && (
        <Bar
          {...bar}
          name={published.label}
          dataKey="published"
          fill={published.colour}
          fillOpacity={0.08}
          stroke={published.colour}
          strokeDasharray="3 2"
        />
      )}
    </BarChart>
  );
}
