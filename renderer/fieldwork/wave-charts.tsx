import { useEngine } from "../api/queries.ts";
import { MetricChart } from "../charts/metric-chart.tsx";
import { chartables, type Results } from "../study/results.ts";
import { Columns, Hint, Waiting } from "../widgets/layout.tsx";
import { AnswerChart } from "./answer-chart.tsx";
import { audienceInWords } from "./audience.ts";
import { useFieldwork } from "./rounds.tsx";

const MOST_CHARTS = 4;

function WaveChart({
  results,
  source,
  ask,
}: {
  results: Results;
  source: string;
  ask: { key: string; title: string };
}) {
  const { id: study, withTouched, arms } = results;
  const version = arms.map(({ finishedRuns }) => finishedRuns);
  const { data, error } = useEngine(
    "crossTab",
    { study, source, key: ask.key, by: "", withTouched },
    { version },
  );
  return data && !error ? (
    <AnswerChart results={results} title={ask.title} table={data} />
  ) : (
    <Waiting error={error} />
  );
}

/** The first closed questions of the study's last wave. */
export function WaveCharts({ results }: { results: Results }) {
  const wave = useFieldwork(results.id).data?.waves.at(-1);
  if (wave === undefined) return null;
  const ofWave = chartables(results).filter(({ id }) => id.includes(`:${wave.source}/`));
  const overTime =
    wave.entry.everyHours > 0 && (ofWave.find(({ metric }) => metric.unit !== "share") ?? ofWave[0]);
  return (
    <>
      <Columns minWidth={480}>
        {wave.asks
          .filter(({ type }) => type !== "text")
          .slice(0, MOST_CHARTS)
          .map((ask) => (
            <WaveChart key={ask.key} results={results} source={wave.source} ask={ask} />
          ))}
      </Columns>
      {overTime && <MetricChart results={results} initial={overTime.id} />}
      <Hint>
        These are from the wave “{wave.source}”, asked of {audienceInWords(wave.entry)}. The Surveys tab has
        every question, with cross-tabulations and open answers.
      </Hint>
    </>
  );
}
