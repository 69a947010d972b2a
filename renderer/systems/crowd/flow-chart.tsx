import { metricOf, partId } from "../../../engine/api/shared.ts";
import { capitalized } from "../../app/format.ts";
import { ArmBars } from "../../charts/arm-bars.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { amount, armColumn, limits, words } from "../../charts/columns.tsx";
import { useDrill } from "../../charts/drill.ts";
import { armLegend, provenance, type Results } from "../../study/results.ts";
import { STANCES } from "./stances.tsx";

const FLOW = "crowd.flow";
const PER_AGENTS = 100;
const UNIT = `per ${PER_AGENTS} agents`;
/** Each flow beside its opposite. */
const FLOWS = [
  [0, 1],
  [1, 0],
  [1, 2],
  [2, 1],
  [0, 2],
  [2, 0],
].map((pair) => pair.map((index) => STANCES[index]!) as [string, string]);

const scaled = (value: number | null) => (value === null ? null : PER_AGENTS * value);

export function FlowChart({ results }: { results: Results }) {
  const drill = useDrill();
  const flows = FLOWS.map(([from, to]) => {
    const id = partId(FLOW, `${from} to ${to}`);
    const bars = results.arms.map(({ series }) => {
      const { estimate = null, low = null, high = null, replicates = 0 } = series[id]?.at(-1) ?? {};
      return { estimate: scaled(estimate), low: scaled(low), high: scaled(high), replicates };
    });
    return { id, from, to, label: `${capitalized(from)} → ${to}`, bars };
  });
  const shown = flows.filter(
    ({ from, to, bars }) => [from, to].includes("neutral") || bars.some(({ estimate }) => estimate),
  );
  return (
    <ChartCard
      title={metricOf(results.metrics, flows[0]!.id)!.title}
      caption={[
        "Changes of stance over the whole run. One agent may change several times.",
        shown.length < flows.length && "A jump from one side to the other that nobody made is left out.",
        `Whiskers are 95% intervals. ${provenance(results)}`,
      ]
        .filter(Boolean)
        .join(" ")}
      legend={armLegend(results)}
      rows={flows.flatMap(({ from, to, bars }) =>
        bars.map(({ estimate, ...rest }, arm) => ({
          arm: results.arms[arm]!.id,
          from,
          to,
          per_100_agents: estimate,
          ...rest,
        })),
      )}
      columns={[
        words("from", "From"),
        words("to", "To"),
        armColumn(results),
        {
          ...amount("per_100_agents", "Changes", UNIT),
          open: ({ from, to, arm }) => drill({ metric: partId(FLOW, `${from} to ${to}`), arm }),
        },
        limits(UNIT),
      ]}
    >
      <ArmBars
        isWide
        categories={shown}
        series={armLegend(results)}
        titles={{ across: "Change of stance", up: "Changes" }}
        unit={UNIT}
        pointAt={(flow, arm) => ({ metric: shown[flow]!.id, arm: results.arms[arm]!.id })}
      />
    </ChartCard>
  );
}
