import { readFileSync } from "node:fs";
import { expect, test, type Page } from "@playwright/test";
import { choose, exportChart, launch, setUpWithRules } from "../support/desktop.ts";
import { readCsv } from "../support/files.ts";

const RUN_MILLISECONDS = 60_000;
const MONTH = 730 * 3600;

async function runTwice(page: Page, agents: number): Promise<void> {
  await page.getByRole("textbox", { name: "Agents", exact: true }).fill(String(agents));
  await page.getByRole("textbox", { name: "Replicates" }).fill("2");
  await page.getByText(`2 replicates, with ${agents} agents each`).waitFor();
  await page.getByRole("button", { name: "Run study" }).click();
  await expect(page.getByText("; 2 replicates per arm").first()).toBeVisible({ timeout: RUN_MILLISECONDS });
}

async function setUp(page: Page, template: string): Promise<void> {
  await page.getByRole("link", { name: "Studies" }).click();
  await page.getByRole("region", { name: template }).getByRole("button", { name: "Set up" }).click();
}

test("an analyst changes the basic income, runs it and exports consumption, and then reads a game and a meeting", async () => {
  await using desktop = await launch();
  const { page } = desktop;

  await test.step("the amount in the form is the amount that is paid", async () => {
    await setUpWithRules(page, "A basic income");
    await page
      .getByRole("region", { name: "On this page" })
      .getByRole("button", { name: "Timeline" })
      .click();
    const amount = page.locator('[data-path="timeline.basic-income.settings.amount"]').getByRole("textbox");
    await expect(amount).toBeInViewport();
    await amount.fill("1500");
    await runTwice(page, 40);
    await expect(page.getByRole("table", { name: "Effects" })).toContainText(
      "Published effect (OpenResearch)",
    );
    await expect(
      page.getByRole("table", { name: "The books at the end" }).getByRole("row").last(),
    ).toContainText(/\$0$/);
    const panel = page.getByRole("complementary", { name: "Agent" });
    await page.getByRole("tab", { name: "Agents" }).click();
    await choose(page, "Arm", "Basic income");
    await page.getByRole("gridcell", { name: "2", exact: true }).first().click();
    await panel.getByRole("tab", { name: "Memories" }).click();
    await expect(panel).toContainText("In month 96 you were granted a basic income of $1,500 a month");
    await panel.getByRole("button", { name: "Close the agent's panel" }).click();
  });

  await test.step("the consumption chart is exported, as levels and as differences", async () => {
    await page.getByRole("tab", { name: "Results" }).click();
    await expect(page.getByRole("region", { name: "Consumption over time" })).toContainText(
      "one line covers the others",
    );
    expect(readFileSync(await exportChart(desktop, "Consumption over time", "SVG"), "utf8")).toContain(
      "$ a month",
    );
    await page
      .getByRole("region", { name: "Consumption over time" })
      .getByRole("button", { name: "Difference" })
      .click();
    const rows = readCsv(await exportChart(desktop, "Consumption, minus Control", "CSV")).filter(
      ({ arm }) => arm === "ubi",
    );
    expect(rows).toHaveLength(120);
    expect(Number(rows.find(({ mean }) => Number(mean) !== 0)!.time)).toBe(97 * MONTH);
  });

  await test.step("a game's moves are split by education", async () => {
    await setUp(page, "The trust game");
    await runTwice(page, 40);
    await expect(page.getByRole("table", { name: "Effects" })).toContainText("Published (People)");
    await page.getByRole("tab", { name: "Players" }).click();
    const groups = readCsv(await exportChart(desktop, "Sent by education", "CSV")).filter(
      ({ arm }) => arm === "one-shot",
    );
    expect(groups.reduce((sum, { moves }) => sum + Number(moves), 0)).toBe(40);
  });

  await test.step("a meeting's transcript is read and exported", async () => {
    await setUp(page, "Group deliberation");
    await runTwice(page, 14);
    await page.getByRole("tab", { name: "Transcript" }).click();
    await choose(page, "Arm", "With a chair and a clerk");
    await expect(page.getByRole("region", { name: "Transcript" })).toContainText("clerk");
    const text = readFileSync(await exportChart(desktop, "Transcript", "Text"), "utf8");
    expect(text).toContain("Tell each other what you know about the sites.");
    expect(text).toContain("The sports hall");
  });
  expect(desktop.errors).toEqual([]);
});
