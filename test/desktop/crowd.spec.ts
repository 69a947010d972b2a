import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { choose, exportChart, launch, setUpWithRules, shoot } from "../support/desktop.ts";
import { readCsv } from "../support/files.ts";

const RUN_MILLISECONDS = 60_000;

test("a crowd is set up, charted and opened down to one agent", async () => {
  await using desktop = await launch();
  const { page } = desktop;
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const fill = (name: string, value: number) =>
    page.getByRole("textbox", { name, exact: true }).fill(String(value));

  await test.step("the form offers only what a crowd reads", async () => {
    await setUpWithRules(page, "Mass opinion");
    await expect(region("Crowd")).toBeVisible();
    for (const name of ["Network", "Schedule", "Timeline", "Opinion"])
      await expect(region(name)).toHaveCount(0);
    await fill("Agents", 200_000);
    await fill("Profiles", 200);
    await fill("Replicates", 2);
    await fill("Chance of relaying", 0.5);
    await page.getByText(/2 replicates, with .*200,000 agents/).waitFor();
    await page.getByRole("button", { name: "Run study" }).click();
    await expect(page.getByText("; 2 replicates per arm").first()).toBeVisible({ timeout: RUN_MILLISECONDS });
  });

  await test.step("its charts are drawn and exported", async () => {
    const titles = [
      "Flows between stances",
      "Changes by depth",
      "Influence by education",
      "Resistance by income",
    ];
    for (const title of titles)
      await expect(region(title).locator(".recharts-bar-rectangle").first()).toBeAttached();
    await shoot(page, "crowd");
    const agreeing = readCsv(await exportChart(desktop, "Stances by round", "CSV")).filter(
      ({ arm, stance }) => arm === "agree" && stance === "agree",
    );
    expect(agreeing).toHaveLength(101);
    expect(Number(agreeing.at(-1)!.mean)).toBeGreaterThan(Number(agreeing[0]!.mean) + 0.05);
    expect(
      readFileSync(await exportChart(desktop, "Variation between runs, by size", "SVG"), "utf8"),
    ).toContain("Standard deviation (pp)");
    await page.getByRole("alert").getByRole("button", { name: "Close" }).click();
    await expect(page.getByRole("tab")).toHaveText(["Results", "Agents", "Interviews", "Robustness", "Runs"]);
  });

  await test.step("an agent is opened by number, and leads to who told them", async () => {
    const panel = page.getByRole("complementary", { name: "Agent" });
    await page.getByRole("tab", { name: "Agents" }).click();
    await choose(page, "Arm", "Seeded to agree");
    await fill("Agent's number", 200_000);
    await expect(page.getByRole("button", { name: "Open", exact: true })).toBeDisabled();
    await fill("Agent's number", 40_002);
    await page.getByRole("button", { name: "Open", exact: true }).click();
    await expect(panel).toContainText("A listener with");
    const messages = panel.getByRole("table", { name: "Messages heard" });
    await expect(messages).toBeVisible({ timeout: RUN_MILLISECONDS });
    await shoot(page, "crowd-agent");
    await messages.getByRole("row").filter({ hasText: "Influencer" }).first().getByRole("button").click();
    await expect(panel).toContainText("An influencer with");
    await expect(panel).toContainText("They spoke in round", { timeout: RUN_MILLISECONDS });
  });
  expect(desktop.errors).toEqual([]);
});
