/** Runs a study file on the scripted model, and prints a line for each report of progress. */
import { readFileSync } from "node:fs";
import { setInterval } from "node:timers/promises";
import { openLab } from "./lab.ts";
import { scriptedModel } from "./scripted-model.ts";

const [workspace, file] = process.argv.slice(2) as [string, string];
const { api } = openLab(scriptedModel({ jitterMilliseconds: 40 }), workspace);
const study = await api("startStudy", { document: JSON.parse(readFileSync(file, "utf8")), jobs: 1 });
for await (const _ of setInterval(10)) console.log(JSON.stringify(await api("status", { study })));
