import { heading, list, paragraph, table, type Block } from "../blocks.ts";
import { counted, joined } from "../numbers.ts";
import type { StudyRecord } from "../record.ts";
import { differences } from "../settings.ts";

function cautions({ runs, finished, results, arms }: StudyRecord): string[] {
  const failed = arms.reduce((sum, { decisions }) => sum + decisions.failed, 0);
  return [
    finished.length < runs.length &&
      `${counted(runs.length - finished.length, "run")} of ${runs.length} had not finished. The results are from the others.`,
    results.touchedRuns > 0 &&
      `The researcher intervened by hand in ${counted(results.touchedRuns, "run")}. Such runs are left out of all figures and effects.`,
    failed > 0 && `${counted(failed, "answer")} failed.`,
  ].filter((caution) => caution !== false);
}

export function summary(record: StudyRecord): Block[] {
  const { study, arms, base, finished } = record;
  const armRows = arms.map((arm) => [
    arm.title,
    Object.entries(study.arms.find(({ id }) => id === arm.id)!.factors)
      .map(([factor, level]) => `${factor}: ${level}`)
      .join("\n") || "–",
    arm === base ? "The comparison arm" : differences(arm.study, base.study).join("\n") || "Nothing",
    String(arm.runs.length),
  ]);
  return [
    heading(2, "The study"),
    paragraph(
      "",
      study.description,
      `The study has ${counted(arms.length, "arm")} of ${counted(study.replicates, "replicate")}${arms.length > 1 ? " each" : ""}, and ${counted(finished.length, "finished run")}.`,
      `Decisions were made by ${joined(arms.map(({ mind }) => mind))}.`,
      "The results describe simulated agents, and not people.",
    ),
    ...list(cautions(record)),
    ...table(
      "The arms.",
      [["Arm"], ["Factors"], [`How it differs from “${base.title}”`], ["Runs", "number"]],
      arms.length > 1 ? armRows : [],
    ),
  ];
}
