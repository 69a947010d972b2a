import { execFile } from "node:child_process";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { unzipped } from "../../support/bundles.ts";
import { CLI } from "../../support/cli.ts";
import { newFile, newFolder } from "../../support/files.ts";
import { openLab } from "../../support/lab.ts";
import { failing, FAULTS, listen, modelServer, send, type ServerScript } from "../../support/model-server.ts";
import { orderFor, studyOn } from "../../support/server-lab.ts";

const KEY = "sk-not-for-sharing-0123";

async function failureAt(address: string, settings = {}, key?: string) {
  await using lab = openLab();
  const [finding] = await lab.api("testServer", { ...orderFor([{ address }], settings), key });
  return `${finding!.failure?.code}: ${finding!.failure?.message}`;
}

const filesIn = (folder: string) =>
  globSync(join(folder, "**"), { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)));

/** Not synchronous, since the server is in this process. */
function populace(workspace: string, ...args: string[]) {
  return new Promise<{ status: unknown; stderr: string; json: ReturnType<typeof JSON.parse> }>((resolve) => {
    const all = [CLI, ...args, "--workspace", workspace, "--json"];
    execFile(process.execPath, all, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stderr, json: JSON.parse(stdout) }),
    );
  });
}

test.each<[ServerScript, object, RegExp]>([
  [{ key: KEY }, {}, /^server-key: .* wants a key/],
  [{ models: ["a", "b"] }, {}, /^server-unknown-model: .* several models.*: a, b\.$/],
  [{}, { model: "gpt" }, /^server-unknown-model: .* no model named gpt. It has: mock/],
  [{ models: [] }, {}, /has no model yet/],
  [{ fault: () => failing(503, "Loading model") }, {}, /^server-loading/],
  [{ fault: () => failing(429, "You exceeded your current quota") }, {}, /^server-quota/],
  [{ fault: () => failing(400, "No chat template") }, {}, /^server-rejected: .*No chat template/],
  [{ fault: () => FAULTS.hang }, { timeoutSeconds: 0.1 }, /^server-timeout/],
  [{ fault: () => (response) => void response.end(Buffer.alloc(9e6)) }, {}, /more than 8 MB/],
])("the test names the cause: %o %o", async (script, settings, cause) => {
  await using server = await modelServer(script);
  expect(await failureAt(server.address, settings)).toMatch(cause);
});

test("the test tells a wrong path, scheme or port from a web page and from another API", async () => {
  await using server = await modelServer();
  await using site = await listen((_, response) => response.end("<!doctype html>"));
  await using api = await listen((_, response) => send(response, 200, { ok: true }));
  expect(await failureAt(`${server.address}/v2`)).toMatch(/^server-wrong-path: .*\/v2/);
  expect(await failureAt(server.address.replace("http", "https"))).toMatch(
    /^server-tls: .*does not speak TLS/,
  );
  expect(await failureAt(site.address)).toMatch(/^server-not-an-api: .*web page/);
  expect(await failureAt(api.address)).toMatch(/^server-not-an-api/);
  const gone = await modelServer();
  await gone.close();
  expect(await failureAt(gone.address)).toMatch(/^server-refused/);
});

test.each([400, 403, 500])(
  "a server that answers %i to log-probabilities is found to have none",
  async (status) => {
    await using lab = openLab();
    await using server = await modelServer({
      fault: (chat) => (chat.top_logprobs ? failing(status) : undefined),
    });
    const [finding] = await lab.api("testServer", orderFor([server]));
    expect(finding!.found!.reading).toMatch(/^It gives no log-probabilities/);
  },
);

test("a pool refuses an endpoint with another model, or another way of being asked", async () => {
  await using lab = openLab();
  await using first = await modelServer();
  await using second = await modelServer({ models: ["other"] });
  const save = () => lab.api("saveServer", orderFor([first, second]));
  await expect(save()).rejects.toThrow(/serves other, but .* serves mock/);
  Object.assign(second.script, { models: ["mock"], logprobs: 0 });
  await expect(save()).rejects.toThrow("cannot be asked in the same way");
  await expect(lab.api("saveServer", orderFor([first, first]))).rejects.toThrow("listed twice");
  expect((await lab.api("servers", {})).servers).toEqual([]);
});

test("a server that moves keeps its reference, and one that loses its probabilities does not", async () => {
  await using lab = openLab();
  await using before = await modelServer();
  await using after = await modelServer();
  const replaces = await lab.api("saveServer", orderFor([before]));
  expect(await lab.api("saveServer", { ...orderFor([after]), replaces })).toBe(replaces);
  after.script.logprobs = 0;
  expect(await lab.api("saveServer", orderFor([after]))).not.toBe(replaces);
});

test("a key goes only to the address that it was given for", async () => {
  vi.stubEnv("OPENAI_API_KEY", KEY);
  await using lab = openLab();
  await using own = await modelServer({ key: KEY });
  await using other = await modelServer();
  await using redirecting = await listen((request, response) =>
    response.writeHead(307, { location: other.address + request.url }).end(),
  );
  expect(await failureAt(redirecting.address, {}, KEY)).toMatch(/^server-redirect/);
  expect(other.seen.headers).toEqual([]);

  const replaces = await lab.api("saveServer", { ...orderFor([own]), key: KEY });
  await lab.api("saveServer", { ...orderFor([own, other]), replaces });
  expect(JSON.stringify(other.seen.headers)).not.toContain(KEY);
  await expect(lab.api("testServer", orderFor([other], { keyVariable: "HOME" }))).rejects.toThrow("API_KEY");
  await lab.api("removeModel", { reference: replaces });
  await expect(lab.api("saveServer", orderFor([own]))).rejects.toThrow("wants a key");
});

