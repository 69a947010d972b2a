import { untouched } from "../../analysis/effects.ts";
import { robustnessOf } from "../../analysis/robustness.ts";
import { dayAndTime, hoursToSeconds } from "../../kernel/calendar.ts";
import { figure, heading, list, paragraph, table, type Block } from "../blocks.ts";
import { forest } from "../figures.ts";
import { plural, differenceUnit, inUnit, percent, pValue, range, signed } from "../numbers.ts";
import type { StudyRecord } from "../record.ts";

export function origins({
  study: { branch, frozen, robustnessOf: checked },
  results: { deviations },
}: StudyRecord): Block[] {
  return [
    branch &&
      paragraph(
        "A branch",
        `Every run shares the past of ${branch.run} up to ${dayAndTime(hoursToSeconds(branch.atHour))}, and so its seed.`,
        "From there each replicate has other luck, the same in every arm.",
      ),
    checked !== undefined &&
      paragraph("A robustness check", `This study runs ${checked} again under several variations.`),
    frozen &&
      paragraph(
        "Frozen design",
        `The design was frozen on ${frozen.at.split("T")[0]}, by the researcher's own clock, with the SHA-256 hash ${frozen.sha256}.`,
        `The study as run has ${deviations.length === 0 ? "no deviation" : plural(deviations.length, "deviation")} from it.`,
      ),
    ...table(
      "Deviations from the frozen design.",
      [["Setting", "code"], ["As frozen"], ["As run"]],
      deviations.map(({ path, was, now }) => [path, was, now]),
    ),
  ].filter((block) => typeof block === "object");
}

export function factors({ results, outcomes, outcomeOf }: StudyRecord): Block[] {
  const inOrder = outcomes.flatMap(({ id }) => results.factorEffects.filter(({ outcome }) => outcome === id));
  return table(
    "Each factor's effect, averaged over the other factors' levels. An interaction (×) is how much one factor's effect changes with the other.",
    [
      ["Outcome"],
      ["Term"],
      ["Estimate", "number"],
      ["95% interval", "number"],
      ["Unit"],
      ["p (Holm)", "number"],
    ],
    inOrder.map((effect) => {
      const { title, unit } = outcomeOf(effect.outcome);
      const shown = inUnit(effect, unit);
      return [
        title,
        effect.term,
        signed(shown.estimate),
        range(shown, signed),
        differenceUnit(unit),
        pValue(effect.pHolm),
      ];
    }),
  );
}

/** The study itself if it is a check, and else the latest that was made of it. */
export function robustness({ id, facilities: { workspace }, outcomeOf }: StudyRecord): Block[] {
  const all = workspace.studies().filter(({ document }) => document.robustnessOf !== undefined);
  const checks = all.filter((each) => each.id === id || each.document.robustnessOf === id);
  const [latest] = checks;
  if (latest === undefined) return [];
  const plots = robustnessOf(latest.document, untouched(workspace.runs(latest.id)));
  return [
    heading(2, "Robustness"),
    paragraph(
      "",
      "The design was run again with the same seeds, with one thing changed at a time. An effect holds where its 95% interval excludes zero on the same side.",
      "The placebo is the control against itself with other luck, and raises a false alarm one time in twenty.",
      latest.id !== id && `These runs are the study ${latest.id}, which has a bundle of its own.`,
      checks.length > 1 && `It is the latest of ${checks.length} checks.`,
      latest.state !== "done" && "Not all of its runs have finished.",
    ),
    ...list(latest.document.guide.limits ?? []),
    ...plots.flatMap(({ outcome, contrast, rows, summary, variance }) => {
      const { title, unit } = outcomeOf(outcome);
      const sources = variance
        .map(({ source, share }) => `${source.toLowerCase()} ${percent(share)}`)
        .join(", ");
      return figure(
        `${title}: ${contrast}. ${summary}${sources && ` Variance by source: ${sources}.`}`,
        forest(
          rows.map((row) => ({ ...inUnit(row, unit), label: row.title })),
          `Difference (${differenceUnit(unit)})`,
        ),
      );
    }),
  ];
}
