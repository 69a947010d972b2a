import { Alert } from "@mui/material";
import { MetricChart } from "../../charts/metric-chart.tsx";
import type { Results } from "../../study/results.ts";
import { Columns } from "../../widgets/layout.tsx";
import { DistributionChart } from "./distribution-chart.tsx";
import { ShiftChart } from "./shift-chart.tsx";

/** The distance from an assigned 3 or 7 to the neutral point. */
const LARGE_DRIFT = 2;
const ECHO_MEASURES = ["opinion.assortativity", "opinion.bimodality", "opinion.crossCutting"];

export function OpinionView({ results }: { results: Results }) {
  const drift = Math.max(
    ...results.arms.map(({ series }) => series["opinion.baselineDrift"]?.[0]?.estimate ?? 0),
  );
  return (
    <>
      {drift >= LARGE_DRIFT && (
        <Alert severity="warning">
          Before hearing any message, agents were on average {drift.toFixed(1)} points from the view that they
          were given. The model may not be following the personas or the scale, and the changes below may be
          noise. Open an agent's decisions to judge, or try a larger model.
        </Alert>
      )}
      <ShiftChart results={results} />
      <DistributionChart results={results} />
      <Columns minWidth={480}>
        <MetricChart results={results} initial="opinion.extremity" />
        <MetricChart results={results} initial="opinion.morePolarized" />
        {ECHO_MEASURES.map((id) => (
          <MetricChart key={id} results={results} initial={id} />
        ))}
      </Columns>
    </>
  );
}
