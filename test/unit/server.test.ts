import { spawn } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createBirpc } from "birpc";
import { parse } from "devalue";
import { afterAll, expect, test } from "vitest";
import { WebSocket } from "ws";
import type { EngineCalls } from "../../engine/api/api.ts";
import { serve } from "../../engine/hosts/server.ts";
import { newFolder, ROOT } from "../support/files.ts";
import { openLab, smokeOf } from "../support/lab.ts";

const lab = openLab();
const server = await serve(lab.engine, 0);
const { origin, host, hash } = new URL(server.url);
const token = hash.slice(1);

afterAll(async () => {
  server.close();
  await lab.engine.close();
});

async function connect(query: string, options = { origin }) {
  const socket = new WebSocket(`ws://${host}/api?${query}`, options);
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

test("the page is served on loopback under a strict policy, and only under its own name", async () => {
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const response = await fetch(origin);
  expect(await response.text()).toContain("<title>Populace</title>");
  expect(response.headers.get("content-security-policy")).toContain("default-src 'none'; script-src 'self';");
  const [renamed] = await once(get(origin, { headers: { host: "other.example" } }), "response");
  expect(renamed.statusCode).toBe(403);
});

test("the API needs the token and the page's origin", async () => {
  await expect(connect("")).rejects.toThrow("401");
  await expect(connect("token=wrong")).rejects.toThrow("401");
  await expect(connect(token, { origin: "http://other.example" })).rejects.toThrow("401");
  expect((await fetch(`${origin}/export?study=x`)).status).toBe(403);
});

test("calls are validated, none takes a path, and nonsense does not end the server", async () => {
  const { socket, calls } = await connect(token);
  for (const nonsense of ["{", "null", '{"t":"q"}', '{"t":"q","m":"call","i":"1","a":7}'])
    socket.send(nonsense);
  const codeOf = async (name: string, input: unknown) =>
    ((await calls.call(name, input)) as { error: { code: string } }).error.code;
  expect(await codeOf("status", { study: 7 })).toBe("bad-call");
  expect(await codeOf("constructor", {})).toBe("bad-call");
  expect(await codeOf("exportStudy", { study: "x", folder: newFolder() })).toBe("bad-call");
  for (const name of ["writeStudyFile", "openBundleFile", "replayBundle"])
    expect(await codeOf(name, { file: join(ROOT, "package.json") })).toBe("bad-call");
  expect(await codeOf("addModel", { model: join(ROOT, "package.json") })).toBe("bad-call");
  expect(await codeOf("importCity", { title: "A", map: join(ROOT, "package.json") })).toBe("bad-call");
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
