import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "@playwright/test";
import { launch, setUpWithRules } from "../support/desktop.ts";
import { newFolder, ROOT } from "../support/files.ts";

function packageForLinux(): string {
  const electron = dirname(process.env.TEST_ELECTRON!);
  const version = execFileSync(process.env.TEST_ELECTRON!, ["--print", "process.versions.electron"], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    encoding: "utf8",
  }).trim();
  const output = newFolder();
  const settings = [
    `-c.electronDist=${electron}`,
    `-c.electronVersion=${version}`,
    `-c.directories.output=${output}`,
  ];
  execFileSync(
    process.execPath,
    [join(ROOT, "node_modules/electron-builder/cli.js"), "--linux", "dir", ...settings],
    { cwd: ROOT },
  );
  return join(output, "linux-unpacked/populace");
}

test("the packaged Linux build runs a study on a model, outside the checkout", async () => {
  test.skip(process.platform !== "linux" || !process.env.TEST_MODEL, "Needs Linux and the test model");
  await using desktop = await launch({ executable: packageForLinux() });
  const { app, page, pick } = desktop;
  expect(await app.evaluate((electron) => electron.app.isPackaged)).toBe(true);
  await pick(process.env.TEST_MODEL!);
  await page.getByRole("button", { name: "Open a GGUF file" }).click();
  await page.getByRole("region", { name: "Daily life" }).getByRole("button", { name: "Set up" }).click();
  for (const [name, value] of Object.entries({ Agents: "2", Replicates: "1", Duration: "0.34" })) {
    await page.getByRole("textbox", { name, exact: true }).fill(value);
  }
  await page.getByRole("button", { name: "Run study" }).click();
  await expect(page.getByRole("region", { name: "Trips in a day" })).toContainText(
    /Decisions by .*; 2 agents/,
    { timeout: 180_000 },
  );
  await page.getByRole("tab", { name: "Map" }).click();
  await expect(page.getByRole("group", { name: "Map of Weekday" })).toHaveAttribute("aria-busy", "false");
  expect(desktop.errors).toEqual([]);
});

test("populace serve gives a browser the same interface, but only with the token", async () => {
  const server = spawn(process.execPath, [
    join(ROOT, "dist/node/cli.js"),
    "serve",
    "--json",
    "--workspace",
    newFolder(),
  ]);
  using _ = { [Symbol.dispose]: () => void server.kill() };
  const { url } = JSON.parse((await once(createInterface(server.stdout), "line"))[0]) as { url: string };

  // A plain window with no bridge stands in for the browser.
  await using desktop = await launch();
  const browse = async (address: string) => {
    const opened = desktop.app.waitForEvent("window");
    await desktop.app.evaluate(
      ({ BrowserWindow }, [to, folder]) => {
        const window = new BrowserWindow({ width: 1280, height: 720, webPreferences: { partition: to } });
        window.webContents.session.on("will-download", (_event, item) =>
          item.setSavePath(`${folder}/download`),
        );
        void window.loadURL(to!);
      },
      [address, desktop.folder],
    );
    return opened;
  };
  await expect((await browse(new URL(url).origin)).getByRole("alert")).toContainText("open the full address");

  const page = await browse(url);
  await setUpWithRules(page);
  expect(page.url()).not.toContain("token");
  await page.getByRole("button", { name: "Run study" }).click();
  await expect(page.getByRole("region", { name: "Effects" })).toContainText("10 replicates per arm");
  await page.getByRole("button", { name: "Export study" }).click();
  await page.getByRole("menuitem", { name: "CSV files" }).click();
  await expect(() =>
    expect(readFileSync(join(desktop.folder, "download"), "latin1")).toContain("codebook.csv"),
  ).toPass();

  await page.getByRole("link", { name: "Data" }).click();
  await page.getByRole("button", { name: "Show" }).click();
  await expect(page.getByRole("group", { name: "Map of Central Montevideo" })).toHaveAttribute(
    "aria-busy",
    "false",
  );
});
