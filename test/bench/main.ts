import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { median } from "simple-statistics";
import { fetchTestModel } from "../support/test-model.ts";
import { benchModel } from "./model-speed.ts";

const RULES_TARGET_SECONDS = 10;
const RULES_REPEATS = 3;
/** Larger than the tests' model, whose cost is mostly attention, unlike that of any model that users run. */
const MODEL = "SmolLM2-360M-Instruct";
const CLI = join(import.meta.dirname, "../../engine/hosts/cli/main.ts");

function benchRules(workspace: string): boolean {
  const command = ["run", "polarization", "--agents", "100", "--replicates", "10"];
  const times = Array.from({ length: RULES_REPEATS }, () => {
    const started = performance.now();
    execFileSync(process.execPath, [CLI, ...command, "--workspace", workspace], { stdio: "ignore" });
    return (performance.now() - started) / 1000;
  });
  const isMet = median(times) < RULES_TARGET_SECONDS;
  console.log(`populace ${command.join(" ")}: ${median(times).toFixed(1)} s, the median of ${RULES_REPEATS}`);
  console.log(`Target, under ${RULES_TARGET_SECONDS} s: ${isMet ? "met" : "MISSED"}`);
  return isMet;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: "string" }, agents: { type: "string", default: "48" } },
});
const isWanted = (name: string) => positionals.length === 0 || positionals.includes(name);
const workspace = mkdtempSync(join(tmpdir(), "populace-bench-"));
try {
  const rulesMet = !isWanted("rules") || benchRules(workspace);
  const modelMet =
    !isWanted("model") ||
    (await benchModel(workspace, values.model ?? (await fetchTestModel(MODEL)), Number(values.agents)));
  process.exitCode = rulesMet && modelMet ? 0 : 1;
} finally {
  rmSync(workspace, { recursive: true, force: true });
}
