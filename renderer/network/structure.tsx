import { useEngine } from "../api/queries.ts";
import { capitalized, count, measure } from "../app/format.ts";
import { ArmBars } from "../charts/arm-bars.tsx";
import { ChartCard } from "../charts/chart-card.tsx";
import { whole, words } from "../charts/columns.tsx";
import { Columns, Section, Waiting } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";

const MOST_BARS = 20;

/** One bar for each degree, or, where there are hubs, for each doubling. */
function binned(degrees: { degree: number; agents: number }[]) {
  const [least, most] = [degrees[0]!.degree, degrees.at(-1)!.degree];
  const starts =
    most - least < MOST_BARS
      ? Array.from({ length: most - least + 2 }, (_, step) => least + step)
      : [0, ...Array.from({ length: Math.floor(Math.log2(most)) + 2 }, (_, power) => 2 ** power)];
  return starts.slice(1).map((next, index) => {
    const from = starts[index]!;
    const inside = degrees.filter(({ degree }) => from <= degree && degree < next);
    const estimate = inside.reduce((sum, { agents }) => sum + agents, 0);
    return {
      label: next - from === 1 ? String(from) : `${from}–${next - 1}`,
      bars: [{ estimate, low: null, high: null }],
    };
  });
}

interface Props {
  run: string;
  at: "start" | "end";
  colour: string;
  version: unknown;
}

export function Structure({ run, at, colour, version }: Props) {
  const { data, error } = useEngine("structure", { run, at }, { version: at === "end" && version });
  if (!data || error) return <Waiting error={error} />;
  const { degrees, kinds, homophily, meanDegree, clustering } = data;
  return (
    <Columns minWidth={440}>
      <ChartCard
        title="Degree"
        caption={`How many others each agent is tied to, in either direction, ${at === "start" ? "at the start" : "at the run's latest moment"}.`}
        legend={[]}
        rows={degrees}
        columns={[words("degree", "Others tied to"), whole("agents", "Agents")]}
      >
        <ArmBars
          categories={binned(degrees)}
          series={[{ label: "Agents", colour }]}
          titles={{ across: "Others tied to", up: "Count" }}
          unit="agents"
        />
      </ChartCard>
      <Section
        title="Ties"
        subtitle="Clustering is the mean share of an agent's neighbours who are tied to each other."
      >
        <PlainTable
          label="Measures"
          headings={["Agents", "Mean degree", "Highest degree", "Clustering"]}
          wordColumns={0}
          rows={[
            [count(data.agents), meanDegree.toFixed(2), count(degrees.at(-1)!.degree), clustering.toFixed(3)],
          ]}
        />
        <PlainTable
          label="Kinds of tie"
          headings={["Kind", "Ties", "Mean strength, 0 to 100"]}
          wordColumns={1}
          rows={kinds.map(({ kind, ties, strength }) => [
            capitalized(kind),
            count(ties),
            strength.toFixed(1),
          ])}
        />
      </Section>
      <Section
        title="Homophily"
        subtitle="Agents are alike if they give the same answer or, on an ordered trait, are on the same side of its middle. The coefficient is 0 for chance, and 1 if only the alike are tied."
      >
        <PlainTable
          label="Homophily"
          headings={["Trait", "Ties between alike", "By chance", "Coefficient"]}
          wordColumns={1}
          rows={homophily.map(({ title, within, byChance, coefficient }) => [
            title,
            measure(within, "share"),
            measure(byChance, "share"),
            measure(coefficient, ""),
          ])}
        />
      </Section>
    </Columns>
  );
}
