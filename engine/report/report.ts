import { writeFile } from "node:fs/promises";
import { damageWarnings } from "../analysis/export/export.ts";
import { VERSION } from "../installation.ts";
import { replaceFile } from "../store/scratch.ts";
import type { Block } from "./blocks.ts";
import { htmlOf } from "./html.ts";
import { plural } from "./numbers.ts";
import { recordOf, type ReportFacilities, type StudyRecord } from "./record.ts";
import { prompts, runs, sources } from "./sections/appendices.ts";
import { methods } from "./sections/methods.ts";
import { odd } from "./sections/odd.ts";
import { withPeople } from "./sections/people.ts";
import { results } from "./sections/results.ts";
import { summary } from "./sections/summary.ts";
import { surveys } from "./sections/surveys.ts";
import { origins, robustness } from "./sections/trust.ts";

type Section = (record: StudyRecord) => Block[];

/** In the order of the report, with the comparison with people between. A section that does not apply gives no blocks. */
const FINDINGS: Section[] = [summary, origins, results, robustness, surveys];
const DETAILS: Section[] = [methods, odd, prompts, runs, sources];

/** The same record gives the same page on any computer. */
export async function reportOf(
  facilities: ReportFacilities,
  study: string,
  withoutMicrodata = false,
): Promise<string> {
  await facilities.workspace.examineThoroughly(study);
  const comparison = await withPeople(facilities, study, withoutMicrodata);
  const record = recordOf(facilities, study, withoutMicrodata);
  return htmlOf({
    title: record.study.title,
    byline: `Study ${study} · begun on ${record.createdAt.split("T")[0]} · written from its record by Populace ${VERSION}`,
    blocks: [...FINDINGS, () => comparison, ...DETAILS].flatMap((section) => section(record)),
  });
}

export async function writeReport(facilities: ReportFacilities, study: string, file: string) {
  const html = await reportOf(facilities, study);
  await replaceFile(file, (path) => writeFile(path, html));
  const unfinished = facilities.workspace
    .runs(study)
    .filter(({ result, damage }) => !result && !damage).length;
  return {
    file,
    warnings: [
      ...(unfinished > 0 ? [`The results leave out ${plural(unfinished, "unfinished run")}.`] : []),
      ...damageWarnings(facilities.workspace, study),
    ],
  };
}
