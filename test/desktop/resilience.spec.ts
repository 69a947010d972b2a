import { mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import Database from "better-sqlite3";
import { WORKSPACE_FORMAT } from "../../engine/store/formats.ts";
import { choose, launch, setUpWithRules, type Desktop } from "../support/desktop.ts";
import { newFile, newFolder, truncatedCopy } from "../support/files.ts";
import { writeHugeGguf } from "../support/gguf-writer.ts";
import { startHub } from "../support/hub.ts";
import { chooseFromMenu, drop, isEnabled } from "../support/native.ts";

async function staysInItsSandbox({ app, page }: Desktop): Promise<void> {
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
      added: "value" in (await window.desktop!.addDroppedModel(new File([], "made-up.gguf"))),
    };
  }, hub.url);
  expect(inPage).toEqual({
    title: "Populace",
    node: [],
    fetched: false,
    opened: false,
    saved: false,
    added: false,
  });
  expect(hub.sentBytes).toBe(0);
}

async function refusesBadInput(desktop: Desktop): Promise<void> {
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
}

async function savesAndOpensFromTheMenus(desktop: Desktop): Promise<void> {
  const { app, page, pick, folder } = desktop;
  await expect(page).toHaveTitle("Mine – Populace");
  await expect.poll(() => isEnabled(app, "File", "Export", "Replication bundle…")).toBe(true);
  expect(await isEnabled(app, "Study", "Run the draft")).toBe(false);
  const [design, bundle] = [join(folder, "mine.populace"), join(folder, "mine.populace-bundle")];
  await pick(design);
  await chooseFromMenu(app, "File", "Save as a file…");
  await expect(page.getByText(`Saved ${design}`)).toBeVisible();
  await pick(bundle);
  await chooseFromMenu(app, "File", "Export", "Replication bundle…");
  await page.getByRole("button", { name: "Save bundle" }).click();
  await expect(page.getByText(`Saved ${bundle}`)).toBeVisible();

  await expect(page.getByRole("dialog")).toBeHidden();
  await chooseFromMenu(app, "File", "New study");
  await expect(page).toHaveTitle(/Untitled study \(draft\)/);
  await chooseFromMenu(app, "File", "Open…");
  await expect(page.getByText("“Mine” is already in this workspace")).toBeVisible();
  await drop(page, design);
  await expect(page).toHaveTitle("Mine (draft) – Populace");

  await chooseFromMenu(app, "Help", "Keyboard shortcuts");
  await expect(page.getByRole("dialog")).toContainText("Run the draftCtrl+Enter");
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
}

async function takesDroppedFiles({ page, folder }: Desktop): Promise<void> {
  await drop(page, join(folder, "huge.gguf"), newFile("notes.docx", ""));
  await expect(page.getByText(/huge needs about .* Populace cannot open notes.docx/)).toBeVisible();
  await drop(page, newFile("ties.csv", "source,target\n1,2\n2,3\n"));
  await page.getByRole("button", { name: "Import the network" }).click();
  await expect(page.getByText("Imported 3 nodes and 2 edges")).toBeVisible();
  await drop(page, newFile("town.osm", "<osm/>"), newFile("zones.geojson", "{}"));
  for (const name of ["town.osm", "zones.geojson"])
    await expect(page.getByRole("button", { name: `Leave out ${name}` })).toBeVisible();
  await drop(page, newFile("people.csv", "age,shoes\n30,41\n40,38\n"));
  await expect(page.getByText("shoes").first()).toBeVisible();
}

test("bad input gives its cause, and files open from the menus and by dropping", async () => {
  await using desktop = await launch();
  await test.step("the page can neither run foreign code nor leave", () => staysInItsSandbox(desktop));
  // Those were breaches of the content policy.
  desktop.errors.length = 0;
  await test.step("bad models, files and values", () => refusesBadInput(desktop));
  await test.step("menus", () => savesAndOpensFromTheMenus(desktop));
  await test.step("dropped files", () => takesDroppedFiles(desktop));
  expect(desktop.errors).toEqual([]);
});

function folderWithNewerWorkspace(): string {
  const folder = newFolder();
  mkdirSync(join(folder, "workspace"));
  const database = new Database(join(folder, "workspace", "workspace.sqlite"));
  database.exec(`CREATE TABLE future (id); PRAGMA application_id = ${WORKSPACE_FORMAT.applicationId}`);
  database.pragma(`user_version = ${WORKSPACE_FORMAT.migrations.length + 1}`);
  database.close();
  return folder;
}

test("a newer workspace is refused, and in an empty one an interview offers a download that resumes", async () => {
  test.skip(!process.env.TEST_MODEL, "The test model could not be fetched");
  using hub = await startHub(readFileSync(process.env.TEST_MODEL!));
  hub.chunkMilliseconds = 100;
  await using desktop = await launch({ env: { HF_ENDPOINT: hub.url }, folder: folderWithNewerWorkspace() });
  const { page, folder } = desktop;
  await expect(page.getByRole("heading", { name: "The workspace cannot be opened" })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("was made by a newer Populace");
  renameSync(join(folder, "workspace"), join(folder, "newer"));
  await page.getByRole("button", { name: "Try again" }).click();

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
