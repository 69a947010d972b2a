/** Runs in a copy of the source that has the manual's example system, and prints what became of its study. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { rehearse } from "../../engine/study/planning/rehearsal.ts";
import { parseStudy } from "../../engine/study/design/check.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { runUnrecorded } from "../../engine/study/run/stage.ts";
import { newFolder, readCsv } from "../support/files.ts";
import { foreignLines } from "../support/foreign-words.ts";
import { openLab, stageOf } from "../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../support/scripted-model.ts";

const study = parseStudy(JSON.parse(readFileSync(process.argv[2]!, "utf8")));
const small = withValues(study, { ...SCRIPTED_MIND, "population.agents": 10, replicates: 2 });

async function underRules(lab: ReturnType<typeof openLab>) {
  const alone = { "systems.adoption": { curiosity: 0.1, imitation: 0 }, "population.agents": 2000 };
  return {
    asWritten: await lab.run(study, 1),
    withoutImitation: await lab.run(withValues(study, { ...alone, replicates: 1 }), 1),
  };
}

async function underAModel({ api, run }: ReturnType<typeof openLab>) {
  const ran = await run(small, 1);
  const [id, folder] = [ran.study, newFolder()];
  await api("exportStudy", { study: id, folder });
  await api("writeStudyFile", { study: id, file: join(folder, "report.html"), kind: "report" });
  const asked = { run: ran.runs[0]!.id, agent: 0, question: "What is new?", model: "scripted" };
  return {
    ran,
    replayed: await api("replayStudy", { study: id, jobs: 1 }),
    results: await api("results", { study: id }),
    interview: await api("interview", asked),
    codebook: readCsv(folder, "codebook.csv"),
    events: readCsv(folder, "events.csv"),
    report: readFileSync(join(folder, "report.html"), "utf8"),
  };
}

async function promptsIn(values: Record<string, unknown>) {
  const model = scriptedModel();
  const stage = stageOf(withValues(small, values));
  await runUnrecorded(rehearse(stage, model));
  const prompts = model.requests.map(({ prompt }) => prompt);
  const isEnglish = stage.header.study.mind.language === "en";
  return { first: prompts[0]!.ending, foreign: isEnglish ? [] : foreignLines(prompts, stage) };
}

async function findings() {
  await using lab = openLab(scriptedModel());
  return {
    forms: await lab.api("declarations", {}),
    rules: await underRules(lab),
    model: await underAModel(lab),
    french: await promptsIn({ "mind.language": "fr" }),
    chinese: await promptsIn({ "mind.language": "zh" }),
    paraphrased: await promptsIn({ "mind.paraphrase": true }),
  };
}

export type Findings = Awaited<ReturnType<typeof findings>>;

console.log(JSON.stringify(await findings()));
