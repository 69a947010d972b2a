import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../engine/errors.ts";
import { reportMissing } from "./missing.ts";
import { fetchTestEmbedder } from "./test-embedder.ts";
import { fetchTestModel } from "./test-model.ts";

/** Fetches the test models, and keeps every test away from the user's own folders and the real map servers. */
export default async function setup() {
  try {
    process.env.TEST_MODEL ??= await fetchTestModel();
    process.env.TEST_EMBEDDER ??= await fetchTestEmbedder();
  } catch (error) {
    reportMissing(
      `the tests with a real model, which could not be fetched (${messageOf(error)})`,
      "Connect to huggingface.co, or set TEST_MODEL to a small instruct GGUF file.",
    );
  }
  const folder = mkdtempSync(join(tmpdir(), "populace-test-"));
  process.env.TEST_FOLDER = folder;
  // Each start of the command line would otherwise compile the whole engine again.
  process.env.NODE_COMPILE_CACHE = join(folder, "compiled");
  // Two tests run at a time, and llama.cpp slows several times over where it shares a core.
  process.env.POPULACE_THREADS ??= "1";
  process.env.POPULACE_WORKSPACE = join(folder, "workspace");
  process.env.POPULACE_MODELS = join(folder, "models");
  process.env.POPULACE_NOMINATIM = process.env.POPULACE_OVERPASS = "unset:";
  return () => rmSync(folder, { recursive: true, force: true });
}
