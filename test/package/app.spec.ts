import { execFileSync } from "node:child_process";
import { existsSync, globSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { FuseV1Options, getCurrentFuseWire } from "@electron/fuses";
import { expect, test } from "@playwright/test";
import manifest from "../../package.json" with { type: "json" };
import { llamaBuildsFor } from "../../electron/packaging/llama-builds.ts";
import { shoot } from "../support/desktop.ts";
import { newFile, newFolder, readCsv, ROOT } from "../support/files.ts";
import { startOffline } from "./installed-app.ts";
import { answerDialog } from "./native-dialog.ts";

const ARCHIVE = join(ROOT, `release/populace-${manifest.version}-linux-${process.arch}.tar.gz`);

let folder: string;
let program: string;

test.beforeAll(() => {
  expect(existsSync(ARCHIVE), `Run npm run dist first, to make ${ARCHIVE}`).toBe(true);
  folder = newFolder();
  execFileSync("tar", ["--extract", "--strip-components=1", "--file", ARCHIVE, "--directory", folder]);
  program = join(folder, "populace-desktop");
});

test("the binary's fuses are hardened", async () => {
  const wire = await getCurrentFuseWire(program);
  // Each fuse is the character 0 or 1.
  const state = (fuse: keyof typeof FuseV1Options) => String.fromCharCode(wire[FuseV1Options[fuse]]!);
  expect(state("RunAsNode")).toBe("1");
  expect(state("EnableNodeOptionsEnvironmentVariable")).toBe("0");
  expect(state("EnableNodeCliInspectArguments")).toBe("0");
  expect(state("GrantFileProtocolExtraPrivileges")).toBe("0");
  expect(state("EnableCookieEncryption")).toBe("1");
  expect(state("EnableEmbeddedAsarIntegrityValidation")).toBe("1");
  expect(state("OnlyLoadAppFromAsar")).toBe("1");
});

test("the package has this platform's binaries and no others, and its notices", () => {
  const inModules = (pattern: string) =>
    globSync(pattern, { cwd: join(folder, "resources/app.asar.unpacked") }).sort();
  const builds = inModules("node_modules/@node-llama-cpp/*/bins/**/*.so").map(
    (path) => path.split("/bins/")[0]!,
  );
  expect([...new Set(builds)].sort()).toEqual(llamaBuildsFor("linux", process.arch).sort());
  expect(inModules("node_modules/better-sqlite3/prebuilds/*").map((path) => basename(path))).toEqual([
    `linux-${process.arch}.node`,
  ]);
  expect(readdirSync(folder)).toEqual(
    expect.arrayContaining(["LICENSE.electron.txt", "LICENSES.chromium.html"]),
  );
  const notices = readFileSync(join(folder, "resources/NOTICES.txt"), "utf8");
  for (const holder of ["The Populace contributors", "OpenStreetMap contributors", "The ggml authors"])
    expect(notices).toContain(holder);
});

test("with no network, it loads a model, runs a study, draws the map and exports", async () => {
  const home = newFolder();
  await using app = await startOffline(program, home);
  const { page } = app;
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const pick = (name: string) => page.getByRole("menuitem", { name }).click();
  const interfaces = readFileSync(`/proc/${app.pid}/net/dev`, "utf8").match(/\w+(?=:)/g);
  expect(interfaces).toEqual(["lo"]);
  expect(readlinkSync(`/proc/${app.pagePid}/ns/pid`), "The page is sandboxed").not.toBe(
    readlinkSync(`/proc/${app.pid}/ns/pid`),
  );

  await test.step("the study", async () => {
    await answerDialog(() => press("Open a GGUF file"), process.env.TEST_MODEL!);
    await page.getByRole("region", { name: "Daily life" }).getByRole("button", { name: "Set up" }).click();
    for (const [name, value] of Object.entries({ Agents: "2", Replicates: "1", Duration: "0.34" }))
      await page.getByRole("textbox", { name, exact: true }).fill(value);
    await press("Run study");
    await expect(page.getByRole("region", { name: "Trips in a day" })).toContainText(
      /Decisions by .*; 2 agents/,
      { timeout: 180_000 },
    );
    expect(existsSync(join(home, ".local/share/populace/workspace/workspace.sqlite"))).toBe(true);
  });

  await test.step("the map", async () => {
    await page.getByRole("tab", { name: "Map" }).click();
    await expect(page.getByRole("group", { name: "Map of Weekday" })).toHaveAttribute("aria-busy", "false");
    await shoot(page, "packaged-map");
  });

  await test.step("the exports", async () => {
    const exports = newFolder();
    await press("Export study");
    await answerDialog(() => pick("CSV files"), exports);
    await expect(page.getByText(/^Exported \d+ files/)).toBeVisible();
    const [runs] = globSync(join(exports, "*/runs.csv"));
    expect(readCsv(dirname(runs!), "decisions.csv").length).toBeGreaterThan(0);

    const report = join(exports, "report.pdf");
    await press("Export study");
    await answerDialog(() => pick("Report as PDF"), report);
    await expect(page.getByText(`Saved ${report}`)).toBeVisible();
    expect(readFileSync(report).toString("latin1", 0, 5)).toBe("%PDF-");
  });

  await test.step("the notices", async () => {
    await page.getByRole("link", { name: "About" }).click();
    const opened = page.context().waitForEvent("page");
    await page.getByRole("link", { name: "Chromium's notices" }).click();
    const credits = await opened;
    await expect.poll(() => credits.title()).toBe("Credits");
  });
  expect(app.errors).toEqual([]);
});

test("it opens a study that the file manager hands it, and a recorded one", async () => {
  const study = newFile(
    "my study.populace",
    JSON.stringify({ title: "Handed over", systems: { opinion: {} } }),
  );
  await using app = await startOffline(program, newFolder(), [study]);
  await expect(app.page.getByRole("textbox", { name: "Title", exact: true })).toHaveValue("Handed over");
  await app.page.getByRole("link", { name: "Studies" }).click();
  await app.page.getByRole("button", { name: "Explore" }).first().click();
  await app.page.getByRole("tab", { name: "Interviews" }).click();
  await expect(app.page.getByText(/written by SmolLM2/)).toBeVisible();
});
