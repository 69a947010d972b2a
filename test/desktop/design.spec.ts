import { expect, test } from "@playwright/test";
import { choose, launch, shoot } from "../support/desktop.ts";

test("a two-by-two study that joins two systems is built from blank, piloted, frozen, tested and branched", async () => {
  let folder;
  {
    await using desktop = await launch();
    const { page } = desktop;
    ({ folder } = desktop);
    const region = (name: string) => page.getByRole("region", { name, exact: true });
    await page.getByRole("button", { name: "Try with rules" }).click();
    await page.getByRole("button", { name: "Start from blank" }).click();
    await expect(region("Run")).toContainText("must switch on at least one system");
    await page.getByLabel("Title", { exact: true }).fill("Campaigns and feeds");
    await region("People").getByLabel("Agents", { exact: true }).fill("30");
    await page.getByLabel("Duration").fill("1");
    for (const system of ["Opinion", "Social platform"])
      await region(system).getByLabel("Off", { exact: true }).click();
    await region("Timeline").getByRole("button", { name: "Persuader" }).click();
    await region("Timeline").getByLabel("Repeat every").fill("4");
    const start = page.getByRole("slider", { name: "Start of event-1" });
    for (let step = 0; step < 4; step++) await start.press("ArrowRight");
    await expect(region("Timeline").getByLabel("First at")).toHaveValue("1");
    await shoot(region("Timeline"), "timeline");

    await page.getByRole("button", { name: "Cross factors or sweep" }).click();
    for (const [index, [setting, name]] of [
      ["event-1 happens", "campaign"],
      ["Posts come from", "feed"],
    ].entries()) {
      if (index > 0) await page.getByRole("button", { name: "Add a factor" }).click();
      const factor = page.getByRole("group", { name: `Factor ${index + 1}` });
      await factor.getByLabel("Setting to vary").fill(setting!);
      await page.getByRole("option", { name: setting }).click();
      await factor.getByLabel("Name of the factor").fill(name!);
    }
    await choose(page, "Level 2", "Everyone");
    await shoot(page.getByRole("dialog"), "factors");
    await page.getByRole("button", { name: "Make 4 arms" }).click();
    await page.getByRole("button", { name: "Add an outcome" }).click();
    await choose(page, "Metric", "Extremity");
    await expect(region("Run")).toContainText("4 arms × 10 replicates");
    expect(desktop.errors).toEqual([]);
  }

  await using desktop = await launch({ folder });
  const { page } = desktop;
  const region = (name: string | RegExp) => page.getByRole("region", { name, exact: true });
  const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  await page
    .getByRole("table", { name: "Your drafts" })
    .getByRole("button", { name: "Campaigns and feeds" })
    .click();

  await button("Run a pilot").click();
  await page.getByLabel("Smallest effect of interest").fill("0.1");
  await expect(page.getByRole("table", { name: "Replicates needed" })).toContainText(/\d+, in \d+ second/);
  await shoot(region("Pilot"), "pilot");
  await button("Freeze the design").click();
  await expect(region("Frozen design")).toContainText(/hash [0-9a-f]{64}\. It has no deviation/);
  await page.getByLabel("Replicates", { exact: true }).fill("5");
  await expect(page.getByRole("table", { name: "Deviations" })).toContainText("replicates105");

  await button("Run study").click();
  await expect(region("Effects")).toContainText("5 replicates per arm");
  await expect(region("Frozen design")).toContainText("1 deviation");
  const terms = page.getByRole("table", { name: "Factors and their interaction" }).getByRole("row");
  await expect(terms).toContainText([
    "Term",
    "campaign: on minus off",
    "feed: Everyone minus Neighbours only",
    "campaign × feed",
  ]);
  // The feed belongs to the platform, and moves an outcome of the opinion system.
  await expect(terms.nth(2)).toContainText(/only[+−]\d/);
  await shoot(page, "two-by-two");

  const chart = region(/^Views on/)
    .locator(".recharts-wrapper")
    .last();
  await chart.hover();
  await expect(chart.locator(".recharts-tooltip-wrapper")).toBeVisible();
  await chart.click();
  const behind = page.getByRole("table", { name: "Agents behind the point" });
  await expect(behind.getByRole("row")).toHaveCount(11);
  await shoot(page.getByRole("dialog"), "behind");
  const name = await behind.getByRole("button").first().innerText();
  await behind.getByRole("button").first().click();
  const panel = page.getByRole("complementary", { name: "Agent" });
  await expect(panel.getByRole("heading", { name })).toBeVisible();
  await expect(panel.getByRole("tab", { selected: true })).toHaveText("Decisions");
  await button("Close the agent's panel").click();

  await page.getByRole("tab", { name: "Subgroups" }).click();
  await choose(page, "Split by", "Ideology");
  await expect(region("Effect on Attitude, by Ideology")).toContainText(/very liberal.*Exploratory/);

  await page.getByRole("tab", { name: "Robustness" }).click();
  await expect(page.getByRole("table", { name: "Variations" })).toContainText("Rules read no prompts");
  await button("Check robustness").click();
  await expect(region(/^Robustness of/)).toContainText(/Another schedule.*Placebo/);
  await expect(region("Progress")).toBeHidden({ timeout: 90_000 });
  await expect(region("Variance by source")).toContainText("Another schedule");
  await shoot(page, "robustness");

  await button("Branch").click();
  await button("Design the futures").click();
  await region("Timeline").getByRole("button", { name: "Persuader" }).click();
  await expect(region("Arms")).toContainText("Switched off in this arm");
  await button("Run study").click();
  await expect(page.getByText(/whose past they share up to Day 1, 12:00/)).toBeVisible();
  await expect(region("Effects")).toContainText("5 replicates per arm");
  expect(desktop.errors).toEqual([]);
});