test("no file, error or answer holds the key, and nothing that is shared holds the address", async () => {
  const folder = newFolder();
  await using server = await modelServer({ key: KEY, models: ["/home/ana/mock.gguf"] });
  expect(await failureAt(server.address, {}, "wrong-key")).toMatch(/does not accept the key \(401\)\.$/);
  await using lab = openLab();
  const model = await lab.api("saveServer", { ...orderFor([server]), key: KEY });
  server.script.fault = () => failing(400, `Bad request from ${KEY}`);
  const { study, cause, runs } = await lab.run(studyOn(model));
  expect(cause!.message).toContain("Bad request from [key]");
  const stored = filesIn(lab.workspace);

  server.script.fault = (chat) => (response, reply) => {
    if (!chat.top_logprobs) reply.choices[0]!.message.content = `I know ${KEY}.`;
    send(response, 200, reply);
  };
  await lab.api("resumeStudy", { study });
  await lab.api("awaitStudy", { study });
  const run = runs[0]!.id;
  expect((await lab.api("interview", { run, agent: 0, question: "Why?", model })).answer).toBe(
    "I know [key].",
  );
  const questionnaire = { id: "after", items: [{ id: "why", type: "text" }] };
  const round = await lab.api("startSurvey", { run, questionnaire, model });
  expect((await lab.api("awaitRound", { round })).status).toBe("done");
  const coding = await lab.api("startCoding", {
    study,
    source: `round:${round}`,
    key: "why",
    themes: ["Work"],
    model,
  });
  expect((await lab.api("awaitRound", { round: coding })).status).toBe("done");

  await lab.api("exportStudy", { study, folder });
  const { file } = await lab.api("writeStudyFile", {
    study,
    kind: "bundle",
    file: join(newFolder(), "b.zip"),
  });
  const shared = Buffer.concat([...filesIn(folder), ...(await unzipped(file)).values()]);
  const shown = JSON.stringify([await lab.api("servers", {}), await lab.api("models", {})]);
  const kept = Buffer.concat([...stored, ...filesIn(lab.workspace)]);
  expect([kept.includes("127.0.0.1"), shared.includes("mock")]).toEqual([true, true]);
  expect([kept, shared, shown].map((each) => each.includes(KEY))).toEqual([false, false, false]);
  expect([shared.includes("127.0.0.1"), shared.includes("/home/ana")]).toEqual([false, false]);

  await using stranger = openLab();
  await stranger.api("openBundleFile", { file });
  expect((await stranger.api("status", { study })).spent).toEqual((await lab.api("status", { study })).spent);
  await expect(stranger.run(await stranger.api("designOf", { study }))).rejects.toThrow(
    "not among your model servers",
  );
});

test("the command line runs on a pool, says so first, and resumes under a higher cap", async () => {
  vi.stubEnv("POPULACE_API_KEY", KEY);
  const workspace = newFolder();
  await using one = await modelServer({ key: KEY, models: ["a", "b"] });
  await using two = await modelServer({ key: KEY, models: ["b"] });
  const model = ["--model", `${one.address}/,${two.address}/v1`, "--model-name", "b"];
  const paused = await populace(
    workspace,
    "run",
    "dictator",
    "--smoke",
    ...model,
    "--set",
    "budget.tokens=1500",
  );
  expect([paused.status, paused.json.error.code]).toEqual([1, "budget-spent"]);
  expect(paused.stderr).toMatch(/^Personas, memories and questions go to 127.*\nRunning/m);
  const done = await populace(workspace, "resume", "--tokens", "0");
  expect([done.status, done.json.status]).toEqual([0, "done"]);
  expect(done.stderr).toMatch(/^Personas.*On model servers: [\d,]+ tokens read/s);
  expect(Buffer.concat(filesIn(workspace)).includes(KEY)).toBe(false);
});

test("a study file cannot make anything go to an address", async () => {
  vi.stubEnv("POPULACE_API_KEY", KEY);
  await using server = await modelServer();
  await using lab = openLab();
  const document = studyOn(server.address);
  await expect(lab.run(document)).rejects.toThrow("a study cannot add a server");
  const refused = await populace(newFolder(), "run", newFile("study.json", JSON.stringify(document)));
  expect([refused.status, refused.json.error.code, server.seen.headers]).toEqual([
    2,
    "bad-model-address",
    [],
  ]);
});

test.each([
  [200, [{ id: "mock" }]],
  [200, { data: [] }],
  [200, { hello: true }],
  [403, {}],
])("a model that is named works, though the list of models is %i %j", async (status, body) => {
  await using server = await modelServer({ listing: (response) => send(response, status, body) });
  await using lab = openLab();
  const reference = await lab.api("saveServer", orderFor([server], { model: "mock" }));
  expect((await lab.run(studyOn(reference))).status).toBe("done");
});

test("a saved pool is left whole by naming one address, and can be named again while one is down", async () => {
  await using first = await modelServer();
  await using second = await modelServer();
  await using lab = openLab();
  const pool = await lab.api("saveServer", orderFor([first, second]));
  expect(await lab.api("saveServer", orderFor([second]))).not.toBe(pool);
  await first.close();
  expect(await lab.api("saveServer", orderFor([first, second]))).toBe(pool);
  expect(lab.engine.servers.get(pool).endpoints).toHaveLength(2);
});
