import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "@playwright/test";
import manifest from "../../package.json" with { type: "json" };
import { launch, setUpWithRules, shoot } from "../support/desktop.ts";
import { newFolder, ROOT } from "../support/files.ts";

test("the window keeps to its own page, and shows the notices", async () => {
  await using desktop = await launch();
  const { app, page } = desktop;
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.getByRole("link", { name: "About" }).click();
  await expect(page.getByText(`Version ${manifest.version}`)).toBeVisible();
  await expect(page.getByRole("region", { name: "Data" })).toContainText("© OpenStreetMap contributors");
  await shoot(page, "about");
  await page.getByRole("searchbox", { name: "Name or licence" }).fill("llama.cpp");
  await page.getByRole("button", { name: /^llama\.cpp/ }).click();
  await expect(page.getByRole("region", { name: "Software" })).toContainText("The ggml authors");
  await shoot(page, "about-software");
  expect(desktop.errors).toEqual([]);

  const powers = await page.evaluate(async () => ({
    node: ["require", "process"].filter((name) => name in window),
    opened: window.open(location.href),
    notifications: await Notification.requestPermission(),
    fetched: await fetch(location.href).then(Boolean, () => false),
  }));
  expect(powers).toEqual({ node: [], opened: null, notifications: "denied", fetched: false });

  const isPrevented = await app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    return new Promise((resolve) => {
      webContents.once("will-frame-navigate", (event) => resolve(event.defaultPrevented));
      void webContents.executeJavaScript('location.assign("elsewhere.html")');
    });
  });
  expect(isPrevented).toBe(true);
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

  await page.getByRole("link", { name: "About" }).click();
  await expect(page.getByRole("region", { name: "Licence" })).toContainText("MIT");
});
