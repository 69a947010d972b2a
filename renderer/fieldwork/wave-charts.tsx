import { useEngine } from "../api/queries.ts";
import { MetricChart } from "../charts/metric-chart.tsx";
import { PartsChart } from "../charts/parts-chart.tsx";
import { chartables, type Results } from "../study/results.ts";
import { useWithheld } from "../study/withheld.tsx";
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

/** Every closed question from the metrics alone, which is all that a bundle without microdata has. */
function SharesFromMetrics({ results }: { results: Results }) {
  const shares = chartables(results).filter(({ metric }) => metric.id === "survey.share");
  const byQuestion = Map.groupBy(shares, ({ id }) => id.slice(id.indexOf(":") + 1, id.lastIndexOf("/") + 1));
  return (
    <Columns minWidth={480}>
      {Array.from(byQuestion, ([prefix, [first]]) => (
        <PartsChart
          key={prefix}
          results={results}
          metric={{ ...first!.metric, by: { title: "Answer", whole: "answers" } }}
          only={{ prefix, title: first!.title.slice(0, first!.title.lastIndexOf(" › ")) }}
        />
      ))}
    </Columns>
  );
}

/** The first closed questions of the study's last wave. */
export function WaveCharts({ results }: { results: Results }) {
  const wave = useFieldwork(results.id).data?.waves.at(-1);
  if (useWithheld(results.id) !== null) return <SharesFromMetrics results={results} />;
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
