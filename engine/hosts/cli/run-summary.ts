import type { Output } from "../../api/api.ts";
import { backingInWords, count } from "../../wording.ts";
import { table } from "./text-table.ts";

const DIGEST_SHOWN = 12;

type Ran = Pick<Output<"awaitStudy">, "study" | "effects" | "variance"> &
  Partial<Pick<Output<"awaitStudy">, "backing" | "mixtures">> & {
    runs: { id: string; status: string; digest: string | null }[];
  };

const signed = (value: number | null) =>
  value === null ? "n/a" : `${value > 0 ? "+" : ""}${value.toFixed(3)}`;

function describeMixtures(mixtures: NonNullable<Ran["mixtures"]>): string[] {
  const rows = mixtures.flatMap(({ arm, questions }) =>
    questions.map(({ id, answered, byModel, training, audits, error, isOff }) => [
      arm,
      id,
      ...[answered.surrogate, byModel, training, audits].map(count),
      error ? signed(error.gap.estimate) + (isOff ? " (too far)" : "") : "n/a",
      error && error.gap.low !== null ? `${signed(error.gap.low)} to ${signed(error.gap.high)}` : "n/a",
    ]),
  );
  const headings = [
    "Arm",
    "Question",
    "Surrogate",
    "Model",
    "Training",
    "Audits",
    "Largest gap",
    "95% interval",
  ];
  return rows.length > 0 ? [table([headings, ...rows])] : [];
}

export function describeRuns({ study, runs, effects, variance, backing, mixtures = [] }: Ran): string {
  const runRows = runs.map(({ id, status, digest }) => [id, status, digest?.slice(0, DIGEST_SHOWN) ?? ""]);
  const effectRows = effects.map(({ outcome, arm, versus, estimate, low, high, pHolm, replicates, mind }) => [
    outcome,
    `${arm} - ${versus}`,
    signed(estimate),
    low === null ? "n/a" : `${signed(low)} to ${signed(high)}`,
    pHolm === null ? "n/a" : pHolm.toFixed(3),
    String(replicates),
    mind,
  ]);
  const parts = [table([["Run", "Status", "Digest"], ...runRows])];
  if (effects.length > 0) {
    const notes = new Set(effects.map(({ note }) => note));
    parts.push(
      table([
        ["Outcome", "Contrast", "Effect", "95% interval", "p (Holm)", "Replicates", "Mind"],
        ...effectRows,
      ]),
    );
    parts.push([...notes].join("\n"));
  }
  const shares = variance.map(({ outcome, source, share }) => [
    outcome,
    source,
    `${(100 * share).toFixed(1)}%`,
  ]);
  if (shares.length > 0) parts.push(table([["Outcome", "Source", "Share of variance"], ...shares]));
  const behind = backing ? [`Behind the agents: ${backingInWords(backing, ", ")}`] : [];
  return [...parts, ...describeMixtures(mixtures), ...behind, `Study ${study}`].join("\n\n");
}
