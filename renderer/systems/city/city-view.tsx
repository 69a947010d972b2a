import { Alert } from "@mui/material";
import { MetricChart } from "../../charts/metric-chart.tsx";
import { isMeasured, type Results } from "../../study/results.ts";
import { Columns } from "../../widgets/layout.tsx";
import { AreaChart } from "./area-chart.tsx";
import { PartsChart } from "../../charts/parts-chart.tsx";
import { VisitsChart } from "./visits-chart.tsx";

const LONG_TRIP_MINUTES = 35;
const EVACUATION = ["compliance", "clearance", "leftBehind"].flatMap((name) => [
  `city.${name}ByZone`,
  `city.${name}ByCar`,
]);
const TRAVEL = ["departures", "modeShare", "tripCounts", "tripLengthPercentiles", "gyrations", "motifs"].map(
  (name) => `city.${name}`,
);

export function CityView({ results }: { results: Results }) {
  const measured = (ids: string[]) =>
    ids.flatMap((id) => results.metrics.filter((metric) => metric.id === id && isMeasured(results, metric)));
  const parts = (ids: string[]) =>
    measured(ids).map((metric) => <PartsChart key={metric.id} results={results} metric={metric} />);
  const hasEvacuation = measured(["city.evacuated"]).length > 0;
  const isOrdered = results.study.timeline.some(
    ({ action, atHour }) => action === "city.evacuate" && atHour < 24 * results.study.durationDays,
  );
  const isUnheeded =
    isOrdered && !hasEvacuation && results.arms.every(({ finishedRuns }) => finishedRuns > 0);
  const tripMinutes = Math.max(
    ...results.arms.map(({ series }) => series["city.tripMinutes"]?.at(-1)?.estimate ?? 0),
  );
  const hasDays = results.arms.some(({ series }) => (series["city.visits"]?.length ?? 0) > 1);
  const city = results.arms.find((arm) => arm.city)?.city;
  return (
    <>
      {city?.buses === "reconstructed" && (
        <Alert severity="info">
          The bus lines of {city.title} are reconstructed from its stops, and are not the real ones.
        </Alert>
      )}
      {tripMinutes > LONG_TRIP_MINUTES && (
        <Alert severity="warning">
          Trips take {Math.round(tripMinutes)} minutes on average, which few people would put up with. The
          share of households with a car does not follow the city: in a spread-out town, raise it. A map with
          few places also gives long trips and queues.
        </Alert>
      )}
      {isUnheeded && (
        <Alert severity="warning">
          No agent's home lay under the order to evacuate, so it has no outcomes. Draw a zone over homes, or
          use more agents.
        </Alert>
      )}
      {hasEvacuation && (
        <>
          <MetricChart results={results} initial="city.evacuated" />
          <Columns minWidth={420}>{parts(EVACUATION)}</Columns>
        </>
      )}
      {hasDays && <VisitsChart results={results} />}
      {!hasEvacuation && !hasDays && <Columns minWidth={420}>{parts(TRAVEL)}</Columns>}
      <MetricChart results={results} initial="city.activity" />
      {measured(["city.activityByArea"]).map((metric) => (
        <AreaChart key={metric.id} results={results} metric={metric} />
      ))}
      {(hasEvacuation || hasDays) && <Columns minWidth={420}>{parts(TRAVEL)}</Columns>}
    </>
  );
}
