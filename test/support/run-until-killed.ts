/** Runs a study file on the scripted model, prints the study's id, and dies by SIGKILL part-way. */
import { readFileSync, writeSync } from "node:fs";
import { setInterval } from "node:timers/promises";
import { openLab } from "./lab.ts";
import { scriptedModel } from "./scripted-model.ts";

const [workspace, file] = process.argv.slice(2) as [string, string];
const { api } = openLab(scriptedModel({ jitterMilliseconds: 40 }), workspace);
const study = await api("startStudy", { document: JSON.parse(readFileSync(file, "utf8")), jobs: 1 });
writeSync(process.stdout.fd, study);
for await (const _ of setInterval(5)) {
  if ((await api("status", { study })).share >= 0.22) process.kill(process.pid, "SIGKILL");
}
