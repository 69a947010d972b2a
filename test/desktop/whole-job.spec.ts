import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "@playwright/test";
import { choose, launch, exportChart } from "../support/desktop.ts";
import { readCsv } from "../support/files.ts";

const TOPIC = "a carbon tax <b>&";
const MODEL_MILLISECONDS = 240_000;

test("a researcher picks a model, runs a study, reads it, interviews an agent and exports", async () => {
  test.skip(!process.env.TEST_MODEL, "The test model could not be fetched");
  await using desktop = await launch();
  const { page, folder, pick } = desktop;
  const modelName = basename(process.env.TEST_MODEL!, ".gguf");
  const field = (name: string) => page.getByRole("textbox", { name, exact: true });

  await test.step("first run", async () => {
    await expect(page.getByRole("region", { name: "This computer" })).toContainText(/GB of memory/);
    await expect(page.getByRole("listitem", { name: "Qwen3 1.7B" })).toContainText(
      /1\.1 GB · Apache-2\.0Fits/,
    );
    await pick(process.env.TEST_MODEL!);
    await page.getByRole("button", { name: "Open a GGUF file" }).click();
    await page.getByRole("region", { name: "Polarization" }).getByRole("button", { name: "Set up" }).click();
  });

  await test.step("the form", async () => {
    await expect(page.getByRole("combobox", { name: /^Model/ })).toHaveText(modelName);
    await field("Topic").fill(TOPIC);
    await page.getByRole("button", { name: "Quick: about ten minutes" }).click();
    await expect(page.getByRole("group", { name: "Time estimate" })).toContainText(
      /About ([7-9]|1[01]) minutes/,
      { timeout: MODEL_MILLISECONDS },
    );

    await field("Agents").fill("4");
    await field("Replicates").fill("2");
    await field("Duration").fill("0.34");
    await expect(page.getByText("3 arms × 2 replicates, with 4 agents each.")).toBeVisible();
    await page.getByRole("button", { name: "Preview prompts" }).click();
    await page.getByRole("spinbutton", { name: "Agent" }).fill("3");
    await expect(page.getByRole("dialog")).toContainText(`On ${TOPIC}, you have been moderately`);
    await page.getByRole("button", { name: "Close" }).click();
    await page.getByRole("button", { name: "Run study" }).click();
  });

  await test.step("the live view", async () => {
    await expect(page.getByRole("group", { name: "Decisions per second" })).toContainText(/\d\.\d/, {
      timeout: MODEL_MILLISECONDS,
    });
    await expect(page.getByRole("group", { name: "Time left" })).toContainText("About");
    await expect(page.getByRole("group", { name: "Decisions by source" })).toContainText("% model");
    await page.getByRole("button", { name: "Pause" }).click();
    await page.getByRole("button", { name: "Resume" }).click();
    await expect(page.getByRole("region", { name: "Progress" })).toBeHidden({ timeout: MODEL_MILLISECONDS });
  });

  await test.step("the dashboard and its charts", async () => {
    await expect(page.getByRole("region", { name: "Effects" })).toContainText(
      new RegExp(
        `Decisions by ${modelName}; 4 agents, 4 distinct profiles, \\d+ model calls.*; 2 replicates per arm`,
      ),
    );
    await expect(page.getByRole("table", { name: "Effects" }).getByRole("row").nth(1)).toContainText("39%");
    const svg = readFileSync(await exportChart(desktop, /^Views on/, "SVG"), "utf8");
    for (const words of [
      "a carbon tax &lt;b&gt;&amp;",
      "10 completely in favour",
      "Like-minded",
      "Simulated hours since the start",
    ])
      expect(svg).toContain(words);
    expect(svg.match(/recharts-area-area/g)).toHaveLength(3 * 11);

    const png = readFileSync(await exportChart(desktop, "How views changed", "PNG"));
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16) > 2000, png.length > 50_000]).toEqual([
      "PNG",
      true,
      true,
    ]);
    const shifts = readCsv(await exportChart(desktop, "How views changed", "CSV")).filter(
      ({ arm }) => arm === "opposing",
    );
    expect(shifts.map(({ published }) => published)).toEqual(["0", "0.89", "0.11", "0"]);
    expect(shifts.reduce((total, row) => total + Number(row.mean), 0)).toBeCloseTo(1);
  });

  const panel = page.getByRole("complementary", { name: "Agent" });
  await test.step("an agent", async () => {
    await page.getByRole("tab", { name: "Agents" }).click();
    await choose(page, "Arm", "Opposing");
    await page.getByRole("gridcell", { name: "2", exact: true }).click();
    await expect(panel).toContainText(/You are .*, living in/);
    await panel.getByRole("tab", { name: "Memories" }).click();
    await expect(panel).toContainText('A stranger wrote: "');
    await panel.getByRole("tab", { name: "Decisions" }).click();
    await panel.getByRole("button", { name: /Day 1, 08:00 · Where do you stand/ }).click();
    await expect(panel.getByRole("group", { name: "Probabilities" })).toContainText(/drawn · \d+\.\d%/);
    await expect(panel).toContainText("where 0 is completely in favour and 10 is completely against");
  });

  const answer = await test.step("an interview as of the start", async () => {
    await panel.getByRole("slider", { name: "Moment" }).press("Home");
    await expect(panel).toContainText("As of Day 1, 00:00");
    await panel.getByRole("tab", { name: "Interview" }).click();
    await panel.getByRole("textbox").fill("What do you think, and why?");
    await panel.getByRole("button", { name: "Ask", exact: true }).click();
    await expect(panel.getByText("Answering…")).toBeVisible({ timeout: MODEL_MILLISECONDS });
    await expect(panel.getByText(`As of Day 1, 00:00 · ${modelName}`)).toBeVisible({
      timeout: MODEL_MILLISECONDS,
    });
    return panel.getByRole("article", { name: "Answer" }).first().textContent();
  });

  await test.step("the CSV files", async () => {
    await pick(folder);
    await page.getByRole("button", { name: "Export study" }).click();
    await page.getByRole("menuitem", { name: "CSV files" }).click();
    await expect(page.getByText(/^Exported \d+ files/)).toBeVisible();
    const out = join(
      folder,
      readdirSync(folder).find((name) => name.startsWith("polarization-"))!,
    );
    expect(readCsv(out, "runs.csv").map((run) => [run.model, run.decisions_rules])).toEqual(
      Array.from({ length: 6 }, () => [modelName, "0"]),
    );
    expect(readCsv(out, "agents.csv")).toHaveLength(6 * 4);
    expect(
      readCsv(out, "effects.csv").filter(
        (row) => row.replicates === "2" && Number(row.low) <= Number(row.high),
      ),
    ).toHaveLength(10);
    expect(new Set(readCsv(out, "metrics.csv").map(({ time }) => time))).toEqual(new Set(["0", "28800"]));
    expect(
      new Set(
        readCsv(out, "events.csv")
          .filter(({ type }) => type === "opinion.wrote")
          .map(({ text }) => text),
      ).size,
    ).toBeGreaterThan(4);
    expect(readCsv(out, "interviews.csv")).toMatchObject([
      { arm: "opposing", agent: "2", time: "0", answer: expect.stringContaining(answer!) },
    ]);
    expect(existsSync(join(out, "codebook.csv"))).toBe(true);
  });
  expect(desktop.errors).toEqual([]);
});
