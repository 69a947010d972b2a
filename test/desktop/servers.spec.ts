import { expect, test } from "@playwright/test";
import { axeFindings } from "../support/accessibility.ts";
import { launch, shoot } from "../support/desktop.ts";
import { modelServer } from "../support/model-server.ts";

const KEY = "sk-typed-in-the-window";

test("a researcher adds a pool, checks its model, is told what is sent, and raises a cap on tokens", async () => {
  const script = () => ({ key: KEY, models: ["qwen3-8b", "gemma-3-4b"] });
  await using one = await modelServer(script());
  await using two = await modelServer(script());
  await using desktop = await launch();
  const { page } = desktop;
  await page.setViewportSize({ width: 1280, height: 720 });
  const field = (name: string) => page.getByRole("textbox", { name, exact: true });
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();

  await test.step("the connection", async () => {
    await page.getByRole("link", { name: "Add a server" }).click();
    await press("Add a server");
    await field("Address").fill(one.address);
    await press("Test connection");
    await expect(page.getByText("wants a key, and none is set")).toBeVisible();
    await page.getByLabel("API key").fill(KEY);
    await press("Test connection");
    await expect(page.getByText("has several models")).toBeVisible();
    await page.getByRole("combobox", { name: "Model" }).click();
    await page.getByRole("option", { name: "qwen3-8b" }).click();
    await press("Add an address");
    await field("Address 2").fill(two.address);
    await field("$ per million tokens read").fill("0.4");
    await press("Test connection");
    await expect(page.getByText("Connected to qwen3-8b")).toBeVisible();
    await shoot(page, "server-dialog");
    await press("Save");
    await press("Use");
    await expect(page.getByRole("listitem", { name: "qwen3-8b" })).toContainText("Used for new studies");
  });

  await test.step("the check", async () => {
    await page.getByRole("link", { name: "Models", exact: true }).click();
    await press("Check");
    await page.getByRole("menuitem", { name: "Quick check" }).click();
    await expect(page.getByRole("table", { name: "Figures of the check" })).toContainText(/\d+%/);
    await expect(page.getByText("Unfit for studies (quick check)")).toBeVisible();
    await shoot(page, "model-check");
    expect(await axeFindings(page)).toEqual([]);
  });

  await test.step("the study", async () => {
    await page.getByRole("link", { name: "Studies" }).click();
    await page.getByRole("region", { name: "Polarization" }).getByRole("button", { name: "Set up" }).click();
    await field("Agents").fill("4");
    await field("Replicates").fill("1");
    await field("Most tokens").fill("5000");
    const launchPanel = page.getByRole("region", { name: "Run", exact: true });
    await expect(launchPanel).toContainText("Personas, memories and questions go to 127.0.0.1");
    await expect(launchPanel).toContainText("1 replicate, with 4 agents");
    await press("Run study");
    await expect(page.getByText("The budget of 5,000 tokens is used up")).toBeVisible();
    await field("Most tokens (0 for no limit)").fill("0");
    await press("Raise the budget and go on");
    await expect(page.getByRole("region", { name: "Progress" })).toBeHidden();
    await page.getByRole("tab", { name: "Runs" }).click();
    await expect(page.getByText(/On model servers: [\d,]+ tokens read .* for \$0\.\d+/)).toBeVisible();
  });
  expect(desktop.errors).toEqual([]);
});
