import { MetricCharts } from "../../charts/metric-charts.tsx";
import type { Results } from "../../study/results.ts";
import { Columns } from "../../widgets/layout.tsx";

export function CommonsView({ results }: { results: Results }) {
  return (
    <Columns minWidth={480}>
      <MetricCharts
        results={results}
        system="commons"
        names={["level", "use", "short", "shortfall", "price", "rationed", "inequality", "aid"]}
        canContrast
      />
    </Columns>
  );
}
