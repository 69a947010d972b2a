import { count } from "../../wording.ts";
import { paragraph, table, type Block } from "../blocks.ts";
import { inUnit, number, plural, range, signed, statedPercent, type Estimate } from "../numbers.ts";
import type { StudyRecord } from "../record.ts";

const inPoints = (share: Estimate, write: typeof number) =>
  `${write(inUnit(share, "share").estimate)} (${range(inUnit(share, "share"), write)})`;

/** How the surrogates were taught and audited. */
export function mixture({ arms, study: { quota }, withoutMicrodata }: StudyRecord): Block[] {
  const rows = arms.flatMap((arm) =>
    (arm.mixture?.questions ?? []).map(({ title, answered, byModel, training, audits, error }) => [
      arm.title,
      title,
      ...[answered.surrogate, byModel, training, audits].map(count),
      error
        ? inPoints(error.gap, signed) +
          (withoutMicrodata ? "" : ` for “${error.gap.answer}” ${error.gap.within ?? ""}`.trimEnd())
        : "–",
      error ? inPoints(error.distance, number) : "–",
    ]),
  );
  if (rows.length === 0) return [];
  return [
    paragraph(
      "Surrogate",
      "Before the runs, the model answered a random sample of each kind of choice and rating from a small rehearsal.",
      "A softmax regression or a small network was fitted to its probabilities, selected by aggregate error on held-out people, and frozen.",
      "Each run started from it, drew answers from its probabilities, and retrained its own copy at simulated times.",
      "The model answered for focal agents, in unfamiliar situations, under any treatment that the surrogate had not been taught, and in audits that were drawn at random.",
      arms.some(({ study: { mind } }) => mind.kind === "mixture" && mind.mixture.speech === "focal") &&
        "It wrote only for focal agents and outsiders. Other messages were left to the rules, which have stock words or none.",
      quota && quota.modelCalls > 0 && `The budget was a quota of ${plural(quota.modelCalls, "model call")}.`,
      quota &&
        quota.share < 1 &&
        `It paid for ${statedPercent(Number(quota.share.toFixed(2)))} of the training and audit answers that the design asks for.`,
    ),
    ...table(
      "Who answered, over all replicates. The gap is the surrogate's share minus the model's, for the answer that is furthest off. The distance is the total variation between the two on a single decision. Both are in percentage points, with 95% intervals.",
      [
        ["Arm"],
        ["Decision"],
        ["Surrogate", "number"],
        ["Model", "number"],
        ["Training", "number"],
        ["Audits", "number"],
        ["Gap"],
        ["Distance", "number"],
      ],
      rows,
    ),
  ];
}
