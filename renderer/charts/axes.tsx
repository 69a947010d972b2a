import { CartesianGrid, Tooltip, XAxis, YAxis, type TooltipProps } from "recharts";
import { DAY, HOUR, percent } from "../app/format.ts";

/** Charts paint with `currentColor`, so that they follow the theme on screen and turn dark in an export. */
export const TEXT = { fill: "currentColor", fontSize: 12 };
const RULE = { stroke: "currentColor", strokeOpacity: 0.35 };
export const AXIS = { tick: TEXT, axisLine: RULE, tickLine: RULE };
export const MARGIN = { top: 8, right: 12, bottom: 4, left: 0 };

const MOST_TICKS = 7;
const MOST_DAILY_TICKS = 11;
const STEPS = { hours: [0.25, 1, 2, 4, 8, 12, 24], days: [1, 2, 7, 14, 30, 90, 180, 365, 730, 1825, 7300] };
const LONGEST_IN_HOURS = 4 * DAY;

export function Grid() {
  return <CartesianGrid vertical={false} stroke="currentColor" strokeOpacity={0.1} />;
}

export function TimeAxis({ end }: { end: number }) {
  const [name, seconds] = end <= LONGEST_IN_HOURS ? (["hours", HOUR] as const) : (["days", DAY] as const);
  const step =
    seconds *
    (STEPS[name].find(
      (size) => end / (size * seconds) < (size * seconds === DAY ? MOST_DAILY_TICKS : MOST_TICKS),
    ) ?? STEPS[name].at(-1)!);
  const ticks = Array.from({ length: Math.floor(end / step) + 1 }, (_, index) => index * step);
  return (
    <XAxis
      {...AXIS}
      dataKey="time"
      type="number"
      domain={[0, end]}
      ticks={ticks}
      tickFormatter={(time: number) => String(time / seconds)}
      height={42}
      label={{ value: `Simulated ${name} since the start`, position: "insideBottom", ...TEXT }}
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
      width={62}
      domain={range ?? [startsAtZero ? 0 : "auto", "auto"]}
      allowDataOverflow={range !== undefined}
      ticks={ticks}
      niceTicks="snap125"
      tickFormatter={(value: number) => (isShare ? percent(value) : String(Number(value.toPrecision(6))))}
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
