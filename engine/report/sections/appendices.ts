import type { RunHeader } from "../../store/run-file.ts";
import { promptTemplatesOf } from "../../study/design/prompt-templates.ts";
import { count } from "../../wording.ts";
import { heading, list, paragraph, table, verbatim, type Block } from "../blocks.ts";
import { joined } from "../numbers.ts";
import type { StudyRecord } from "../record.ts";

/** The templates from which a run's prompts are filled. */
function templatesOf(header: RunHeader): { title: string; template: string }[] {
  const { instructions, persona, questions, fixed } = promptTemplatesOf(header);
  return [
    ...[instructions, persona, ...questions].map(({ title, text, isEdited }) => ({
      title: isEdited ? `${title} (edited)` : title,
      template: text,
    })),
    { title: "Answer format of a choice", template: fixed.choice },
    { title: "Answer format of a rating", template: fixed.rating },
    ...(fixed.stated ? [{ title: "Answer format of a stated distribution", template: fixed.stated }] : []),
  ];
}

export function prompts({ arms }: StudyRecord): Block[] {
  const modelled = arms.filter(({ study, runs }) => study.mind.kind !== "rules" && runs.length > 0);
  if (modelled.length === 0) return [];
  const all = modelled.flatMap((arm) =>
    templatesOf({ ...arm.runs[0]!.header, study: arm.study }).map((each) => ({
      ...each,
      arm: `“${arm.title}”`,
    })),
  );
  const alike = Map.groupBy(all, ({ title, template }) => `${title}\n${template}`);
  return [
    heading(2, "Prompts"),
    paragraph(
      "",
      "These are the templates of all that the study's systems can ask. A name in double braces is filled in for each agent and moment. The export's table of decisions has each prompt in full.",
    ),
    ...Array.from(alike.values(), (users) => {
      const { title, template } = users[0]!;
      const only = users.length < modelled.length ? `, in ${joined(users.map(({ arm }) => arm))}` : "";
      return verbatim(title + only, template);
    }),
  ];
}

export function runs({ runs: all, armOf }: StudyRecord): Block[] {
  const rows = all.map(({ arm, replicate, seed, result }) => [
    armOf(arm).title + (result?.byHand ? " (touched by hand)" : ""),
    String(replicate),
    String(seed),
    result ? count(result.decisions.failed) : "–",
    result?.digest ?? "Unfinished",
  ]);
  return [
    heading(2, "Runs"),
    ...table(
      "Every planned run.",
      [["Arm"], ["Replicate", "number"], ["Seed", "number"], ["Failed", "number"], ["Digest", "code"]],
      rows,
    ),
  ];
}

export function sources({ study: { guide } }: StudyRecord): Block[] {
  return guide.sources?.length ? [heading(2, "Sources"), ...list(guide.sources)] : [];
}
