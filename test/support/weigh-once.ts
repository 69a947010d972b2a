/** Loads a model as the app does, in a process of its own since the device is chosen once, and asks one question. */
import { loadLlamaModel } from "../../engine/minds/llama/load.ts";

const [path, scratchFolder] = process.argv.slice(2) as [string, string];
const model = await loadLlamaModel({ path, name: "test", sha256: "", contextTokens: 512, scratchFolder });
const prompt = { instructions: "", context: "", ending: "Count.", lead: "one, two, " };
console.log(
  JSON.stringify({ ...model.identity, ...(await model.weigh({ prompt, labels: ["ten", "three"] })) }),
);
await model.dispose();
