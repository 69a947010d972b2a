import DownloadIcon from "@mui/icons-material/Download";
import { Button, Link, Table, TableBody, TableCell, TableHead, TableRow } from "@mui/material";
import { metricOf } from "../../engine/api/shared.ts";
import { csvBlob, saveFile } from "../api/files.ts";
import { difference, interval, measure, pValue, signed } from "../app/format.ts";
import { useDrill } from "../charts/drill.ts";
import { Hint, Section } from "../widgets/layout.tsx";
import { Scroller } from "../widgets/scroller.tsx";
import { ArmName } from "./arm-name.tsx";
import { isSignificant, provenance, type Results } from "./results.ts";

const WRAPS_WHERE_NARROW = { "@container (max-width: 800px)": { "&&&": { whiteSpace: "normal" } } };

const withValues = ({ study }: Results) =>
  study.references.filter(({ values }) => Object.keys(values).length > 0);

const withEffects = ({ study }: Results) =>
  study.references.filter(({ effects }) => Object.keys(effects).length > 0);

function OutcomeRows({
  results,
  outcome,
}: {
  results: Results;
  outcome: Results["study"]["outcomes"][number];
}) {
  const { unit } = metricOf(results.metrics, outcome.metric)!;
  const drill = useDrill();
  return results.arms.map((arm, index) => {
    const effect = results.effects.find((each) => each.outcome === outcome.id && each.arm === arm.id);
    const isLast = index === results.arms.length - 1;
    return (
      <TableRow
        key={arm.id}
        sx={{ "& td": { py: 0.5, borderBottomWidth: isLast ? 1 : 0, whiteSpace: "nowrap" } }}
      >
        {index === 0 && (
          <TableCell
            component="th"
            scope="rowgroup"
            rowSpan={results.arms.length}
            sx={{ fontWeight: 600, verticalAlign: "top" }}
          >
            {outcome.title || outcome.id}
            {unit !== "share" && <Hint>{unit}</Hint>}
          </TableCell>
        )}
        <TableCell sx={WRAPS_WHERE_NARROW}>
          <ArmName results={results} arm={arm.id} />
        </TableCell>
        <TableCell align="right">
          <Link
            component="button"
            underline="hover"
            sx={{ font: "inherit" }}
            onClick={() => drill({ metric: outcome.metric, arm: arm.id, outcome: outcome.id })}
          >
            {measure(arm.outcomes[outcome.id]!.estimate, unit)}
          </Link>
        </TableCell>
        {withValues(results).map(({ label, values }) => (
          <TableCell key={label} align="right" sx={{ color: "text.secondary" }}>
            {measure(values[arm.id]?.[outcome.id] ?? null, unit).replace(".0%", "%")}
          </TableCell>
        ))}
        {results.arms.length > 1 && (
          <>
            <TableCell align="right" sx={{ fontWeight: isSignificant(effect) ? 700 : undefined }}>
              {effect && (unit === "share" ? signed : difference)(effect.estimate, unit)}
            </TableCell>
            <TableCell align="right" sx={WRAPS_WHERE_NARROW}>
              {effect && interval(effect, unit)}
            </TableCell>
            <TableCell align="right">{effect && pValue(effect.pHolm)}</TableCell>
            <TableCell align="right">{effect?.replicates}</TableCell>
            {withEffects(results).map(({ label, effects }) => {
              const published = effects[arm.id]?.[outcome.id];
              return (
                <TableCell key={label} align="right" sx={{ color: "text.secondary" }}>
                  {published !== undefined && difference(published, unit)}
                </TableCell>
              );
            })}
          </>
        )}
      </TableRow>
    );
  });
}

export function EffectsTable({ results }: { results: Results }) {
  const { study, arms, effects, intervalMeaning } = results;
  if (study.outcomes.length === 0) return null;
  const versus = arms.find(({ id }) => id === effects[0]?.versus);
  const withheld = new Set(
    effects
      .filter(({ note }) => note !== intervalMeaning)
      .map(({ arm, note }) => `${arms.find(({ id }) => id === arm)!.title}: ${note}`),
  );
  const save = () =>
    void saveFile(
      "effects.csv",
      csvBlob(effects.map(({ pHolm, ...effect }) => ({ ...effect, p_holm: pHolm }))),
    );
  return (
    <Section
      title={versus ? "Effects" : "Outcomes"}
      subtitle={
        versus
          ? `Each arm minus “${versus.title}”. Bold effects have p below 0.05 after Holm's correction over the outcomes, and pp is percentage points.`
          : "With one arm there is nothing to compare."
      }
      actions={
        versus && (
          <Button size="small" startIcon={<DownloadIcon />} onClick={save}>
            CSV
          </Button>
        )
      }
    >
      <Scroller label="Effects">
        <Table aria-label="Effects">
          <TableHead>
            <TableRow>
              <TableCell>Outcome</TableCell>
              <TableCell>Arm</TableCell>
              {[
                "Mean",
                ...withValues(results).map(({ label }) => `Published (${label})`),
                ...(versus
                  ? [
                      "Effect",
                      "95% interval",
                      "p (Holm)",
                      "Pairs",
                      ...withEffects(results).map(({ label }) => `Published effect (${label})`),
                    ]
                  : []),
              ].map((title) => (
                <TableCell key={title} align="right">
                  {title}
                </TableCell>
              ))}
            </TableRow>
          </TableHead>
          <TableBody>
            {study.outcomes.map((outcome) => (
              <OutcomeRows key={outcome.id} results={results} outcome={outcome} />
            ))}
          </TableBody>
        </Table>
      </Scroller>
      <Hint>
        {[
          provenance(results),
          ...(versus ? [intervalMeaning] : []),
          ...withheld,
          ...(effects.some(({ low, p }) => low !== null && p === null)
            ? ["Where all pairs differ alike, there is no spread to test against, and no p."]
            : []),
          ...[...new Set([...withValues(results), ...withEffects(results)])].map(
            ({ label, note }) => note && `${label}: ${note}`,
          ),
        ].join(" ")}
      </Hint>
    </Section>
  );
}
