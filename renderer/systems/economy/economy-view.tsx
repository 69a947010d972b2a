import { Alert } from "@mui/material";
import { dollars, partId, type Metric } from "../../../engine/api/shared.ts";
import { capitalized, measure } from "../../app/format.ts";
import { MetricCharts } from "../../charts/metric-charts.tsx";
import { ArmName } from "../../study/arm-name.tsx";
import { measuredOf, provenance, type Results } from "../../study/results.ts";
import { Columns, Hint, Section } from "../../widgets/layout.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";
import { GainsChart, LorenzChart } from "./distribution.tsx";

const HOUSEHOLDS = ["dailyPay", "consumption", "hours", "depression", "poverty"];
const MACRO = ["realGdp", "nominalGdp", "inflation", "unemployment", "interest", "gini"];

/** A mean over replicates is a little below a cap that most of them reach. */
const NEARLY = 0.98;

type Arm = Results["arms"][number];

function Costs({ results }: { results: Results }) {
  const last = ({ series }: Arm, name: string) => series[`economy.${name}`]?.at(-1)?.estimate ?? 0;
  if (results.arms.every((arm) => last(arm, "totalCost") === 0)) return null;
  const whilePaid = ({ series }: Arm, name: string) => {
    const month =
      series["economy.cost"]?.findLast(({ estimate }) => estimate! > 0) ?? series["economy.cost"]?.at(-1);
    return series[`economy.${name}`]?.find(({ time }) => time === month?.time)?.estimate ?? 0;
  };
  return (
    <Section title="The cost of the basic income">
      <PlainTable
        label="The cost of the basic income"
        headings={[
          "Arm",
          "In all",
          "In a month",
          "Share of GDP",
          "Flat contribution",
          "Government debt at the end",
        ]}
        wordColumns={1}
        rows={results.arms.map((arm) => [
          <ArmName key="arm" results={results} arm={arm.id} />,
          dollars(last(arm, "totalCost")),
          dollars(whilePaid(arm, "cost")),
          measure(whilePaid(arm, "costShare"), "share"),
          measure(whilePaid(arm, "contribution"), "share"),
          dollars(last(arm, "debt")),
        ])}
      />
      <Hint>
        Sums are for each household, at starting prices, whoever pays. The middle three columns are of the
        last month of payment, or else of the run. {provenance(results)}
      </Hint>
    </Section>
  );
}

function CapNotice({ results }: { results: Results }) {
  const capped = results.arms.filter(({ series, systems }) => {
    const settings = systems.economy as { government: { highestContribution: number } } | undefined;
    return (
      settings &&
      series["economy.contribution"]?.some(
        ({ estimate }) => estimate! >= NEARLY * settings.government.highestContribution,
      )
    );
  });
  if (capped.length === 0) return null;
  return (
    <Alert severity="warning">
      Taxes could not cover the budget in {capped.map(({ title }) => title).join(" and ")}. The flat
      contribution reached its highest rate, and the rest was borrowed and repaid later, which also moves
      prices and jobs.
    </Alert>
  );
}

function Balances({ results, metric }: { results: Results; metric: Metric }) {
  const sectors = metric.by!.parts!.filter((sector) => sector !== "shops");
  return (
    <Section title="The books at the end">
      <PlainTable
        label="The books at the end"
        headings={["Arm", ...sectors.map(capitalized), "Sum"]}
        wordColumns={1}
        rows={results.arms.map(({ id, series }) => {
          const held = sectors.map((sector) => series[partId(metric.id, sector)]?.at(-1)?.estimate ?? 0);
          const sum = Math.round(100 * held.reduce((a, b) => a + b)) / 100;
          return [<ArmName key="arm" results={results} arm={id} />, ...[...held, sum].map(dollars)];
        })}
      />
      <Hint>
        What each sector has at the bank or owes it, as a mean over replicates. Outside is any donor. Each
        month of each run is audited to the cent, and the export has who paid whom in books.csv.
      </Hint>
    </Section>
  );
}

export function EconomyView({ results }: { results: Results }) {
  const [deciles, lorenz, balance] = measuredOf(results, "economy", ["decileIncome", "lorenz", "balance"]);
  const charts = { results, system: "economy", canContrast: true };
  return (
    <>
      <CapNotice results={results} />
      <Columns minWidth={480}>
        <MetricCharts {...charts} names={HOUSEHOLDS} />
        {deciles && <GainsChart results={results} metric={deciles} />}
        {lorenz && <LorenzChart results={results} metric={lorenz} />}
      </Columns>
      {!balance && <Hint>The economy's figures appear when its first month has ended.</Hint>}
      <Costs results={results} />
      <Columns minWidth={480}>
        <MetricCharts {...charts} names={MACRO} />
      </Columns>
      {balance && <Balances results={results} metric={balance} />}
    </>
  );
}
