import { CartesianGrid, Tooltip, XAxis, YAxis, type TooltipProps } from "recharts";
import { DAY, HOUR, LONGEST_IN_DAYS, MONTH } from "../app/format.ts";

/** Charts paint with `currentColor`, so that they follow the theme on screen and turn dark in an export. */
export const TEXT = { fill: "currentColor", fontSize: 12 };
const RULE = { stroke: "currentColor", strokeOpacity: 0.35 };
export const AXIS = { tick: TEXT, axisLine: RULE, tickLine: RULE };
export const MARGIN = { top: 8, right: 12, bottom: 4, left: 0 };

const MOST_TICKS = 7;
const MOST_SINGLE_TICKS = 11;
/** A duration that is still being typed can be of any size. */
const MOST_DRAWN = 100;

export interface TimeUnit {
  label: string;
  seconds: number;
  /** The distances between ticks that it allows. */
  steps: number[];
}

const since = (name: string, seconds: number, steps: number[]) => ({
  label: `Simulated ${name} since the start`,
  seconds,
  steps,
});
const HOURS = since("hours", HOUR, [0.25, 1, 2, 4, 8, 12, 24]);
const DAYS = since("days", DAY, [1, 2, 7, 14, 30, 90]);
const MONTHS = since("months", MONTH, [3, 6, 12, 24, 60, 120, 240]);
const LONGEST_IN_HOURS = 4 * DAY;

export const roundsOf = (seconds: number): TimeUnit => ({
  label: "Round",
  seconds,
  steps: [1, 2, 5, 10, 20, 50, 100, 200],
});

const TICK_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

export const tickLabel = (value: number) => TICK_DIGITS.format(value || 0).replace("-", "−");

export function Grid() {
  return <CartesianGrid vertical={false} stroke="currentColor" strokeOpacity={0.1} />;
}

export function timeTicks(end: number, unit?: TimeUnit) {
  const { label, seconds, steps } =
    unit ?? (end <= LONGEST_IN_HOURS ? HOURS : end <= LONGEST_IN_DAYS ? DAYS : MONTHS);
  const fits = (size: number) =>
    end / (size * seconds) < (size === 1 && seconds !== HOUR ? MOST_SINGLE_TICKS : MOST_TICKS);
  const step = seconds * (steps.find(fits) ?? steps.at(-1)!);
  const ticks = Array.from(
    { length: Math.min(MOST_DRAWN, Math.floor(end / step) + 1) },
    (_, index) => index * step,
  );
  return { label, seconds, ticks };
}

export function TimeAxis({ end, unit }: { end: number; unit?: TimeUnit }) {
  const { label, seconds, ticks } = timeTicks(end, unit);
  return (
    <XAxis
      {...AXIS}
      dataKey="time"
      type="number"
      domain={[0, end]}
      ticks={ticks}
      tickFormatter={(time: number) => String(time / seconds)}
      height={42}
      label={{ value: label, position: "insideBottom", ...TEXT }}
    />
  );
}

interface ValueAxisProps {
  title: string;
  unit: string;
  range?: [number, number];
  ticks?: number[];
  startsAtZero?: boolean;
}

export function ValueAxis({ title, unit, range, ticks, startsAtZero }: ValueAxisProps) {
  const isShare = unit === "share";
  return (
    <YAxis
      {...AXIS}
      width={unit.startsWith("$") ? 74 : 62}
      domain={range ?? [startsAtZero ? 0 : "auto", "auto"]}
      allowDataOverflow={range !== undefined}
      ticks={ticks}
      niceTicks="snap125"
      tickFormatter={(value: number) => (isShare ? `${tickLabel(100 * value)}%` : tickLabel(value))}
      label={{
        value: isShare ? title : `${title} (${unit})`,
        angle: -90,
        position: "insideLeft",
        offset: 8,
        style: { textAnchor: "middle" },
        ...TEXT,
      }}
    />
  );
}

export function ChartTooltip(props: Pick<TooltipProps, "formatter" | "labelFormatter" | "itemSorter">) {
  const contentStyle = {
    background: "var(--mui-palette-background-paper)",
    border: "1px solid var(--mui-palette-divider)",
    borderRadius: 6,
    fontSize: 12,
  };
  return (
    <Tooltip
      {...props}
      isAnimationActive={false}
      cursor={{ stroke: "currentColor", strokeOpacity: 0.2, fill: "currentColor", fillOpacity: 0.05 }}
      contentStyle={contentStyle}
      itemStyle={{ color: "inherit", padding: 1 }}
      wrapperStyle={{ zIndex: 1 }}
    />
  );
}
