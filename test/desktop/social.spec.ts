import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { choose, launch } from "../support/desktop.ts";
import { newFile } from "../support/files.ts";

const RUN_MILLISECONDS = 120_000;
const NODES = 40;

test("a researcher imports a network, releases a story on it, follows the cascade to an agent and interviews them", async () => {
  test.skip(!process.env.TEST_MODEL, "The test model could not be fetched");
  await using desktop = await launch();
  const { page, pick, folder } = desktop;
  const panel = page.getByRole("complementary", { name: "Agent" });

  await test.step("a model for interviews", async () => {
    await pick(process.env.TEST_MODEL!);
    await page.getByRole("button", { name: "Open a GGUF file" }).click();
    await expect(page.getByRole("heading", { name: "Start from a template" })).toBeVisible();
  });

  await test.step("an import reports what is wrong with the file", async () => {
    const edges = Array.from({ length: NODES }, (_, node) =>
      [1, 2, 7].map((step) => `n${node};n${(node + step) % NODES}`),
    );
    await page.getByRole("link", { name: "Data" }).click();
    await page
      .getByLabel("Choose a network file")
      .setInputFiles(newFile("Village.csv", ["Source;Target", ...edges.flat(), "n1;n1"].join("\n")));
    await page.getByRole("button", { name: "Import the network" }).click();
    await expect(page.getByRole("alert")).toContainText(
      /Imported 40 nodes and 120 edges.*Self-loops, which are left out: 1/,
    );
  });

  await test.step("the template runs on it", async () => {
    await page.getByRole("link", { name: "Studies" }).click();
    await page
      .getByRole("region", { name: "An inflammatory story" })
      .getByRole("button", { name: "Set up" })
      .click();
    await choose(page, "Decisions are made by", "Rules");
    await choose(page, "Shape", "From a file");
    await choose(page, "Network", "Village");
    await expect(page.getByText(`Set Agents to ${NODES} to fit it.`)).toBeVisible();
    await page.getByRole("textbox", { name: "Agents", exact: true }).fill(String(NODES));
    await page.getByRole("textbox", { name: "Replicates" }).fill("2");
    await page.getByText(`${NODES} agents each`).waitFor();
    await page.getByRole("button", { name: "Run study" }).click();
    await expect(page.getByText("; 2 replicates per arm").first()).toBeVisible({ timeout: RUN_MILLISECONDS });
    await expect(page.getByRole("table", { name: "Effects" })).toContainText("Published (AgentSociety)");
    await expect(page.getByRole("region", { name: "Moderation" })).toContainText("Suspended");
  });

  await test.step("the network plays, opens an agent and is exported", async () => {
    await page.getByRole("tab", { name: "Network" }).click();
    await choose(page, "Arm", "Suspend accounts");
    const drawing = page.locator('[aria-label="Drawing of the network"][aria-busy=false]');
    await expect(drawing).toContainText("3 reached");
    await page.getByRole("slider", { name: "Time on the network" }).press("End");
    await expect(drawing).toContainText(/Day 4, 00:00.*suspended/);
    const { x, y, width, height } = (await drawing.boundingBox())!;
    // A spiral from the middle soon meets a node.
    for (let turn = 0; turn < 200 && !(await panel.isVisible()); turn++) {
      const [radius, angle] = [16 * Math.sqrt(turn), 2.4 * turn];
      await page.mouse.click(
        x + width / 2 + radius * Math.cos(angle),
        y + height / 2 + radius * Math.sin(angle),
      );
      await page.waitForTimeout(400);
    }
    await expect(panel.getByRole("table", { name: "Ties" })).toBeVisible();
    await panel.getByRole("button", { name: "Close the agent's panel" }).click();
    await page.getByRole("button", { name: "Export", exact: true }).click();
    await pick(join(folder, "village.graphml"));
    await page.getByRole("menuitem", { name: "GraphML" }).click();
    await expect(page.getByText(/^Saved/)).toBeVisible();
    expect(readFileSync(join(folder, "village.graphml"), "utf8").match(/<node /g)).toHaveLength(NODES);
    await choose(page, "Show", "Structure at the start");
    await expect(page.getByRole("table", { name: "Homophily" })).toContainText("Ideology");
  });

  await test.step("the feed is searched", async () => {
    await page.getByRole("tab", { name: "Messages" }).click();
    await choose(page, "Arm", "Suspend accounts");
    await page.getByRole("searchbox").first().fill("sickening");
    await choose(page, "Show", "Flagged");
    await expect(
      page.getByRole("article", { name: "Message" }).filter({ hasText: "Account suspended" }).first(),
    ).toContainText("SICKENING!");
  });

  await test.step("the cascade leads to an agent, who is interviewed", async () => {
    await page.getByRole("tab", { name: "Cascade" }).click();
    await choose(page, "Arm", "Inflammatory");
    await expect(page.getByText(/Inflammatory, replicate 0; decisions by rules/)).toBeVisible();
    await page.locator("circle[data-agent]").last().click();
    const chain = page.getByRole("table", { name: /^How it reached/ });
    await expect(chain.getByRole("row").nth(1)).toContainText("Seed");
    const teller = chain.getByRole("button").nth(1);
    const name = (await teller.textContent())!;
    await teller.click();
    await expect(panel.getByRole("heading", { name })).toBeVisible();
    await expect(panel.getByRole("table", { name: "Ties" })).toContainText("Friend");
    await panel.getByRole("tab", { name: "Interview" }).click();
    await panel.getByRole("textbox").fill("Why did you pass the story on?");
    await panel.getByRole("button", { name: "Ask", exact: true }).click();
    await panel.getByText(/^Drew on/).click({ timeout: RUN_MILLISECONDS });
    await expect(panel).toContainText("SICKENING!");
  });
  expect(desktop.errors).toEqual([]);
});
