import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { choose, launch, setUpWithRules } from "../support/desktop.ts";
import { newFile, truncatedCopy } from "../support/files.ts";
import { writeHugeGguf } from "../support/gguf-writer.ts";
import { startHub } from "../support/hub.ts";

test("bad models, files and values give their cause, and the app stays up", async () => {
  await using desktop = await launch();
  const { page, pick, folder } = desktop;
  const huge = join(folder, "huge.gguf");
  writeHugeGguf(huge);
  const truncated = truncatedCopy(huge, 100_000);
  for (const [model, cause] of [
    [huge, /huge needs about .* of memory/],
    [truncated, /cut.gguf is truncated/],
  ] as const) {
    await pick(model);
    await page.getByRole("button", { name: "Open a GGUF file" }).click();
    await expect(page.getByRole("alert")).toContainText(cause);
  }

  await page.getByRole("button", { name: "Try with rules" }).click();
  const openStudy = (content: string) =>
    page.getByLabel("Open a study file").setInputFiles(newFile("mine.json", content));
  await openStudy('{"title": ');
  await expect(page.getByRole("alert")).toContainText("mine.json is not JSON");
  await openStudy('{"systems": {"opinion": {"voices": 1000}}}');
  await expect(page.getByRole("alert")).toContainText(
    "systems.opinion.voices must be a whole number from 0 to 100, not 1000",
  );
  await openStudy('{"title": "Mine", "systems": {"opinion": {}}}');

  const agents = page.getByRole("textbox", { name: "Agents" });
  await agents.fill("1");
  await expect(agents).toHaveAccessibleDescription("Must be a whole number from 2 to 2,000,000,000, not 1.");
  await expect(page.getByRole("button", { name: "Run study" })).toBeDisabled();
  await agents.fill("20");

  await page.getByRole("button", { name: "Add an arm" }).click();
  await page.getByRole("combobox", { name: "Change a setting in this arm" }).last().fill("Topic");
  await page.getByRole("option", { name: "Topic", exact: true }).click();
  await page.getByRole("textbox", { name: "Opinion › Topic" }).fill("a carbon tax");
  await expect(page.getByText("Rules cannot read, so no effect will be reported")).toBeVisible();
  await page.getByRole("button", { name: "Add an outcome" }).click();
  await choose(page, "Summary", "Mean");
  await page.getByRole("button", { name: "Run study" }).click();
  await expect(page.getByRole("region", { name: "Effects" })).toContainText(
    "Not reported: the arms differ only in wording",
  );
  expect(desktop.errors).toEqual([]);
});

test("the window is sandboxed, and can neither run foreign code nor leave", async () => {
  await using desktop = await launch();
  const { app, page } = desktop;
  await expect(page.getByRole("heading", { name: "Welcome to Populace" })).toBeVisible();
  const preferences = await app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]!;
    return (webContents as unknown as { getLastWebPreferences(): object }).getLastWebPreferences();
  });
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });

  using hub = await startHub(Buffer.from("reached"));
  const inPage = await page.evaluate(async (elsewhere) => {
    document.head.append(
      Object.assign(document.createElement("script"), { textContent: "document.title = 'ran'" }),
    );
    return {
      title: document.title,
      node: ["require", "process"].filter((name) => name in window),
      fetched: await fetch(elsewhere, { mode: "no-cors" }).then(
        () => true,
        () => false,
      ),
      opened: window.open(elsewhere) !== null,
      saved: "value" in (await window.desktop!.saveFile("../escape", new Uint8Array())),
    };
  }, hub.url);
  expect(inPage).toEqual({ title: "Populace", node: [], fetched: false, opened: false, saved: false });
  expect(hub.sentBytes).toBe(0);
});

test("when the engine dies the app says so, and the study resumes", async () => {
  await using desktop = await launch();
  const { app, page } = desktop;
  await setUpWithRules(page);
  await page.getByRole("textbox", { name: "Replicates" }).fill("40");
  await page.getByRole("button", { name: "Run study" }).click();
  await expect(page.getByRole("group", { name: "Runs finished" })).toContainText(/[1-9]\d* of 120/);
  const engine = await app.evaluate(
    (electron) => electron.app.getAppMetrics().find(({ name }) => name === "Populace engine")!.pid,
  );
  process.kill(engine, "SIGKILL");

  await expect(page.getByText(/stopped unexpectedly.*has been restarted/)).toBeVisible();
  await page.getByRole("button", { name: "Resume" }).click();
  await expect(page.getByRole("region", { name: "Effects" })).toContainText("40 replicates per arm", {
    timeout: 120_000,
  });
});

test("with no model an interview offers the download, which can be cancelled and resumed", async () => {
  test.skip(!process.env.TEST_MODEL, "The test model could not be fetched");
  using hub = await startHub(readFileSync(process.env.TEST_MODEL!));
  hub.chunkMilliseconds = 100;
  await using desktop = await launch({ env: { HF_ENDPOINT: hub.url } });
  const { page } = desktop;
  await setUpWithRules(page);
  await page.getByRole("textbox", { name: "Replicates" }).fill("1");
  await page.getByRole("button", { name: "Run study" }).click();
  await page.getByRole("tab", { name: "Agents" }).click();
  await page.getByRole("gridcell", { name: "0", exact: true }).click();
  const panel = page.getByRole("complementary", { name: "Agent" });
  await panel.getByRole("tab", { name: "Interview" }).click();
  await expect(panel.getByRole("textbox")).toBeHidden();

  await panel.getByRole("button", { name: "Get a model" }).click();
  const row = page.getByRole("listitem", { name: "Qwen3 1.7B" });
  await row.getByRole("button", { name: "Download" }).click();
  await expect(row).toContainText(/[1-9]\d* MB of \d+ MB/);
  await row.getByRole("button", { name: "Cancel" }).click();
  await expect(row.getByRole("button", { name: "Resume" })).toBeVisible();
  hub.chunkMilliseconds = 0;
  await row.getByRole("button", { name: "Resume" }).click();

  await panel.getByRole("textbox").fill("Who wrote to you?");
  await panel.getByRole("textbox").press("Enter");
  await expect(panel.getByText("Day 4, 00:00 · Qwen3 1.7B")).toBeVisible({ timeout: 120_000 });
  await expect(panel).toContainText("decisions were made by rules");
});
