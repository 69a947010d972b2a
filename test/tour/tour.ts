import { mkdirSync, mkdtempDisposableSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Locator, Page } from "@playwright/test";
import { readTemplate, templateIds } from "../../engine/study/design/study-file.ts";
import { choose, launch } from "../support/desktop.ts";
import { newFile, ROOT } from "../support/files.ts";
import { Inspector, SMALL } from "./inspector.ts";
import { studyOf } from "./studies.ts";

const USAGE = `npm run tour -- [pages] [TEMPLATE…] [BUNDLE…]
  --only REGEX   only the screens whose names match
  --quick        no pictures at 1920×1080
  --folder DIR   where its studies and pictures are kept`;
const PAGES = "pages";
/** These look the same in every study, so they are visited only in the first. */
const COMMON_TABS = ["Interviews", "Subgroups", "Robustness", "Runs", "Memories", "Decisions", "Interview"];
const PEOPLE = "age,party,weight\n34,Left,1\n51,Right,2\n28,Left,1\n67,None,1.5\n";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    help: { type: "boolean" },
    only: { type: "string", default: "" },
    quick: { type: "boolean", default: false },
    folder: { type: "string", default: join(ROOT, "tour") },
  },
});
if (values.help) {
  console.log(USAGE);
  process.exit();
}
const stops = positionals.length > 0 ? positionals : [PAGES, ...templateIds()];
const folder = resolve(values.folder);
const options = {
  folder: join(folder, "pictures"),
  only: new RegExp(values.only, "i"),
  isQuick: values.quick,
};
mkdirSync(options.folder, { recursive: true });
using scratch = mkdtempDisposableSync(join(folder, "scratch-"));
process.env.TEST_FOLDER = scratch.path;

const press = (area: Page | Locator, name: string | RegExp) =>
  area.getByRole("button", { name, exact: true }).first().click();

