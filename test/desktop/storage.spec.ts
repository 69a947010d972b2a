import { existsSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { populace } from "../support/cli.ts";
import { launch, shoot } from "../support/desktop.ts";
import { newFolder } from "../support/files.ts";

test("a researcher runs a damaged run again, and cleans up", async () => {
  const folder = newFolder();
  const workspace = join(folder, "workspace");
  const { runs } = populace(workspace, "run", "polarization", "--smoke", "--jobs", "1").json;
  const file = join(workspace, "runs", `${runs[1].id}.sqlite`);
  truncateSync(file, 20_000);
  await using desktop = await launch({ folder });
  const { page } = desktop;
  await page.setViewportSize({ width: 1280, height: 720 });

  await page.getByRole("link", { name: "Polarization" }).click();
  const notice = page.getByRole("alert").filter({ hasText: `${runs[1].id} is damaged` });
  await expect(notice).toContainText("1 run is left out of the results");
  await shoot(page, "damaged-run");
  await notice.getByRole("button", { name: "Run again" }).click();
  await page.getByRole("tab", { name: "Runs" }).click();
  await expect(page.getByRole("grid", { name: "Runs" })).toContainText(runs[1].digest);

  await page.getByRole("link", { name: "Storage" }).click();
  const leftovers = page.getByRole("region", { name: "Leftovers" });
  await expect(leftovers).toContainText(`${runs[1].id}.damaged`);
  await shoot(page, "storage");
  await leftovers.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(leftovers).toContainText("None");
  await page.getByRole("button", { name: "Delete Polarization" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("region", { name: "Studies" })).toContainText("None yet");
  expect([existsSync(file), desktop.errors]).toEqual([false, []]);
});
