import { expect, test } from "@playwright/test";
import { axeFindings } from "../support/accessibility.ts";
import { choose, launch } from "../support/desktop.ts";

const MODEL_MILLISECONDS = 240_000;

test("a researcher runs a crowd on a mixture, and sees who answered", async () => {
  test.skip(!process.env.TEST_MODEL, "The test model could not be fetched");
  await using desktop = await launch();
  const { page, pick } = desktop;
  const field = (name: string) => page.getByRole("textbox", { name, exact: true });
  await pick(process.env.TEST_MODEL!);
  await page.getByRole("button", { name: "Open a GGUF file" }).click();

  await test.step("the form", async () => {
    await page.getByRole("region", { name: "Mass opinion" }).getByRole("button", { name: "Set up" }).click();
    await choose(page, "Decisions are made by", "Rules");
    await expect(page.getByRole("region", { name: "Mixture" })).toBeHidden();
    await choose(page, "Decisions are made by", "A mixture of models");
    await field("Agents").fill("200000");
    await field("Profiles").fill("100");
    await field("Replicates").fill("1");
    await field("Training answers").fill("20");
    await field("Audit answers").fill("5");
    await page.getByRole("button", { name: "Run study" }).click();
    await expect(page.getByText(/Teaching the surrogate: the model has given \d+ of/)).toBeVisible();
    await expect(page.getByRole("region", { name: "Progress" })).toBeHidden({ timeout: MODEL_MILLISECONDS });
  });

  await test.step("the results", async () => {
    await expect(page.getByRole("region", { name: "Effects" })).toContainText(
      "conditional on the frozen surrogate",
    );
    await expect(
      page.getByText(/10,000 to 200,000 agents · \d+ distinct profiles · \d+ model calls/),
    ).toBeVisible();
    await page.getByRole("tab", { name: "Who answered" }).click();
    await expect(page.getByRole("table", { name: "Who answered" })).toContainText(/[3-9],\d{3}/);
    await expect(page.getByRole("table", { name: "Audited error" })).toContainText(/\d\.\d to /);
    expect(await axeFindings(page)).toEqual([]);
  });
  expect(desktop.errors).toEqual([]);
});