async function inspectDialog(page: Page, inspector: Inspector, name: string, opener: Locator) {
  if (!inspector.wants(name) || (await opener.count()) === 0) return;
  await opener.first().click();
  await inspector.inspect(name);
  await press(page.getByRole("dialog"), /^(Close|Cancel|Keep it)$/);
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

async function visitPages(page: Page, inspector: Inspector): Promise<void> {
  const dialog = (name: string) =>
    inspectDialog(page, inspector, `dialog ${name}`, page.getByRole("button", { name, exact: true }));
  await page.getByRole("heading", { name: "Welcome" }).waitFor();
  await inspector.inspect("welcome");
  await press(page, /try with rules/i);
  await inspector.inspect("home, empty");
  await dialog("Guide");
  await press(page, "Start from blank");
  await inspector.inspect("form, blank");
  await page.getByRole("link", { name: "Studies" }).click();
  await press(page, "Set up");
  for (const name of ["Preview prompts", "Cross factors or sweep"]) {
    await page.getByRole("button", { name }).waitFor();
    await dialog(name);
  }

  for (const link of await page.getByRole("navigation", { name: "Main" }).getByRole("link").allInnerTexts()) {
    if (["Studies", "Draft"].includes(link)) continue;
    await page.getByRole("link", { name: link, exact: true }).click();
    await inspector.settle();
    const tabs = await page.getByRole("tab").allTextContents();
    if (tabs.length === 0) await inspector.inspect(link);
    for (const tab of tabs) {
      await page.getByRole("tab", { name: tab }).click();
      await inspector.inspect(`${link} ${tab}`);
      await dialog("Add a server");
    }
  }

  await page.getByRole("link", { name: "Data", exact: true }).click();
  await press(page, "Show");
  await inspector.inspect("data, city");
  await page
    .getByRole("region", { name: "Populations" })
    .locator("input[type=file]")
    .first()
    .setInputFiles(newFile("people.csv", PEOPLE));
  await page.getByRole("dialog").getByRole("tab").first().waitFor();
  for (const [index, tab] of (await page.getByRole("dialog").getByRole("tab").all()).entries()) {
    await tab.click();
    await inspector.inspect(`import people ${index + 1}`);
  }
}

const seen = new Set<string>();

async function visitTabs(area: Locator, visit: (tab: string) => Promise<void>): Promise<void> {
  for (const tab of await area.getByRole("tab").allTextContents()) {
    if (COMMON_TABS.includes(tab) && seen.has(tab)) continue;
    seen.add(tab);
    await area.getByRole("tab", { name: tab, exact: true }).click();
    await visit(tab);
    if (await area.page().getByText("This screen could not be shown").isVisible())
      throw new Error(`${tab} crashed`);
  }
}

async function visitTemplate(page: Page, inspector: Inspector, template: string, study: string) {
  await page.getByRole("link", { name: "Studies" }).click();
  if (seen.size === 0) {
    await inspector.inspect("home");
    for (const name of ["Rename", "Delete"])
      await inspectDialog(page, inspector, `home dialog ${name}`, page.getByRole("button", { name }));
  }
  if (inspector.wants(`${template} form`)) {
    await press(page.getByRole("region", { name: readTemplate(template).title, exact: true }), "Set up");
    await page.getByRole("group", { name: "Time estimate" }).getByText("decisions").waitFor();
    await inspector.inspect(`${template} form`);
    await page.getByRole("link", { name: "Studies" }).click();
  }

  await page.locator(`a[href$="/${study}"]`).click();
  await visitStudy(page, inspector, template);
}

/** Only a study that was run on a model has decisions and interviews to show. */
async function visitBundle(page: Page, inspector: Inspector, file: string) {
  await page.getByRole("link", { name: "Studies" }).click();
  await page.getByLabel("Open a bundle").setInputFiles(file);
  seen.clear();
  await visitStudy(page, inspector, basename(file, extname(file)));
}

async function visitStudy(page: Page, inspector: Inspector, study: string) {
  const [main, panel] = [page.getByRole("main"), page.getByRole("complementary", { name: "Agent" })];
  const isFirst = seen.size === 0;
  const dialog = (name: string, opener = page.getByRole("button", { name, exact: true })) =>
    isFirst ? inspectDialog(page, inspector, `${study} dialog ${name}`, opener) : undefined;

  await page.getByRole("tab", { name: "Results" }).waitFor();
  await dialog("Branch");
  await dialog("Behind", page.getByRole("table", { name: "Effects" }).getByRole("button"));
  await visitTabs(main, async (tab) => {
    await inspector.inspect(`${study} ${tab}`, main);
    for (const name of ["Field a survey", "Interview a group", "Compare the arms"]) await dialog(name);
    if (tab === "Network" && inspector.wants(`${study} structure`)) {
      await choose(page, "Show", "Structure at the end");
      await inspector.inspect(`${study} structure`, main);
    }
    // A check makes new runs, for which a bundle lacks its model.
    if (
      tab === "Robustness" &&
      templateIds().includes(study) &&
      inspector.wants(`${study} robustness check`)
    ) {
      await inspector.settle();
      if (await page.getByRole("table", { name: "Variations" }).isVisible())
        await press(page, "Check robustness");
      await page.getByRole("region", { name: /^Robustness of/ }).waitFor();
      await page.getByRole("region", { name: "Progress" }).waitFor({ state: "detached" });
      await inspector.inspect(`${study} robustness check`, main);
    }
  });

  await page.getByRole("tab", { name: "Agents" }).click();
  await main.locator("[role=gridcell] button, td button").first().click();
  await page.getByRole("tab", { name: "Results" }).click();
  await inspector.settle();
  await visitTabs(panel, async (tab) => {
    await inspector.settle();
    const folded = panel.getByRole("button", { expanded: false }).first();
    if (await folded.isVisible()) await folded.click();
    await inspector.inspect(`${study} agent ${tab}`, panel);
  });
}

async function tour(kept: string | undefined, visit: (page: Page, inspector: Inspector) => Promise<void>) {
  await using desktop = await launch({ folder: kept });
  const { page, errors } = desktop;
  page.setDefaultTimeout(120_000);
  await page.setViewportSize(SMALL);
  const inspector = new Inspector(page, options);
  await visit(page, inspector);
  console.log([`${inspector.screens} screens, ${inspector.faults.length} faults.`, ...errors].join("\n"));
  if (inspector.faults.length + errors.length > 0) process.exitCode = 1;
}

const bundles = stops.filter((stop) => extname(stop) !== "");
const studies = stops
  .filter((stop) => stop !== PAGES && !bundles.includes(stop))
  .map((id) => [id, studyOf(id, folder)] as const);
if (stops.includes(PAGES)) await tour(undefined, visitPages);
if (studies.length + bundles.length > 0) {
  await tour(folder, async (page, inspector) => {
    for (const [template, study] of studies) await visitTemplate(page, inspector, template, study);
    for (const bundle of bundles) await visitBundle(page, inspector, bundle);
  });
}
