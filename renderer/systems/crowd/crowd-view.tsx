import { DAY } from "../../app/format.ts";
import { MetricChart } from "../../charts/metric-chart.tsx";
import { PartsChart } from "../../charts/parts-chart.tsx";
import { measuredOf, settingsOf, type Results } from "../../study/results.ts";
import { Columns } from "../../widgets/layout.tsx";
import { FlowChart } from "./flow-chart.tsx";
import { SpreadChart } from "./spread-chart.tsx";
import { StanceChart } from "./stance-chart.tsx";

interface Settings {
  education: string;
  income: string;
  spread: { relaying: number; influencersListen: boolean };
}

const NO_CASCADES =
  "No speaker can change their stance here. Relaying or ties among influencers would let opinions cascade.";
const noColumn = (trait: string) => `The crowd's settings name no column of ${trait}.`;

export function CrowdView({ results }: { results: Results }) {
  const settings = settingsOf<Settings>(results, "crowd");
  const canCascade = settings.some(({ spread }) => spread.relaying > 0 || spread.influencersListen);
  const barsOf = (names: string[], note: string | false) =>
    measuredOf(results, "crowd", names).map((metric) => (
      <PartsChart
        key={metric.id}
        results={results}
        metric={metric}
        skipsUnmeasured
        note={note || undefined}
      />
    ));
  return (
    <>
      <StanceChart results={results} />
      <FlowChart results={results} />
      <Columns minWidth={440}>
        {barsOf(["atDepth"], !canCascade && NO_CASCADES)}
        <MetricChart
          results={results}
          initial={canCascade ? "crowd.depth" : "crowd.reach"}
          roundSeconds={DAY}
        />
        {barsOf(
          ["influenceByEducation", "resistanceByEducation"],
          settings.every(({ education }) => !education) && noColumn("education"),
        )}
        {barsOf(
          ["influenceByIncome", "resistanceByIncome"],
          settings.every(({ income }) => !income) && noColumn("income"),
        )}
      </Columns>
      <SpreadChart results={results} />
    </>
  );
}
