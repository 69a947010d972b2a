/** `npm run record -- ID WORKSPACE`: runs a recording's recipe on its model, and writes its bundle into the assets. */
import { apiOf, type Api } from "../../engine/api/api.ts";
import { Engine } from "../../engine/api/engine.ts";
import { findRecording, recordingPath, type Recording } from "../../engine/bundle/recordings.ts";
import { withOnlyArms } from "../../engine/study/design/arms.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { fetchTestModel } from "../support/test-model.ts";

async function interviewAgents(api: Api, run: string, model: string, { interviewed, questions }: Recording) {
  for (let agent = 0; agent < interviewed; agent++)
    for (const question of questions) await api("interview", { run, agent, question, model });
}

async function record(engine: Engine, recording: Recording): Promise<void> {
  const { template, title, description, arms, values } = recording;
  const api = apiOf(engine);
  const model = await api("addModel", { model: await fetchTestModel(recording.model) });
  const changes = { ...values, title, description, "mind.kind": "model", "mind.model": model };
  const document = withValues(withOnlyArms(readTemplate(template), arms), changes);

  const study = await api("startStudy", { document });
  const { status, cause, runs } = await api("awaitStudy", { study });
  if (status !== "done") throw new Error(`The study is ${status}: ${JSON.stringify(cause)}`);
  for (const run of runs) if (run.replicate === 0) await interviewAgents(api, run.id, model, recording);
  console.log(await api("writeStudyFile", { study, kind: "bundle", file: recordingPath(recording) }));
}

const [id, workspace] = process.argv.slice(2);
if (id === undefined || workspace === undefined)
  throw new Error("Name a recording and a workspace's folder.");
const recording = findRecording(id);

const engine = new Engine({ workspace });
try {
  await record(engine, recording);
} finally {
  await engine.close();
}
