import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { CLI, populace } from "../../support/cli.ts";
import { newFile, newFolder, readCsv, ROOT } from "../../support/files.ts";
import { digestsOf } from "../../support/lab.ts";

const workspace = newFolder();

test("a printed template runs as a file, with flags over the file and --set before the arms", () => {
  expect(populace(workspace, "templates").json).toContainEqual({ id: "polarization", title: "Polarization" });
  const file = newFile(
    "study.populace",
    JSON.stringify(populace(workspace, "templates", "polarization").json),
  );
  const flags = [
    "--agents",
    "12",
    "--replicates",
    "2",
    "--seed",
    "7",
    "--arm",
    "opposing",
    "--arm",
    "like-minded",
  ];
  const sets = ["--set", "systems.opinion.topic=a=b tax", "--set", "timeline.persuader.settings.side=same"];
  const { status, json } = populace(workspace, "run", file, ...flags, ...sets);
  expect(status).toBe(0);
  expect(json.runs).toHaveLength(4);
  expect(json.runs[1]).toMatchObject({
    arm: "opposing",
    replicate: 0,
    status: "done",
    digest: expect.stringMatching(/^[0-9a-f]{64}$/),
    outcomes: { flipped: expect.any(Number) },
    decisions: { rules: expect.any(Number), model: 0, cache: 0, surrogate: 0, failed: 0 },
  });
  expect(json.runs[1].digest).not.toBe(json.runs[0].digest);
  expect(json.effects[0]).toMatchObject({
    outcome: "more-polarized",
    arm: "opposing",
    versus: "like-minded",
    replicates: 2,
  });

  expect(populace(workspace, "replay", json.study)).toMatchObject({
    status: 0,
    json: { effects: json.effects },
  });
  expect(digestsOf(populace(workspace, "resume").json)).toEqual(digestsOf(json));
  const out = newFolder();
  expect(populace(workspace, "export", json.study, "--out", out).status).toBe(0);
  expect(readCsv(out, "agents.csv")).toHaveLength(4 * 12);
  expect(populace(workspace, "interview", json.runs[0].id, "0", "Why?")).toMatchObject({
    status: 2,
    json: { error: { code: "model-missing" } },
  });
});

test.each([
  [["run", "nothing"], ") nor a readable file"],
  [["run", newFile("cut.json", '{"title": "x"')], "cut.json is not JSON"],
  [["run", newFile("list.json", "[]")], "must be a JSON object"],
  [["run", "polarization", "--agents", "0"], "population.agents must be a whole number from 2"],
  [["run", "polarization", "--agents", "many"], "It must be a whole number"],
  [["run", "polarization", "--set", "mind.knd=model"], "mind.knd is not a known setting"],
  [["run", "polarization", "--arm", "placebo"], "The arms are control, like-minded, opposing"],
  [["run", "polarization", "--mind", "model"], "must name a model"],
  [["run", "polarization", "--model", "nowhere.gguf"], "There is no model file"],
  [["run", "polarization", "--model", newFile("page.gguf", "<html>")], "page.gguf is not a GGUF"],
  [["run", "polarization", "--jobs", "0"], "jobs"],
  [["export", "nothing", "--out", newFolder()], "There is no study nothing"],
  [["replay", "nowhere.zip"], "nowhere.zip cannot be read"],
  [["dance"], "unknown command"],
])("%j exits 2 and names the cause", (args, cause) => {
  const { status, json } = populace(workspace, ...args);
  expect(status).toBe(2);
  expect(json.error).toEqual({ code: expect.any(String), message: expect.stringContaining(cause) });
});

test("Ctrl-C pauses a study and exits 1, and resume finishes it", async () => {
  const child = spawn(process.execPath, [CLI, "run", "polarization", "--workspace", workspace, "--json"]);
  const exited = once(child, "exit");
  await once(child.stderr, "data");
  child.kill("SIGINT");
  const paused = JSON.parse(await text(child.stdout));
  expect(await exited).toEqual([1, null]);
  expect(paused).toMatchObject({ status: "paused", error: { code: "paused" } });
  expect(populace(workspace, "resume")).toMatchObject({
    status: 0,
    json: { study: paused.study, status: "done" },
  });
});

test("models shows the device, and each suggestion's size, licence and fit", () => {
  const { device, models } = populace(workspace, "models").json;
  expect(device.memoryBytes).toBeGreaterThan(1e9);
  expect(models[0]).toMatchObject({
    licence: "Apache-2.0",
    status: "absent",
    fit: expect.stringMatching(/^(gpu|split|cpu)$/),
  });
});

test("the built command gives the digests of the sources", () => {
  const args = ["run", "polarization", "--smoke"];
  const built = execFileSync(process.execPath, [join(ROOT, "dist/node/bin.js"), ...args, "--json"], {
    encoding: "utf8",
    stdio: "pipe",
  });
  expect(digestsOf(JSON.parse(built))).toEqual(digestsOf(populace(workspace, ...args).json));
});
