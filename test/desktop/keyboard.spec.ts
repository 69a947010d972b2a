import { expect, test, type Locator } from "@playwright/test";
import { axeFindings, tableFaults, tabTo, toggleTables } from "../support/accessibility.ts";
import { launch } from "../support/desktop.ts";

test("with only a keyboard, a newcomer gets a result, reads its tables and meets an agent", async () => {
  await using desktop = await launch();
  const { page } = desktop;
  const { keyboard } = page;
  const button = (name: string, area: Locator = page.locator("body")) =>
    area.getByRole("button", { name, exact: true });
  const title = page.getByRole("heading", { level: 1 });
  const [main, dialog] = [page.getByRole("main"), page.getByRole("dialog")];
  const panel = page.getByRole("complementary", { name: "Agent" });
  const pressOn = async (target: Locator) => {
    await tabTo(target);
    await keyboard.press("Enter");
  };
  await page.setViewportSize({ width: 1280, height: 720 });

  await test.step("one button leads from the first screen to a result", async () => {
    await expect(title).toHaveText("Welcome to Populace");
    await keyboard.press("Tab");
    await expect(button("Skip to the content")).toBeInViewport();
    await keyboard.press("Enter");
    await expect(title).toBeFocused();
    expect(await axeFindings(page)).toEqual([]);
    await pressOn(button("Run this study"));
    await expect(page.getByRole("region", { name: "Effects" })).toContainText(
      /Decisions by rules.*; 10 replicates per arm/,
    );
    await expect(title).toBeFocused();
    expect(await axeFindings(page)).toEqual([]);
  });

  await test.step("a chart's table has the chart's numbers, and leads to an agent and back", async () => {
    const chart = page.getByRole("region", { name: "How views changed" });
    await pressOn(button("Table", chart));
    await expect(chart.getByRole("columnheader")).toHaveText([
      "Change",
      "Arm",
      "Share of agents (%)",
      "95% interval",
      "Published (%)",
    ]);
    const means = chart.getByRole("table").getByRole("button");
    const inEffects = await page.getByRole("table", { name: "Effects" }).getByRole("button").allInnerTexts();
    await expect(means).toHaveText(inEffects.filter((mean) => mean.endsWith("%")));

    await tabTo(means.first());
    await keyboard.press("ArrowDown");
    await keyboard.press("Enter");
    await expect(dialog.getByRole("combobox", { name: "Arm" })).toHaveText("Like-minded");
    const agent = dialog.getByRole("table").getByRole("button").first();
    const name = await agent.innerText();
    await pressOn(agent);
    await expect(panel.getByRole("heading", { name })).toBeFocused();
    await expect(page.getByRole("group", { name: "Scroll Effects" })).toHaveCount(0);
    await keyboard.press("Escape");
    await expect(panel).toBeHidden();
    await expect(means.nth(1)).toBeFocused();
    await button("Table", chart).press("Enter");
  });

  await test.step("every chart has a table", async () => {
    expect(await tableFaults(main)).toContain("9 pictures have no table");
    await toggleTables(main);
    expect(await tableFaults(main)).toEqual([]);
  });

  await test.step("the network's table leads to an agent", async () => {
    await tabTo(page.getByRole("tab", { name: "Results" }), "Shift+Tab");
    await keyboard.press("ArrowRight");
    await keyboard.press("Enter");
    await pressOn(button("Table"));
    const agent = page.getByRole("table", { name: "Agents in the network" }).getByRole("button").first();
    await pressOn(agent);
    await expect(panel.getByRole("heading", { name: await agent.innerText() })).toBeFocused();
    await expect(panel.getByRole("figure")).toBeVisible();
    expect(await axeFindings(page)).toEqual([]);
  });

  await test.step("dialogs give the focus back, and a form's Run button comes before its fields", async () => {
    await page.getByRole("link", { name: "Studies" }).press("Enter");
    await expect(page.getByRole("heading", { name: "Studies", exact: true })).toBeFocused();
    expect(await axeFindings(page)).toEqual([]);
    await pressOn(button("Rename"));
    await expect(dialog.getByRole("textbox")).toBeFocused();
    await keyboard.press("Escape");
    await expect(button("Rename")).toBeFocused();
    await pressOn(button("Guide", page.getByRole("region", { name: "Polarization", exact: true })));
    await expect(dialog.getByRole("heading", { level: 3 })).toHaveText([
      "What to notice",
      "What to try",
      "Limits",
      "Sources",
    ]);
    await pressOn(button("Set up", dialog));
    await expect(page.getByRole("heading", { name: "Set up a study" })).toBeFocused();
    await expect(button("Run study")).toBeEnabled();
    for (const name of ["Guide", "Run study"]) {
      await keyboard.press("Tab");
      await expect(button(name)).toBeFocused();
    }
    expect(await axeFindings(page)).toEqual([]);
  });
  expect(desktop.errors).toEqual([]);
});
