import { expect, test } from "@playwright/test";
import { REDIS, startRedis, startWorker } from "../support/cluster.ts";
import { choose, launch, setUpWithRules, shoot } from "../support/desktop.ts";

test("a lab sets up its queue, runs a study on a worker from a checkout, and sees the worker's throughput", async () => {
  test.skip(!REDIS, "needs redis-server");
  await using redis = await startRedis({ password: "right" });
  await using desktop = await launch();
  const { page } = desktop;
  const openTab = async () => {
    await page.getByRole("link", { name: "Connect" }).click();
    await page.getByRole("tab", { name: "Cluster" }).click();
  };
  await setUpWithRules(page);
  await openTab();
  await page.getByLabel("Address").fill(redis.address);
  await page.getByLabel("Password").fill("wrong");
  await shoot(page, "cluster-form");
  await page.getByRole("button", { name: "Save and test" }).click();
  await expect(page.getByText("The password or the user's name is wrong.")).toBeVisible();
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Password").fill("right");
  await page.getByRole("button", { name: "Save and test" }).click();
  await expect(page.getByText("None has joined yet.")).toBeVisible();

  await page.getByRole("link", { name: "Draft" }).click();
  await page.getByLabel("Replicates").first().fill("2");
  await choose(page, "Run on", "The cluster");
  await shoot(page, "cluster-launch");
  await page.getByRole("button", { name: "Run study" }).click();
  await expect(page.getByText("Waiting for a worker to join.")).toBeVisible();
  await shoot(page, "cluster-waiting");
  await using _worker = await startWorker(redis.url, "lab-2");
  await expect(page.getByRole("table", { name: "Effects" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Progress" })).toBeHidden();

  await openTab();
  const cells = page.getByRole("row", { name: /lab-2/ }).getByRole("cell");
  await expect(cells.nth(4)).toHaveText("6");
  await shoot(page, "cluster");
  expect(desktop.errors).toEqual([]);
});
