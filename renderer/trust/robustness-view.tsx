import { Typography } from "@mui/material";
import { useState } from "react";
import { difference } from "../app/format.ts";
import { armColour } from "../app/theme.ts";
import { ChartCard } from "../charts/chart-card.tsx";
import { change, limits, words } from "../charts/columns.tsx";
import { Forest } from "../charts/forest.tsx";
import { ShareBars } from "../charts/share-bars.tsx";
import { outcomeOf, type Results } from "../study/results.ts";
import { Section } from "../widgets/layout.tsx";
import { Select } from "../widgets/select.tsx";

const COLOURS: Record<string, string> = { original: "currentColor", placebo: armColour(0) };

/** `results` are those of the check itself. */
export function RobustnessView({ results }: { results: Results }) {
  const [index, setIndex] = useState(0);
  const { outcome, contrast, rows, summary, variance } = results.robustness[index]!;
  const { title, unit } = outcomeOf(results, outcome);
  const leftOut = results.study.guide.limits?.join(" ") ?? "";
  const choice = results.robustness.length > 1 && (
    <Select
      label="Effect"
      value={String(index)}
      options={results.robustness.map((each, at) => [
        String(at),
        `${outcomeOf(results, each.outcome).title} · ${each.contrast}`,
      ])}
      onChange={(at) => setIndex(Number(at))}
      sx={{ width: 400 }}
    />
  );
  return (
    <>
      <ChartCard
        title={`Robustness of ${title}`}
        caption={`${contrast}, with 95% intervals. An effect holds where its interval excludes zero on the same side. The placebo is the control against itself, with other luck, and raises a false alarm one time in twenty. ${results.intervalMeaning} ${leftOut}`}
        legend={[]}
        rows={rows.map((row) => ({ outcome, contrast, ...row }))}
        columns={[
          words("title", "Variation"),
          change("estimate", "Effect", unit),
          limits(unit, difference),
          words("verdict", "Verdict"),
        ]}
        controls={choice}
        lead={
          <Typography variant="h3" component="p" role="status">
            {summary}
          </Typography>
        }
      >
        <Forest
          rows={rows.map((row) => ({
            ...row,
            label: row.title,
            note: row.verdict,
            colour: COLOURS[row.check] ?? armColour(1),
          }))}
          unit={unit}
          axisTitle="Effect"
          reference={rows.find(({ check }) => check === "original")?.estimate}
        />
      </ChartCard>
      {variance.length > 0 && (
        <Section
          title="Variance by source"
          subtitle="Each source's share of how far the single pairs of runs lie from the effect as designed. Replicate is what one seed shares over all variations, and chance is the rest."
        >
          <ShareBars
            label="Variance by source"
            headings={["Source", "Share of variance"]}
            rows={variance.map(({ source, share }) => ({ name: source, share }))}
          />
        </Section>
      )}
    </>
  );
}
