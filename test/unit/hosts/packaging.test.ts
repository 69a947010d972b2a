import type { Stats } from "node:fs";
import { join } from "node:path";
import { getFileMatchers } from "app-builder-lib/out/fileMatcher.js";
import { getConfig, validateConfiguration } from "app-builder-lib/out/util/config/config.js";
import { expect, test } from "vitest";
import lock from "../../../package-lock.json" with { type: "json" };
import { ROOT } from "../../support/files.ts";
import { openLab } from "../../support/lab.ts";

/** These let Populace be passed on under MIT, with their notices. A new one needs reading first. */
const PERMISSIVE = [
  "0BSD",
  "Apache-2.0",
  "blessing",
  "BlueOak-1.0.0",
  "BSD-2-Clause",
  "BSD-3-Clause",
  "BSL-1.0",
  "ISC",
  "MIT",
  "OFL-1.1",
];
const LLAMA = "node_modules/@node-llama-cpp/";
const SQLITE = ["darwin", "linux", "linuxmusl", "win32"].flatMap((name) => [`${name}-arm64`, `${name}-x64`]);

const config = await getConfig(ROOT, "electron-builder.yml", null);

test("the configuration fits electron-builder's schema", async () => {
  const validate = (tried: object) => validateConfiguration(tried, { isEnabled: false } as never);
  await expect(validate(config)).resolves.toBeUndefined();
  await expect(validate({ ...config, electronFuses: { misspelt: true } })).rejects.toThrow("electronFuses");
});

test.for([
  ["linux", "linux", "x64", ["linux-x64", "linux-x64-cuda", "linux-x64-cuda-ext", "linux-x64-vulkan"]],
  ["linux", "linux", "arm64", ["linux-arm64"]],
  ["mac", "darwin", "arm64", ["mac-arm64-metal"]],
  ["mac", "darwin", "x64", ["mac-x64"]],
  ["win", "win32", "x64", ["win-x64", "win-x64-cuda", "win-x64-cuda-ext", "win-x64-vulkan"]],
  ["win", "win32", "arm64", ["win-arm64"]],
] as const)("the package for %s (%s) on %s takes its own binaries only", ([os, platform, arch, builds]) => {
  const macros: Record<string, string> = { os, platform, arch };
  const matchers = getFileMatchers(config, "files", ROOT, {
    defaultSrc: ROOT,
    globalOutDir: join(ROOT, "release"),
    customBuildOptions: {},
    macroExpander: (pattern) => pattern.replaceAll(/\$\{(\w+)\}/g, (_macro, name: string) => macros[name]!),
  });
  const filter = matchers![0]!.createFilter();
  const takes = (path: string) => filter(join(ROOT, path), { isDirectory: () => false } as Stats);

  const allBuilds = Object.keys(lock.packages).flatMap((path) => path.split(LLAMA).slice(1));
  expect(allBuilds.filter((build) => takes(`${LLAMA}${build}/bins/${build}/binary`))).toEqual(builds);
  expect(SQLITE.filter((name) => takes(`node_modules/better-sqlite3/prebuilds/${name}.node`))).toEqual([
    `${platform}-${arch}`,
  ]);
});

test("the notices cover what is shipped, and every licence allows shipping it", async () => {
  await using lab = openLab();
  const { software, data } = await lab.api("notices", {});
  const names = software.map(({ name }) => name);
  // From the page, its font, inside MapLibre, the engine, a native package's dependency, and compiled code.
  for (const name of ["react", "@fontsource-variable/inter", "potpack", "bullmq", "ipull", "llama.cpp"])
    expect(names).toContain(name);
  expect(names).not.toContain("vitest");
  expect(data.map(({ title }) => title)).toEqual(
    expect.arrayContaining(["cces-2016.csv", "montevideo.osm.pbf"]),
  );

  const isPermissive = (expression: string) =>
    expression
      .replaceAll(/[()]/g, "")
      .split(/ (?:AND|OR) /)
      .every((licence) => PERMISSIVE.includes(licence));
  expect(software.filter(({ licence }) => !isPermissive(licence)).map(({ name }) => name)).toEqual([]);
});
