import { useState } from "react";
import { capitalized, interval, pValue, signed } from "../app/format.ts";
import { armColour } from "../app/theme.ts";
import { ArmBars } from "../charts/arm-bars.tsx";
import { ChartCard } from "../charts/chart-card.tsx";
import { amount, armColumn, limits, words } from "../charts/columns.tsx";
import { useDrill } from "../charts/drill.ts";
import { Section } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { Select } from "../widgets/select.tsx";
import { isSignificant, outcomeOf, provenance, type Results } from "./results.ts";

const FEWEST_IN_A_SWEEP = 3;

/** Where factors are crossed: the effect of each, and of two together. */
export function FactorEffects({ results }: { results: Results }) {
  const { factorEffects, study } = results;
  if (factorEffects.length === 0) return null;
  const rows = study.outcomes.flatMap(({ id }) => {
    const { title, unit } = outcomeOf(results, id);
    return factorEffects
      .filter(({ outcome }) => outcome === id)
      .map((effect, index) => [
        index === 0 && <b key="outcome">{title}</b>,
        effect.term,
        isSignificant(effect) ? (
          <b key="estimate">{signed(effect.estimate, unit)}</b>
        ) : (
          signed(effect.estimate, unit)
        ),
        interval(effect, unit),
        pValue(effect.pHolm),
      ]);
  });
  return (
    <Section
      title="Factors and their interaction"
      subtitle="A factor's effect is averaged over the other factors' levels. An interaction (×) is how much one factor's effect changes with the other."
    >
      <PlainTable
        label="Factors and their interaction"
        headings={["Outcome", "Term", "Estimate", "95% interval", "p (Holm)"]}
        wordColumns={2}
        rows={rows}
      />
    </Section>
  );
}

/** Where a factor's levels are numbers: an outcome at each of them, for each combination of the other factors. */
export function SweepChart({ results }: { results: Results }) {
  const { arms, outcomes } = results.study;
  const drill = useDrill();
  const [picked, setPicked] = useState(outcomes[0]?.id);
  const levelsOf = (factor: string) => [...new Set(arms.map(({ factors }) => factors[factor]))];
  const swept = Object.keys(arms[0]!.factors).find(
    (factor) =>
      levelsOf(factor).length >= FEWEST_IN_A_SWEEP &&
      levelsOf(factor).every((level) => typeof level === "number"),
  );
  if (swept === undefined || picked === undefined) return null;

  const { title, unit, metric } = outcomeOf(results, picked);
  const levels = (levelsOf(swept) as number[]).sort((a, b) => a - b);
  const othersIn = ({ factors }: (typeof arms)[number]) =>
    Object.entries(factors)
      .flatMap(([name, level]) => (name === swept ? [] : `${name}: ${level}`))
      .join(", ");
  const groups = [...Map.groupBy(arms, othersIn)];
  const armAt = (level: number, group: number) =>
    groups[group]![1].find(({ factors }) => factors[swept] === level)?.id;
  const meanIn = (arm: string | undefined) => results.arms.find(({ id }) => id === arm)?.outcomes[picked];
  const series = groups.map(([label], index) => ({ label: label || title, colour: armColour(index + 1) }));
  return (
    <ChartCard
      title={`${title} by ${swept}`}
      caption={`Means over replicates, with 95% intervals. ${provenance(results)}`}
      legend={groups.length > 1 ? series : []}
      rows={arms.map(({ id, factors }) => ({
        arm: id,
        level: factors[swept],
        outcome: picked,
        ...meanIn(id),
      }))}
      columns={[
        armColumn(results),
        words("level", capitalized(swept)),
        { ...amount("estimate", "Mean", unit), open: ({ arm }) => drill({ metric, outcome: picked, arm }) },
        limits(unit),
      ]}
      controls={
        <Select
          label="Outcome"
          value={picked}
          options={outcomes.map((each) => [each.id, each.title || each.id])}
          onChange={setPicked}
          sx={{ width: 200 }}
        />
      }
    >
      <ArmBars
        isWide
        categories={levels.map((level) => ({
          label: String(level),
          bars: groups.map((_, group) => meanIn(armAt(level, group))),
        }))}
        series={series}
        titles={{ across: swept, up: "Mean" }}
        unit={unit}
        isSigned={arms.some(({ id }) => (meanIn(id)?.estimate ?? 0) < 0)}
        pointAt={(level, group) => ({ metric, outcome: picked, arm: armAt(levels[level]!, group) })}
      />
    </ChartCard>
  );
}
