import { createContext, use, type ComponentProps, type ComponentType } from "react";
// oxlint-disable-next-line no-restricted-imports
import * as recharts from "recharts";

/** The title of the card around a plot. */
export const CardTitle = createContext<string | null>(null);

/** A plot draws only in a `ChartCard`, which gives it a name and a table. Lint keeps the bare ones out of other files. */
function inCard(Plot: ComponentType<ComponentProps<typeof recharts.ComposedChart>>) {
  return function Carded(props: ComponentProps<typeof Plot>) {
    const title = use(CardTitle);
    if (title === null) throw new Error("A chart must be drawn in a ChartCard.");
    return <Plot aria-label={title} {...props} />;
  };
}

export const AreaChart = inCard(recharts.AreaChart);
export const BarChart = inCard(recharts.BarChart);
export const ComposedChart = inCard(recharts.ComposedChart);
export const LineChart = inCard(recharts.LineChart);
