import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lexicalRelevance } from "../../engine/kernel/self/relevance.ts";
import { embeddingRelevance, passingVectors } from "../../engine/minds/embeddings.ts";
import { populace } from "../support/cli.ts";
import { newFolder, readCsv } from "../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../support/lab.ts";

const path = process.env.TEST_EMBEDDER!;

describe.runIf(path)("a real embedding model", () => {
  test("finds a memory that shares no word with the question, and is no chat model", async () => {
    await using lab = openLab();
    const reference = await lab.api("addModel", { model: path });
    expect((await lab.api("models", {})).models.at(-1)).toMatchObject({ reference, kind: "embedder" });
    await expect(lab.api("preferModel", { reference })).rejects.toThrow("is an embedding model");

    const relevance = embeddingRelevance(await lab.engine.slot.embedder(reference), passingVectors());
    const texts = [
      "You took the bus to work.",
      "Ana invited you to her birthday celebration.",
      "A storm flooded your street.",
    ];
    const cues = ["Any parties?", "Bad weather?"];
    expect((await relevance(cues, texts)).map((scores) => scores.indexOf(Math.max(...scores)))).toEqual([
      1, 2,
    ]);
    expect(lexicalRelevance(cues, texts).flat()).toEqual([0, 0, 0, 0, 0, 0]);

    expect((await relevance(["words"], ["word ".repeat(2000)]))[0]![0]).toBeGreaterThan(0);

    const chat = await lab.api("addModel", { model: process.env.TEST_MODEL! });
    const document = smokeOf("party", { "systems.cognition.memory.embedder": chat });
    await expect(lab.api("startStudy", { document })).rejects.toThrow("is not an embedding model");
  });

  test("retrieves for a run, which replays with the model file removed", () => {
    const [workspace, link, out] = [newFolder(), join(newFolder(), "embedder.gguf"), newFolder()];
    symlinkSync(path, link);
    const ran = populace(
      workspace,
      "run",
      "party",
      "--smoke",
      "--arm",
      "full",
      "--set",
      `systems.cognition.memory.embedder=${link}`,
    );
    expect(ran.status).toBe(0);
    rmSync(link);
    expect(digestsOf(populace(workspace, "replay", ran.json.study).json)).toEqual(digestsOf(ran.json));
    populace(workspace, "export", ran.json.study, "--out", out);
    expect(readCsv(out, "runs.csv")[0]!.embedder).toBe("embedder");
    expect(readCsv(out, "events.csv").some(({ type }) => type === "cognition.reflected")).toBe(true);
  });
});
