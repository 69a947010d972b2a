import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, get, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createInterface } from "node:readline";
import { createBirpc } from "birpc";
import { parse } from "devalue";
import { afterAll, expect, test } from "vitest";
import { WebSocket } from "ws";
import { pageHandlers, type EngineCalls } from "../../../engine/api/api.ts";
import { hostHandlers } from "../../../engine/api/host-handlers.ts";
import { unwrap } from "../../../engine/errors.ts";
import { serve } from "../../../engine/hosts/server.ts";
import { defaultMapServers } from "../../../engine/inputs/city/download.ts";
import { jsonIn, rehashed, unzipped, withJson, withSql, zipped } from "../../support/bundles.ts";
import { newCanary } from "../../support/canary.ts";
import { examplesOf, withEachText } from "../../support/example-inputs.ts";
import { newFolder, ROOT } from "../../support/files.ts";
import { openLab, smokeOf } from "../../support/lab.ts";
import { scriptedModel } from "../../support/scripted-model.ts";

// Whatever a handler would call is this, which turns everyone away.
const elsewhere = createServer((_, response) => response.writeHead(404).end()).listen(0, "127.0.0.1");
await once(elsewhere, "listening");
const ELSEWHERE = `127.0.0.1:${(elsewhere.address() as AddressInfo).port}`;

const lab = openLab(undefined, newFolder(), {
  ...defaultMapServers(),
  nominatim: `http://${ELSEWHERE}`,
  overpass: `http://${ELSEWHERE}`,
  pauseMilliseconds: 0,
});
const server = await serve(lab.engine, 0);
const { origin, host, hash } = new URL(server.url);
const token = hash.slice(1);

afterAll(async () => {
  server.close();
  elsewhere.close().closeAllConnections();
  await lab.engine.close();
});

async function connect(query: string, headers: Record<string, string> = { origin }) {
  const socket = new WebSocket(`ws://${host}/api?${query}`, { headers });
  await once(socket, "open");
  const calls = createBirpc<EngineCalls>(
    {},
    {
      post: (message: string) => socket.send(message),
      on: (receive) => void socket.on("message", receive),
      serialize: (message) => JSON.stringify(message),
      deserialize: (bytes: Buffer) => parse(bytes.toString()),
    },
  );
  return { socket, calls };
}

