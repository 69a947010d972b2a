import { MINUTE } from "../../app/format.ts";
import { MetricCharts } from "../../charts/metric-charts.tsx";
import { settingsOf, type Results } from "../../study/results.ts";
import { Columns } from "../../widgets/layout.tsx";

const NAMES = ["votersRight", "consensus", "shift", "pooled", "views", "speaking"];

export function MeetingView({ results }: { results: Results }) {
  const { roundMinutes } = settingsOf<{ roundMinutes: number }>(results, "meeting")[0]!;
  return (
    <Columns minWidth={480}>
      <MetricCharts
        results={results}
        system="meeting"
        names={NAMES}
        roundSeconds={Math.round(MINUTE * roundMinutes)}
      />
    </Columns>
  );
}
