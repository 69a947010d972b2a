import { Alert } from "@mui/material";
import { memo } from "react";
import { percent, plural } from "../app/format.ts";
import { MetricChart } from "../charts/metric-chart.tsx";
import { SYSTEM_VIEWS } from "../systems/views.ts";
import { Hint } from "../widgets/layout.tsx";
import { EffectsTable } from "./effects-table.tsx";
import { FactorEffects, SweepChart } from "./factor-views.tsx";
import { isCrowd, type Results } from "./results.ts";
import { VarianceChart } from "./variance-chart.tsx";
import { useWithheld } from "./withheld.tsx";

/** From here on, reordering the options moves more than half of the probability. */
const LARGE_ORDER_GAP = 0.5;

function warningsAbout({ arms, problems }: Results): string[] {
  const failing = arms.filter(({ decisions }) => decisions.failed > 0);
  const failures = failing
    .map(({ title, decisions }) => `${plural(decisions.failed, "answer")} in ${title}`)
    .join(", ");
  const orderGap = Math.max(...arms.map((arm) => arm.orderGap ?? 0));
  const astray = new Set(
    arms.flatMap(
      ({ mixture }) => mixture?.questions.filter(({ isOff }) => isOff).map(({ title }) => `“${title}”`) ?? [],
    ),
  );
  return [
    ...new Set(problems),
    ...(astray.size > 0
      ? [
          `Audits find the surrogate further from the model than the study tolerates in ${[...astray].join(", ")}. See “Who answered”. More training answers may close the gap.`,
        ]
      : []),
    ...(failing.length > 0
      ? [`Some answers failed, and those agents did nothing on that turn: ${failures}.`]
      : []),
    ...(orderGap > LARGE_ORDER_GAP
      ? [
          `Reordering the options moved ${percent(orderGap)} of the model's probability. It follows the position of an answer more than its meaning, so treat the results with caution.`,
        ]
      : []),
  ];
}

export const Dashboard = memo(function Dashboard({ results }: { results: Results }) {
  const hasAgents = useWithheld(results.id) === null && !isCrowd(results);
  const hasData = results.arms.some(({ series }) =>
    Object.values(series).some((points) => points.length > 0),
  );
  if (!hasData) return <Hint>The charts appear when the first run has made its first measurement.</Hint>;
  const order = Object.keys(SYSTEM_VIEWS);
  const systems = [...new Set(results.arms.flatMap((arm) => Object.keys(arm.systems)))].sort(
    (a, b) => order.indexOf(a) - order.indexOf(b),
  );
  // Several systems make a long page, so what the study set out to measure comes first.
  const leadsWithEffects =
    systems.length > 1 || results.factorEffects.length > 0 || SYSTEM_VIEWS[systems[0]!]?.isLong;
  const effects = (
    <>
      <EffectsTable results={results} />
      <FactorEffects results={results} />
      <SweepChart results={results} />
      <VarianceChart results={results} />
    </>
  );
  return (
    <>
      {warningsAbout(results).map((warning) => (
        <Alert key={warning} severity="warning">
          {warning}
        </Alert>
      ))}
      {hasAgents && (
        <Hint>
          Click a point or a bar in a chart, or a mean in a table, to see the agents and decisions behind it.
        </Hint>
      )}
      {leadsWithEffects && effects}
      {systems.map((id) => {
        const View = SYSTEM_VIEWS[id]?.dashboard;
        const first = results.metrics.find((metric) => metric.id.startsWith(`${id}.`))!;
        return View ? (
          <View key={id} results={results} />
        ) : (
          <MetricChart key={id} results={results} initial={first.id} />
        );
      })}
      {!leadsWithEffects && effects}
    </>
  );
});