/** Unlike `fetch`, it sends the path and the headers as they are. */
async function request(path: string, headers: Record<string, string> = {}) {
  const [response] = (await once(get(origin, { path, headers }), "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("the page is served on loopback under a strict policy, and only under its own name", async () => {
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const response = await fetch(origin);
  expect(await response.text()).toContain("<title>Populace</title>");
  expect(response.headers.get("content-security-policy")).toContain("default-src 'none'; script-src 'self';");
  expect((await request("/", { host: "other.example" })).status).toBe(403);
});

test.each<[string, string, Record<string, string>]>([
  ["no token", "", { origin }],
  ["an empty token", "token=", { origin }],
  ["a wrong token", "token=wrong", { origin }],
  ["the token's beginning", token.slice(0, -1), { origin }],
  ["the token in a cookie", "", { origin, cookie: token }],
  ["a foreign origin", token, { origin: "http://other.example" }],
  ["the origin of a file or a sandboxed frame", token, { origin: "null" }],
  ["another port's origin", token, { origin: `http://${ELSEWHERE}` }],
  ["an origin that only begins like its own", token, { origin: `${origin}.other.example` }],
  ["a foreign name for this address", token, { host: "other.example" }],
  ["a foreign name with its own origin", token, { host: "other.example", origin: "http://other.example" }],
])("the socket and the exports refuse %s", async (_, query, headers) => {
  await expect(connect(query, headers)).rejects.toThrow("401");
  const response = await request(`/export?study=x&${query}`, headers);
  expect(response).toMatchObject({ status: 403, body: "Forbidden" });
  expect(response.headers).not.toHaveProperty("access-control-allow-origin");
});

test("no path leads out of the page's files, or to an export without the token", async () => {
  const climbs = ["../", "%2e%2e/", "..%2f", "%252e%252e%252f", "..\\", "..%5c", "....//"];
  const paths = [
    ...climbs.flatMap((up) => [`/${up.repeat(2)}package.json`, `/assets/${up.repeat(3)}package.json`]),
    `/${join(ROOT, "package.json")}`,
    `file://${join(ROOT, "package.json")}`,
    "/index.html%00.js",
    "/%",
    "//",
    "/assets/",
    ...["/export/", "/./export", "/%65xport", "//x/export", "/api"].map((path) => `${path}?study=x`),
  ];
  for (const path of paths) {
    const { status, body } = await request(path);
    expect(status === 200 ? body : "", path).toMatch(/^$|<title>Populace/);
    expect(body, path).not.toMatch(/devDependencies|no-such-study/);
  }
});

test("a message or an upload that is too large is refused, and the server goes on", async () => {
  const { socket } = await connect(token);
  socket.on("error", () => undefined).send("x".repeat(16_000_001));
  await new Promise((resolve) => socket.on("close", resolve));

  const { calls } = await connect(token);
  const upload = unwrap(await calls.call("upload", { base64: "YQ==" })) as string;
  const filesWith = readdirSync(lab.engine.workspace.scratchFolder());
  expect(() => lab.engine.imports.upload(upload, new Uint8Array(1e9))).toThrow("at most 1 GB");
  expect(readdirSync(lab.engine.workspace.scratchFolder())).toHaveLength(filesWith.length - 1);
});

test("calls are validated, none takes a path, and nonsense does not end the server", async () => {
  const { socket, calls } = await connect(token);
  for (const nonsense of ["{", "null", '{"t":"q"}', '{"t":"q","m":"call","i":"1","a":7}'])
    socket.send(nonsense);
  const codeOf = async (name: string, input: unknown) =>
    ((await calls.call(name, input)) as { error: { code: string } }).error.code;
  expect(await codeOf("status", { study: 7 })).toBe("bad-call");
  expect(await codeOf("constructor", {})).toBe("bad-call");
  for (const name of Object.keys(hostHandlers))
    expect(await calls.call(name, {})).toMatchObject({
      error: { message: `There is no call named "${name}".` },
    });
  expect(await codeOf("startCityImport", { title: "A", map: "../../package" })).toBe("no-such-city");
  expect(await codeOf("preferModel", { reference: join(ROOT, "package.json") })).toBe("model-missing");
  expect(await calls.call("templates", {})).toMatchObject({
    value: expect.arrayContaining([expect.objectContaining({ id: "polarization" })]),
  });
});

test("a study downloads as tables, a report or a bundle", async () => {
  const { study } = await lab.run(smokeOf("polarization"));
  const zip = await (await fetch(`${origin}/export?study=${study}&${token}`)).text();
  expect(zip).toMatch(/^PK.*metrics\.csv.*codebook\.csv/s);
  expect((await fetch(`${origin}/export?study=none&${token}`)).status).toBe(400);

  const download = (query: string) => fetch(`${origin}/export?study=${study}&${token}&${query}`);
  expect(await (await download("format=parquet")).text()).toContain("metrics.parquet");
  expect(await (await download("file=bundle")).text()).toMatch(/^PK.*manifest\.json.*runs\//s);
  const report = await download("file=report");
  expect(report.headers.get("content-disposition")).toBe("attachment");
  expect(await report.text()).toContain("<h1>Polarization</h1>");
  expect((await download("file=../workspace.sqlite")).status).toBe(400);
});

/** A stranger's bundle of a study with a model, which names a file of the user's as that model. */
async function bundleNaming(model: string): Promise<Buffer> {
  await using source = openLab(scriptedModel());
  const document = { ...SMALL_STUDY, mind: { kind: "model", model } };
  const { study } = await source.run({ ...document, frozen: await source.api("freezeStudy", { document }) });
  const { file } = await source.api("writeStudyFile", {
    study,
    kind: "bundle",
    file: join(newFolder(), "a.zip"),
  });
  const entries = await unzipped(file);
  const named = withJson(entries, "study.json", { mind: { ...jsonIn(entries, "study.json").mind, model } });
  const sql = `UPDATE header SET document = json_set(document, '$.study.mind.model', '${model}', '$.model.name', '${model}')`;
  return zipped(rehashed(withSql(named, "runs/main-0.sqlite", sql)));
}

const AN_UPLOAD = "an upload";
const SMALL_STUDY = { replicates: 1, durationDays: 1, population: { agents: 3 }, systems: { opinion: {} } };

/** Each is valid but for the path, and some are frozen, since those have their models hashed. */
const studiesNaming = (path: string, frozen: unknown) =>
  [
    { mind: { kind: "model", model: path } },
    { mind: { kind: "mixture", model: path }, frozen },
    { arms: [{ id: "main", overrides: { "mind.kind": "model", "mind.model": path } }], frozen },
    { systems: { cognition: { memory: { embedder: path } } } },
    { population: { source: path } },
    { network: { shape: "imported", source: path } },
    { systems: { city: { map: path } } },
    { branch: { run: path, atHour: 1 } },
    { arms: [{ id: path }] },
  ].map((changes) => ({ ...SMALL_STUDY, ...changes }));

test("no call of the page reads or writes a path, whichever of its texts names one", async () => {
  const canary = newCanary();
  const { calls } = await connect(token);
  const upload = async (bytes: Buffer) =>
    unwrap(await calls.call("upload", { base64: bytes.toString("base64") })) as string;
  const bundle = { upload: await upload(await bundleNaming(canary.file)), name: canary.file };
  const { study } = unwrap(await calls.call("openBundle", { file: bundle })) as { study: string };
  const { frozen } = lab.engine.workspace.study(study).document;
  const run = `${study}-main-0`;
  const known = {
    study,
    run,
    runs: [run],
    arm: "main",
    agent: 0,
    time: 0,
    jobs: 1,
    population: "cces-2016",
    model: canary.file,
    certificate: "",
    keyVariable: "",
    address: `http://${ELSEWHERE}`,
  };
  const bridge = { address: `ws://${ELSEWHERE}`, user: "ana", prefix: "p", certificate: "", model: "" };

  const reached = new Set<string>();
  const expectUntouched = (what: string, reply: string) => {
    expect(canary.touched(), what).toEqual([]);
    for (const trace of canary.traces) expect(reply, what).not.toContain(trace);
  };
  for (const [name, { input }] of Object.entries(pageHandlers)) {
    const own = {
      ...known,
      upload: AN_UPLOAD,
      document: SMALL_STUDY,
      // An address that is no queue's, so that none is called.
      url: canary.file,
      queue: undefined,
      ...(/bridge/i.test(name) && { settings: bridge }),
    };
    const inputs = examplesOf(input, own).flatMap((example) => {
      const given = example as Record<string, unknown>;
      return [
        ...("study" in given && name !== "deleteStudy" ? [given] : []),
        ...canary.paths.flatMap((path) => [
          ...withEachText(given, path),
          ...("queue" in given ? [{ ...given, queue: path }] : []),
          ...("document" in given
            ? studiesNaming(path, frozen).map((each) => ({ ...given, document: each }))
            : []),
        ]),
      ];
    });
    for (const each of inputs) {
      if (input.safeParse(each).success) reached.add(name);
      // An upload serves for one call.
      const json = JSON.stringify(each);
      const fresh = json.includes(AN_UPLOAD) ? await upload(Buffer.from("a b\n")) : "";
      const reply = await calls.call(name, JSON.parse(json.replaceAll(AN_UPLOAD, fresh)));
      expectUntouched(`${name} ${json}`, JSON.stringify(reply));
    }
    if (inputs.length === 0) reached.add(name);
  }
  for (const query of [
    "",
    "file=report",
    "file=bundle",
    ...canary.paths.flatMap((path) => ["trips", "file", "format", "folder"].map((key) => `${key}=${path}`)),
  ])
    expectUntouched(query, (await request(`/export?${token}&study=${study}&${query}`)).body);
  await lab.engine.imports.stopAll();
  expectUntouched("what went on in threads", "");
  expect(Object.keys(pageHandlers).filter((name) => !reached.has(name))).toEqual(["startDownload"]);

  // The harness can fail: a host may read the file, and that shows.
  readFileSync(canary.file);
  if (process.platform === "linux") expect(canary.touched()).toEqual(["secret"]);
});

test.runIf(process.platform === "linux").each([
  ["There is no display", { DISPLAY: "" }],
  [
    "Electron could not be downloaded",
    { DISPLAY: "none", ELECTRON_OVERRIDE_DIST_PATH: newFolder(), BROWSER: "true" },
  ],
])("npm start serves the interface, saying: %s", async (reason, env) => {
  const child = spawn(process.execPath, [join(ROOT, "electron/start.ts")], {
    env: { ...process.env, WAYLAND_DISPLAY: "", ...env },
  });
  let said = "";
  child.stderr.on("data", (chunk: Buffer) => (said += chunk.toString()));
  const [line] = await once(createInterface(child.stdout), "line");
  const { status } = await fetch(/http:\S+/.exec(line)![0]);
  child.kill();
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(status).toBe(200);
  expect(said).toContain(reason);
});
