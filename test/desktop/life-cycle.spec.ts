import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { commandFor, launch, type Desktop } from "../support/desktop.ts";
import { newFile, newFolder } from "../support/files.ts";
import { chooseFromMenu, isEnabled, killEngine, watchOutside } from "../support/native.ts";

const PLACE = { x: 40, y: 30, width: 1100, height: 700 };

const studyFile = (title: string, settings: object) =>
  newFile("study.populace", JSON.stringify({ title, systems: { opinion: {} }, ...settings }));

/** It outlasts the test. */
const longStudy = () => studyFile("Long", { durationDays: 100, replicates: 300 });

const button = ({ page }: Desktop, name: string) => page.getByRole("button", { name, exact: true });

async function recovers(desktop: Desktop): Promise<void> {
  const { app, page } = desktop;
  const outside = await watchOutside(app);
  const notice = page.getByRole("alert").filter({ hasText: "has been restarted" });
  const killAndRead = async (words: string | RegExp) => {
    await killEngine(app);
    await expect(notice).toContainText(words);
    await notice.getByRole("button").click();
  };
  await chooseFromMenu(app, "Study", "Run the draft");
  await expect.poll(() => outside.evaluate(({ awake, progress }) => awake === 1 && progress > 0)).toBe(true);

  await killAndRead("“Long” goes on from its last checkpoint");
  await chooseFromMenu(app, "Study", "Pause");
  await expect(button(desktop, "Resume")).toBeVisible();
  expect(await outside.evaluate(({ awake, progress }) => [awake, progress])).toEqual([0, -1]);
  await killAndRead(/restarted\.$/);
  await expect(page.getByText("Paused", { exact: true })).toBeVisible();

  await chooseFromMenu(app, "Study", "Resume");
  await expect(button(desktop, "Pause")).toBeVisible();
  await killAndRead("“Long” goes on");
  await killAndRead("“Long” was not resumed");
  await expect(page.getByText("Interrupted", { exact: true })).toBeVisible();

  await button(desktop, "Resume").click();
  await expect(button(desktop, "Pause")).toBeVisible();
  await app.evaluate(({ powerMonitor }) => powerMonitor.emit("suspend"));
  await expect(button(desktop, "Resume")).toBeVisible();
  await app.evaluate(({ powerMonitor }) => powerMonitor.emit("resume"));
  await expect(button(desktop, "Pause")).toBeVisible();
}

async function asksBeforeQuitting({ app, page }: Desktop): Promise<void> {
  const outside = await watchOutside(app);
  await chooseFromMenu(app, "View", "Theme", "Dark");
  await app.evaluate(({ BrowserWindow }, place) => {
    const window = BrowserWindow.getAllWindows()[0]!;
    window.setBounds(place);
    window.close();
  }, PLACE);
  await expect
    .poll(() => outside.evaluate(({ questions }) => questions))
    .toEqual(["Quit while “Long” is running?"]);
  await chooseFromMenu(app, "View", "Draft");
  await page.getByRole("textbox", { name: "Title" }).first().fill("Typed last");
}

async function remembers(desktop: Desktop): Promise<void> {
  const { app, page } = desktop;
  const remembered = await app.evaluate(({ BrowserWindow, nativeTheme }) => ({
    place: BrowserWindow.getAllWindows()[0]!.getBounds(),
    isDark: nativeTheme.shouldUseDarkColors,
  }));
  expect(remembered).toEqual({ place: PLACE, isDark: true });
  await chooseFromMenu(app, "View", "Draft");
  await expect(page).toHaveTitle("Typed last (draft) – Populace");
  await chooseFromMenu(app, "File", "Recent studies", "Long");
  await expect(page.getByText("Interrupted", { exact: true })).toBeVisible();
  await button(desktop, "Resume").click();
  await expect(button(desktop, "Pause")).toBeVisible();
  await chooseFromMenu(app, "View", "Studies");
  await page.getByRole("table", { name: "Your studies" }).getByRole("button", { name: "Delete" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect.poll(() => isEnabled(app, "File", "Recent studies", "Long")).toBeNull();
}

async function takesOverFromASecondInstance({ app, page, folder }: Desktop): Promise<void> {
  const { args, env } = commandFor(folder, { files: [studyFile("Short", { replicates: 1 })] });
  await promisify(execFile)(process.env.TEST_ELECTRON!, args, { env });
  await expect(page).toHaveTitle("Short (draft) – Populace");

  const outside = await watchOutside(app);
  await chooseFromMenu(app, "Study", "Run the draft");
  await expect
    .poll(() => outside.evaluate(({ notifications }) => notifications.map(({ title, body }) => title + body)))
    .toEqual(["ShortThe study is done."]);
  await expect(page).toHaveTitle("Short – Populace");
  await chooseFromMenu(app, "View", "Studies");
  await expect(page).toHaveTitle("Populace");
  await outside.evaluate(({ notifications }) => notifications[0]!.emit("click"));
  await expect(page).toHaveTitle("Short – Populace");
}

/** Playwright loses a page that has crashed, so the new one is read through Electron. */
async function reloadsACrashedPage({ app, page, folder, pick }: Desktop): Promise<void> {
  await page.evaluate(() => reportError(new Error('Bad persona "You are Ann", password=hunter22')));
  const contents = await app.evaluateHandle(
    ({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.webContents,
  );
  await contents.evaluate(async (crashing) => {
    const reloaded = new Promise<void>((resolve) => crashing.once("did-finish-load", resolve));
    process.kill(crashing.getOSProcessId(), "SIGKILL");
    await reloaded;
  });
  const text = () => contents.evaluate((shown) => shown.executeJavaScript("document.body.innerText"));
  await expect.poll(text).toMatch(/Short\n.*\nDone\n.*has been reloaded/s);

  const file = join(folder, "log.txt");
  await pick(file);
  await chooseFromMenu(app, "Help", "Save a log…");
  await expect.poll(text).toContain(`Saved ${file}`);
  const log = readFileSync(file, "utf8");
  for (const entry of [
    /^Populace \d.*Electron \d.*cores.*\nGraphics: \w/,
    /Study long-\w+ started.*Engine exited.*Engine started.*is not resumed/s,
    /Quitting\n.*Study long-\w+ ended: interrupted/,
    /Study short-\w+ ended: done/,
    /Page: Error: Bad persona \[text\], password=\[hidden\]/,
    /The page's process is gone/,
  ])
    expect(log).toMatch(entry);
  expect(log).not.toContain("Main process");
}

test("studies and drafts outlast the engine, a sleep, quitting and the page", async () => {
  const folder = newFolder();
  {
    await using desktop = await launch({ folder, files: [longStudy()] });
    await test.step("deaths of the engine, and a sleep", () => recovers(desktop));
    await test.step("quitting", () => asksBeforeQuitting(desktop));
    expect(desktop.errors).toEqual([]);
  }
  await using desktop = await launch({ folder });
  await test.step("the next launch", () => remembers(desktop));
  await test.step("a second instance, and a notification", () => takesOverFromASecondInstance(desktop));
  await test.step("a crash of the page, and the log", () => reloadsACrashedPage(desktop));
});
