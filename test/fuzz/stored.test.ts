import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, expect } from "vitest";
import { pack, SURROGATE_VERSION, unpack } from "../../engine/minds/mixture/frozen.ts";
import { pageReader, PageWriter } from "../../engine/minds/mixture/pages.ts";
import { checkGguf } from "../../engine/minds/models/gguf-file.ts";
import { jsonIn, rehashed, unzipped, zipped, type Entries } from "../support/bundles.ts";
import { newFolder } from "../support/files.ts";
import { caseFile, fuzz } from "../support/fuzzing.ts";
import { writeGguf } from "../support/gguf-writer.ts";
import { openLab } from "../support/lab.ts";
import { mutatedBytes, mutatedJsonText, mutatedText, oneOf } from "../support/mutations.ts";
import { fc } from "../support/properties.ts";

const [source, lab] = [openLab(), openLab()];
afterAll(() => Promise.all([source.engine.close(), lab.engine.close()]));

const people = await source.api("importPopulation", {
  title: "People",
  file: caseFile("people.csv", "id,age,job\na,30,cook\nb,41,smith\nc,52,cook\n").path,
});
const ties = await source.api("importNetwork", {
  title: "Ties",
  file: caseFile("ties.txt", "a b\nb c\n").path,
});
const questionnaire = { id: "q", items: [{ id: "agree", type: "yesNo" }] };
const { study, runs } = await source.run({
  replicates: 1,
  durationDays: 1,
  population: { source: people.id, agents: 3 },
  network: { shape: "imported", source: ties.id },
  systems: { opinion: { start: { column: "age" } } },
});
await source.api("awaitRound", {
  round: await source.api("startSurvey", { run: runs[0]!.id, questionnaire, model: null }),
});
const { file } = await source.api("writeStudyFile", {
  study,
  kind: "bundle",
  file: join(newFolder(), "study.zip"),
});
const entries = await unzipped(file);
const entriesLike = (name: RegExp) => Object.fromEntries([...entries].filter(([each]) => name.test(each)));

/** A bundle that opens can be listed and shown. One that does not leaves nothing behind. */
async function open(bytes: Buffer) {
  const { workspace } = lab.engine;
  try {
    const opened = await lab.api("openBundleFile", { file: caseFile("study.zip", bytes).path });
    try {
      for (const name of ["studies", "inputs"] as const) await lab.api(name, {});
      for (const name of ["status", "results", "fieldwork"] as const)
        await lab.api(name, { study: opened.study });
      await lab.api("checkStudy", { document: workspace.study(opened.study).document });
    } finally {
      workspace.deleteStudy(opened.study);
      for (const kind of ["population", "network"] as const)
        for (const { id } of workspace.inputs.list(kind)) workspace.inputs.remove(id);
    }
  } finally {
    expect([
      workspace.studies(),
      workspace.inputs.list("population"),
      readdirSync(join(workspace.folder, "runs")),
    ]).toEqual([[], [], []]);
  }
}

/** With every hash put right, as whoever alters a bundle can. */
async function openWith([name, content]: [string, string | Buffer]) {
  const altered: Entries = new Map(entries).set(name, Buffer.from(content));
  const [before, after] = [entries, altered].map((each) => hash("sha256", each.get(name)!));
  altered.set("record.json", Buffer.from(altered.get("record.json")!.toString().replace(before!, after!)));
  return open(await zipped(name === "manifest.json" ? altered : rehashed(altered)));
}

fuzz("a bundle's zip", 8, mutatedBytes(readFileSync(file)), open);

fuzz(
  "a bundle's JSON",
  15,
  oneOf(entriesLike(/json$/), (_, name) => mutatedJsonText(jsonIn(entries, name))),
  openWith,
);

fuzz("a bundle's inputs", 10, oneOf(entriesLike(/^inputs/), mutatedBytes), openWith);

fuzz("a bundle's run files", 5, oneOf(entriesLike(/^runs/), mutatedBytes), openWith);

const taught = { lessons: [], selection: null, surrogate: null, forecast: [1, 2] };
const FROZEN = pack({
  version: SURROGATE_VERSION,
  key: { model: "m", prompts: "p" },
  questions: new Map([["opinion.turn", taught]]),
  modelCalls: 4,
});

fuzz(
  "frozen surrogates",
  200,
  fc.oneof(mutatedText(FROZEN), mutatedJsonText(JSON.parse(FROZEN))),
  (packed) => {
    for (const { lessons, forecast } of unpack(packed).questions.values())
      expect([lessons, forecast]).toEqual([expect.any(Array), expect.any(Array)]);
  },
);

const KEYS = [0, 1, 2].map((agent) => ({ time: 5, question: "opinion.turn", agent, occurrence: 0 }));
const writer = new PageWriter();
for (const key of KEYS) writer.add(key, [2500, 7500]);
const page = writer.drain()[0]!;

fuzz(
  "pages of a surrogate's answers",
  100,
  fc.oneof(
    mutatedBytes(page.cells),
    mutatedBytes(gunzipSync(page.cells)).map((cells) => gzipSync(cells)),
  ),
  (cells) => {
    const answers = KEYS.map(pageReader(() => ({ ...page, cells })));
    expect(answers.flatMap((weights) => weights ?? []).every(Number.isInteger)).toBe(true);
  },
);

const model = join(newFolder(), "tiny.gguf");
writeGguf(
  model,
  {
    "general.architecture": "llama",
    "llama.block_count": { uint32: 1 },
    "tokenizer.chat_template": "{{ messages }}",
    "tokenizer.ggml.tokens": ["a", "b"],
    "tokenizer.ggml.token_type": { int32s: [1, 1] },
  },
  [{ name: "token_embd.weight", shape: [2, 32], values: new Float32Array(64) }],
);

fuzz("GGUF headers", 60, mutatedBytes(readFileSync(model)), async (bytes) =>
  expect(["chat", "embedder"]).toContain(await checkGguf(caseFile("tiny.gguf", bytes).path)),
);
