import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "@playwright/test";
import { axeFindings } from "../support/accessibility.ts";
import { choose, launch, shoot } from "../support/desktop.ts";
import { newFile } from "../support/files.ts";
import { ANES } from "../support/shared-data.ts";

const MODEL_MILLISECONDS = 240_000;
const QUESTION =
  "Should the government make it more difficult to buy a gun, make it easier, or keep the rules about the same?";
const ANSWERS = ["More difficult", "Keep these rules about the same", "Easier"];

/** The real survey may not be copied into the project. Without it, invented rows in its layout have other shares. */
function survey() {
  if (existsSync(ANES)) return { file: ANES, shares: ["48.1%", "44.3%", "7.6%"] };
  console.warn(
    "\nSKIPPED: the real ANES file, for which invented rows stand in. Set TEST_PEOPLE to its folder.\n",
  );
  const kinds = [
    `2,30,1. Strong Democrat,1. ${ANSWERS[0]}`,
    `1.5,50,7. Strong Republican,3. ${ANSWERS[1]}`,
    `0.5,70,4. Independent,2. ${ANSWERS[2]}`,
  ];
  const rows = Array.from({ length: 60 }, (_, row) => `${row},1,${kinds[row % 3]}`);
  const file = newFile(
    "anes2020_core.csv",
    ["case.id,wt,wt.post,age,partyid7,gun.buying", ...rows].join("\n"),
  );
  return { file, shares: ["50.0%", "37.5%", "12.5%"] };
}

test("a researcher imports a survey, polls its agents on a held-out question, and hands a reviewer a bundle", async () => {
  test.skip(!process.env.TEST_MODEL, "The test model could not be fetched");
  const { file, shares } = survey();
  const inOrder = ANSWERS.map((answer, index) => new RegExp(`${answer}.*${shares[index]}`));
  let bundle;
  {
    await using desktop = await launch();
    const { page, pick, folder } = desktop;
    const region = (name: string) => page.getByRole("region", { name, exact: true });
    const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
    await pick(process.env.TEST_MODEL!);
    await button("Open a GGUF file").click();
    await expect(button("Start from blank")).toBeVisible();

    await test.step("the import", async () => {
      await page.getByRole("link", { name: "Data" }).click();
      await page.getByLabel("Import a population").setInputFiles(file);
      await page.getByRole("searchbox").fill("gun.buying");
      await choose(page, "Use of gun.buying", "Held out as an outcome");
      await expect(page.getByRole("table", { name: "Answers to gun.buying" }).getByRole("row")).toContainText(
        shares,
      );
      await button(/^Import [\d,]+ people$/).click();
      await expect(page.getByText(/^Imported [\d,]+ people/)).toBeVisible();
    });

    await test.step("the design", async () => {
      await page.getByRole("link", { name: "Studies" }).click();
      await button("Start from blank").click();
      await page.getByLabel("Title", { exact: true }).fill("Buying a gun");
      await page.getByLabel("Replicates", { exact: true }).fill("2");
      await region("People")
        .getByLabel("Agents", { exact: true })
        .fill(process.env.TEST_AGENTS ?? "5");
      await choose(page, "Population", "anes2020_core");
      await shoot(region("People"), "own-people");
      await button("Ask about gun.buying").click();
      await region("Surveys").getByRole("textbox", { name: "Question", exact: true }).fill(QUESTION);
      await expect(region("Surveys").getByRole("textbox", { name: "Answers", exact: true })).toHaveValue(
        ANSWERS.join("\n"),
      );
      await button("Add an outcome").click();
      await shoot(region("Surveys"), "own-question");
      await button("Preview prompts").click();
      await expect(region("Preview")).toContainText(new RegExp(`Party: .*${ANSWERS[0]}`, "s"));
      await expect(region("Preview")).not.toContainText("gun.buying");
      await button("Close").click();
      await button("Run study").click();
      await expect(region("Outcomes")).toContainText("2 replicates per arm", { timeout: MODEL_MILLISECONDS });
    });

    await test.step("the comparison", async () => {
      await page.getByRole("tab", { name: "Compare with people" }).click();
      const rows = page.getByRole("table", { name: "Shares of answers" }).getByRole("row");
      await expect(rows).toContainText([...inOrder, /^Score−?\d+−?\d+$/]);
      await expect(region(QUESTION)).toContainText(
        `answers by ${basename(process.env.TEST_MODEL!, ".gguf")}`,
      );
      await expect(page.getByRole("alert").filter({ hasText: "training data" })).toBeVisible();
      await shoot(page, "own-comparison");
      await choose(page, "Split by", "Party");
      await expect(region("By subgroup")).toContainText(/Exploratory.*by their size, agents score/);
      await shoot(region("By subgroup"), "own-subgroups");
      expect(await axeFindings(page)).toEqual([]);
    });

    const save = async (name: string, item: string, confirm?: string) => {
      const path = join(folder, name);
      await pick(path);
      await button("Export study").click();
      await page.getByRole("menuitem", { name: item }).click();
      if (confirm) await button(confirm).click();
      await expect(page.getByText(`Saved ${path}`)).toBeVisible();
      return path;
    };
    const report = readFileSync(await save("report.html", "Report as HTML"), "utf8");
    for (const words of [QUESTION, "Comparison with people", shares[0]!.replace("%", ""), "training data"])
      expect(report).toContain(words);
    expect(readFileSync(await save("report.pdf", "Report as PDF")).toString("latin1", 0, 5)).toBe("%PDF-");
    bundle = await save("study.populace-bundle", "Replication bundle", "Save bundle");
    expect(desktop.errors).toEqual([]);
  }

  await using reviewer = await launch();
  const { page } = reviewer;
  await page.getByLabel("Open a bundle").setInputFiles(bundle);
  await page.getByRole("tab", { name: "Compare with people" }).click();
  await expect(page.getByRole("table", { name: "Shares of answers" }).getByRole("row")).toContainText(
    inOrder,
  );
  await page.getByRole("tab", { name: "Runs" }).click();
  await page.getByRole("button", { name: "Replay", exact: true }).click();
  await expect(page.getByText(/Every digest and outcome is as recorded/)).toBeVisible();
  await shoot(page, "own-replay");
  expect(reviewer.errors).toEqual([]);
});
