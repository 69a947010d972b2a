import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { mindSettings } from "../../engine/minds/settings.ts";
import { untranslated } from "../../engine/minds/prompts/untranslated.ts";
import { SYSTEMS } from "../../engine/systems/registry.ts";
import { ROOT } from "../support/files.ts";
import { digestsOf } from "../support/lab.ts";
import { readPage, registryLineIn, tokensOf } from "./pages.ts";
import { copyOfSource, register } from "./scratch-checkout.ts";
import type { Findings } from "./try-adoption.ts";

const EXAMPLE = join(ROOT, "docs/examples/adoption");
const STUDY = join(ROOT, "docs/examples/free-samples.json");

const page = readPage("docs/adding-a-system.md");
const registryLine = registryLineIn(page);

test("the page shows the example's files and its study, one line more, and no other code", () => {
  const paths = [...readdirSync(EXAMPLE).map((name) => join(EXAMPLE, name)), STUDY];
  const files = paths.map((path) => readFileSync(path, "utf8").trimEnd());
  const blocks = tokensOf(page, "code").filter(({ lang }) => lang !== "sh");
  expect(registryLine).not.toContain("\n");
  expect(blocks.map(({ text }) => text).sort()).toEqual([...files, registryLine].sort());
});

describe("with the example's folder and that line added to a copy of the source", () => {
  let copy: string;
  let found: Findings;

  function runInCopy(script: string, ...args: string[]): string {
    const options = { cwd: copy, encoding: "utf8", maxBuffer: Infinity } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], options);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  beforeAll(() => {
    copy = copyOfSource("test/support", "test/manual/try-adoption.ts", "tsconfig.json", ".oxlintrc.json");
    cpSync(EXAMPLE, join(copy, "engine/systems/adoption"), { recursive: true });
    register(copy, registryLine);
    found = JSON.parse(runInCopy("test/manual/try-adoption.ts", STUDY));
  });

  test("it type-checks, and keeps to the linter's boundaries", () => {
    // The rest of the engine sees systems only through the registry's type.
    const project = { extends: "./tsconfig.json", include: ["engine/systems/registry.ts"] };
    writeFileSync(join(copy, "systems.json"), JSON.stringify(project));
    expect(runInCopy("node_modules/typescript/bin/tsc", "--project", "systems.json")).toBe("");
    runInCopy("node_modules/oxlint/bin/oxlint", "--deny-warnings", "engine/systems/adoption");
  });

  test("the form has its parameters and its intervention, and offers its prompt for editing", () => {
    const { systems, interventions, general } = found.forms;
    expect(systems.find(({ id }) => id === "adoption")!.fields).toMatchObject([
      { path: "systems.adoption.innovation", default: "a heat pump" },
      { path: "systems.adoption.stepDays", unit: "days", min: 1, max: 365 },
      { path: "systems.adoption.curiosity", readBy: "rules" },
      { path: "systems.adoption.imitation" },
    ]);
    expect(interventions.at(-1)).toMatchObject({ action: "adoption.giveAway", title: "Give it away" });
    expect(JSON.stringify(general.find(({ path }) => path === "mind.prompts"))).toContain("adoption.decide");
  });

  test("under rules, free samples raise adoption by more than their own share", () => {
    const { status, effects } = found.rules.asWritten;
    expect(status).toBe("done");
    expect(effects[0]!.low).toBeGreaterThan(0.1);
  });

  test("without imitation, four steps at a chance of a tenth leave 0.9⁴ of the others without it", () => {
    const [control, samples] = found.rules.withoutImitation.runs.map(({ outcomes }) => outcomes.adopters!);
    const threeStandardErrors = 0.032;
    expect(Math.abs(control! - (1 - 0.9 ** 4))).toBeLessThan(threeStandardErrors);
    expect(Math.abs(samples! - (1 - 0.9 * 0.9 ** 4))).toBeLessThan(threeStandardErrors);
  });

  test("a model makes its decisions, the runs replay, and agents remember it", () => {
    const { ran, replayed, interview } = found.model;
    expect(ran.runs[0]!.decisions).toMatchObject({ rules: 0, failed: 0 });
    expect(ran.runs[0]!.decisions.model).toBeGreaterThan(0);
    expect(replayed.runs.map(({ status }) => status)).toEqual(["done", "done", "done", "done"]);
    expect(digestsOf(replayed)).toEqual(digestsOf(ran));
    expect(JSON.stringify(interview.prompt)).toMatch(/You got a heat pump.*You own a heat pump/);
  });

  test("its prompts are translated and paraphrased", () => {
    expect(found.french).toEqual({ first: expect.stringContaining("une pompe à chaleur"), foreign: [] });
    expect(found.chinese).toEqual({ first: expect.stringContaining("暂时不买"), foreign: [] });
    expect(found.paraphrased.first).toContain("You are close to");
  });

  test("it is in the charts, the export, the codebook and the report", () => {
    const { results, events, codebook, report } = found.model;
    expect(results.metrics).toMatchObject([{ id: "adoption.share", title: "Adopters" }]);
    expect(results.arms[1]!.series["adoption.share"]).toHaveLength(5);
    expect(events.filter(({ wasGift }) => wasGift === "true")).toMatchObject([
      { arm: "samples", type: "adoption.adopted", innovation: "a heat pump" },
      { arm: "samples", replicate: "1" },
    ]);
    expect(codebook.filter(({ value }) => value!.startsWith("adoption.")).map(({ file }) => file)).toEqual([
      "states.csv",
      "metrics.csv",
      "decisions.csv",
      "events.csv",
    ]);
    for (const words of ["Step: 7 days", "Imitation", "Adopt with the chance curiosity"])
      expect(report).toContain(words);
  });
});

test("the form warns of a system with no translations, where an arm would need them", () => {
  const system = { ...SYSTEMS[0]!, questions: [{ ...SYSTEMS[0]!.questions[0]!, id: "opinion.new" }] };
  const warningsFor = (mind: object, active = [system]) =>
    untranslated(
      active.map((each) => ({ system: each, parameters: {} })),
      mindSettings.parse({ kind: "model", ...mind }),
    );
  expect(warningsFor({ language: "fr" })).toEqual([
    expect.stringMatching(/“Opinion”.*no French translation/),
  ]);
  expect(warningsFor({ paraphrase: true })).toEqual([expect.stringContaining("no paraphrase")]);
  expect(warningsFor({})).toEqual([]);
  expect(warningsFor({ language: "fr", kind: "rules" })).toEqual([]);
  expect(warningsFor({ language: "zh" }, SYSTEMS)).toEqual([]);
});
