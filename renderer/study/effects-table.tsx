import DownloadIcon from "@mui/icons-material/Download";
import { Button, Table, TableBody, TableCell, TableContainer, TableHead, TableRow } from "@mui/material";
import { metricOf } from "../../engine/api/shared.ts";
import { csvBlob, saveFile } from "../api/files.ts";
import { difference, measure, withUnit } from "../app/format.ts";
import { Hint, Section } from "../widgets/layout.tsx";
import { ArmName } from "./arm-name.tsx";
import { provenance, type Results } from "./results.ts";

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
  return results.arms.map((arm, index) => {
    const effect = results.effects.find((each) => each.outcome === outcome.id && each.arm === arm.id);
    const { estimate = null, low = null, high = null } = effect ?? {};
    const excludesZero = low !== null && (low > 0 || high! < 0);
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
          </TableCell>
        )}
        <TableCell>
          <ArmName results={results} arm={arm.id} />
        </TableCell>
        <TableCell align="right">
          {withUnit(measure(arm.outcomes[outcome.id]!.estimate, unit), unit)}
        </TableCell>
        {withValues(results).map(({ label, values }) => (
          <TableCell key={label} align="right" sx={{ color: "text.secondary" }}>
            {measure(values[arm.id]?.[outcome.id] ?? null, unit).replace(".0%", "%")}
          </TableCell>
        ))}
        {results.arms.length > 1 && (
          <>
            <TableCell align="right" sx={{ fontWeight: excludesZero ? 700 : undefined }}>
              {effect && withUnit(difference(estimate, unit), unit === "share" ? "pp" : unit)}
            </TableCell>
            <TableCell align="right">
              {effect && (low === null ? "–" : `${difference(low, unit)} to ${difference(high, unit)}`)}
            </TableCell>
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
  const save = () => void saveFile("effects.csv", csvBlob(effects.map((effect) => ({ ...effect }))));
  return (
    <Section
      title={versus ? "Effects" : "Outcomes"}
      subtitle={
        versus
          ? `Each arm minus ${versus.title}. Bold effects have intervals that exclude zero, and pp is percentage points.`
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
      <TableContainer>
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
      </TableContainer>
      <Hint>
        {[
          provenance(results),
          ...(versus ? [intervalMeaning] : []),
          ...withheld,
          ...[...new Set([...withValues(results), ...withEffects(results)])].map(
            ({ label, note }) => note && `${label}: ${note}`,
          ),
        ].join(" ")}
      </Hint>
    </Section>
  );
}
