import { backingInWords } from "../../wording.ts";
import { heading, list, paragraph, table, type Block } from "../blocks.ts";
import { plural, joined } from "../numbers.ts";
import type { StudyRecord } from "../record.ts";
import { differences } from "../settings.ts";

function cautions({ runs, finished, results, arms }: StudyRecord): string[] {
  const failed = arms.reduce((sum, { decisions }) => sum + decisions.failed, 0);
  return [
    finished.length < runs.length &&
      `${plural(runs.length - finished.length, "run")} of ${runs.length} had not finished. The results are from the others.`,
    results.touchedRuns > 0 &&
      `The researcher intervened by hand in ${plural(results.touchedRuns, "run")}, or let a message in from outside. Such runs are left out of all figures and effects.`,
    arms.some(({ mixture }) => mixture?.questions.some(({ isOff }) => isOff)) &&
      "Audits show that the surrogate was further from the model than the study tolerates. The figures are under “Methods”.",
    failed > 0 && `${plural(failed, "answer")} failed.`,
  ].filter((caution) => caution !== false);
}

export function summary(record: StudyRecord): Block[] {
  const { study, arms, base, finished, results } = record;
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
      `The study has ${plural(arms.length, "arm")} of ${plural(study.replicates, "replicate")}${arms.length > 1 ? " each" : ""}, and ${plural(finished.length, "finished run")}.`,
      `Decisions were made by ${joined(arms.map(({ mind }) => mind))}.`,
      results.backing &&
        `Behind the agents stand up to ${backingInWords(results.backing, " in a run, and in all ")}.`,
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
