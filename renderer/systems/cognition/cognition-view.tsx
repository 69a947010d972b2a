import { MetricChart } from "../../charts/metric-chart.tsx";
import { chartables, type Results } from "../../study/results.ts";
import { Columns } from "../../widgets/layout.tsx";

const LEADING = ["knew", "came", "density", "joy"].map((name) => `cognition.${name}`);

export function CognitionView({ results }: { results: Results }) {
  const isOutcome = ({ id }: { id: string }) =>
    Number(results.study.outcomes.some(({ metric }) => metric === id));
  const all = chartables(results).sort((a, b) => isOutcome(b) - isOutcome(a));
  const shown = LEADING.flatMap((metric) => all.find((each) => each.metric.id === metric)?.id ?? []);
  return (
    <Columns minWidth={480}>
      {shown.map((id) => (
        <MetricChart key={id} results={results} initial={id} />
      ))}
    </Columns>
  );
}
