import { join } from "node:path";
import { expect, test, type Locator } from "@playwright/test";
import { choose, launch, setUpWithRules, type Desktop } from "../support/desktop.ts";
import { newFile, readCsv } from "../support/files.ts";

const RUN_MILLISECONDS = 120_000;

const field = (within: Locator, name: string) => within.getByRole("textbox", { name, exact: true });
const press = (within: Locator, name: string) => within.getByRole("button", { name, exact: true }).click();

async function saved({ page, folder, pick }: Desktop, button: string) {
  const path = join(folder, `${button}.csv`);
  await pick(path);
  await page.getByRole("button", { name: button }).click();
  await expect(page.getByText(`Saved ${path}`)).toBeVisible();
  return readCsv(path);
}

test("a researcher writes a character, intervenes in a pause, builds a survey, fields it and exports the answers", async () => {
  await using desktop = await launch();
  const { page } = desktop;
  const [form, dialog] = [page.getByRole("main"), page.getByRole("dialog")];
  await setUpWithRules(page);

  await test.step("a character, and a wave of an imported questionnaire as an outcome", async () => {
    await field(form, "Agents").fill("40");
    await field(form, "Replicates").fill("2");
    await page
      .getByRole("region", { name: "Study", exact: true })
      .getByRole("button", { name: /more settings/ })
      .click();
    await field(form, "Pause at").fill("30");
    await press(form, "Add a character");
    await field(form, "Name").fill("The <b>Bugle");

    await page.getByRole("region", { name: "Surveys" }).getByRole("switch").click();
    const elements = [
      { type: "rating", name: "guns", title: "Stricter laws?", rateMin: 0, rateMax: 10 },
      { type: "file", name: "photo" },
    ];
    await page
      .getByLabel("Import SurveyJS")
      .setInputFiles(newFile("guns.json", JSON.stringify({ pages: [{ elements }] })));
    await expect(page.getByText(/Imported 1 question\. “photo” is of the type file/)).toBeVisible();
    await choose(page, "Or rules follow", "Attitude");
    await press(form, "A survey wave");
    await field(form, "First at").last().fill("72");
    await press(form, "Add an outcome");
    await page.getByRole("combobox", { name: "Metric" }).last().click();
    await page.getByRole("option", { name: "Survey mean: wave-2 › guns" }).click();
    await press(form, "Run study");
  });

  await test.step("an intervention by hand", async () => {
    await page.getByRole("button", { name: "Intervene" }).click({ timeout: RUN_MILLISECONDS });
    await choose(page, "What to do", "Change a state");
    await expect(dialog).toContainText("waits at Day 2, 06:00");
    await field(dialog, "New value").fill("11");
    await expect(dialog).toContainText("New value must be from 0 to 10.");
    await field(dialog, "New value").fill("10");
    await press(dialog, "Record the intervention");
    await press(form, "Resume");
    await expect(page.getByText("You intervened by hand in 1 run")).toBeVisible({
      timeout: RUN_MILLISECONDS,
    });
    await expect(page.getByRole("table", { name: "Effects" })).toContainText("Survey mean: wave-2 › guns");
    await expect(page.getByRole("region", { name: "Stricter laws?" })).toContainText(
      `${5 * 41} answers as of Day 4, 00:00, by rules.`,
    );
  });

  await test.step("a survey of a subgroup, built and fielded afterwards", async () => {
    await page.getByRole("tab", { name: "Surveys" }).click();
    await press(form, "Field a survey");
    await field(dialog, "As of").fill("12");
    await field(dialog, "Question").fill("=Did anyone write to you?");
    await expect(dialog.getByRole("button", { name: "Field the survey" })).toBeDisabled();
    await field(dialog, "Answers").fill("Often\nNever");
    await field(dialog, "Answers under rules").fill("1, 0");

    await press(dialog, "Add a question");
    await choose(page, "Kind", "Matrix");
    await field(dialog, "Answers").fill("Low\nHigh");
    await field(dialog, "Rows").fill("Trust\nAnger");
    await press(dialog, "Add a condition");
    await press(dialog, "Field the survey");

    await choose(page, "Split by", "Gender");
    await expect(
      page.getByRole("table", { name: "Cross-tabulation" }).getByRole("row", { name: /^woman/ }),
    ).toContainText("100.0%0.0%");
    const answers = await saved(desktop, "Export answers");
    const first = answers.filter(({ item }) => item === "q-1");
    expect(first.length > 5 && first.length < 35 && answers.length === 3 * first.length).toBe(true);
    expect(new Set(first.map(({ time, question, answer }) => `${time} ${question} ${answer}`))).toEqual(
      new Set(["43200 '=Did anyone write to you? Often"]),
    );
    expect(new Set(answers.map(({ part }) => part))).toEqual(new Set(["", "Trust", "Anger"]));
  });
  expect(desktop.errors).toEqual([]);
});

test("in the poll, outcomes and arms follow a question that is renamed and an answer that is moved", async () => {
  await using desktop = await launch();
  const { page } = desktop;
  await setUpWithRules(page, "Poll");
  const [question, outcomes] = [
    page.getByRole("group", { name: "question 1" }),
    page.getByRole("region", { name: "Outcomes" }),
  ];
  await question.getByRole("button", { name: /^spending/ }).click();
  await expect(outcomes).toContainText("midday › spending › Too little");
  await field(question, "Answers").fill("Too much\nAbout right\nToo little");
  await field(question, "Answers under rules").fill("0%, 0%, 100%");
  await expect(page.getByText("Run study")).toBeEnabled();
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain("midday/spending/3");
  await field(question, "Id").fill("poverty");
  await expect(outcomes).toContainText("midday › poverty › Too little");
  await press(page.getByRole("main"), "Run study");
  await expect(page.getByRole("row", { name: /^Spending too little/ })).toContainText("100.0%", {
    timeout: RUN_MILLISECONDS,
  });
  await expect(page.getByRole("region", { name: /^Is the government/ })).toContainText("on welfare?");
  expect(desktop.errors).toEqual([]);
});

test("a researcher follows an invitation to a guest's mind, ranks the arms blind and codes answers", async () => {
  test.skip(!process.env.TEST_MODEL, "The test model could not be fetched");
  await using desktop = await launch();
  const { page, pick } = desktop;
  const [main, dialog, panel] = [
    page.getByRole("main"),
    page.getByRole("dialog"),
    page.getByRole("complementary", { name: "Agent" }),
  ];
  await setUpWithRules(page, "The party");
  await field(main, "Replicates").fill("1");
  await expect(page.getByText("4 arms × 1 replicate")).toBeVisible();
  await press(main, "Run study");
  await expect(page.getByText("Done", { exact: true }).first()).toBeVisible({ timeout: RUN_MILLISECONDS });
  await expect(page.getByRole("region", { name: "Progress" })).toBeHidden({ timeout: RUN_MILLISECONDS });

  await test.step("the tree and the panel", async () => {
    await page.getByRole("tab", { name: "Word of mouth" }).click();
    const toggle = page.getByRole("button", { name: "Table", exact: true });
    await toggle.click();
    const tellings = page.getByRole("table", { name: /^Who told whom/ });
    const guest = (await tellings
      .getByRole("row", { name: /Came/ })
      .nth(1)
      .getByRole("button")
      .textContent())!;
    await toggle.click();
    await page
      .getByRole("region", { name: /^Who told whom/ })
      .getByText(guest)
      .click();
    for (const [tab, words] of Object.entries({
      Plan: "18:00–21:00a Valentine's Day party",
      People: "had the idea",
      Profile: "Emotions over time",
    })) {
      await panel.getByRole("tab", { name: tab }).click();
      await expect(panel).toContainText(words);
    }
    await panel.getByRole("tab", { name: "Memories" }).click();
    await panel.getByRole("searchbox").fill("all are welcome");
    await expect(panel.getByRole("listitem")).toHaveCount(1);
    await press(panel, "Close the agent's panel");
  });

  await test.step("a blind comparison", async () => {
    await page.getByRole("tab", { name: "Interviews" }).click();
    await press(main, "Compare the arms");
    await pick(process.env.TEST_MODEL!);
    await press(dialog, "Get a model");
    await page.getByRole("button", { name: "Open a GGUF file" }).click();
    await expect(field(dialog, "Questions")).toHaveValue(/^(.+\n){4}.+$/);
    await field(dialog, "Questions").fill("What do you mean to do this evening?");
    await field(dialog, "As of").fill("7");
    await choose(page, "Agent", "0 · Walter M.");
    await press(dialog, "Ask in every arm");

    const question = page.getByRole("region", { name: /^Plans: / });
    const unranked = question.getByRole("button", { name: /^Not ranked/ });
    await expect(unranked).toHaveCount(4, { timeout: RUN_MILLISECONDS });
    await expect(question).not.toContainText("Full mind");
    for (let place = 0; place < 4; place++) await unranked.last().click();
    await press(question, "Save the ranking");
    await expect(question).toContainText(/Full mindRank \d.*Drew on \d+ memories/s);
    await expect(page.getByRole("table", { name: "Your rankings" }).getByRole("row")).toHaveCount(5);
  });

  await test.step("a group, coded", async () => {
    await press(main, "Interview a group");
    await field(dialog, "Questions").fill("How did you sleep?");
    await field(dialog, "As of").fill("7");
    await field(dialog, "Only these agents").fill("1, 2");
    await press(dialog, "Ask the group");
    await expect(page.getByRole("article", { name: "Answer" })).toHaveCount(2, { timeout: RUN_MILLISECONDS });
    await press(main, "Code into themes");
    await field(dialog, "Themes").fill("Slept well\nSlept badly");
    await press(dialog, "Code the answers");
    await expect(page.getByText(/% · model-labelled/)).toHaveCount(2, { timeout: RUN_MILLISECONDS });
    expect(await saved(desktop, "Export codes")).toMatchObject([
      { agent: "1", labelled_by: expect.stringContaining("SmolLM2") },
      { agent: "2" },
    ]);
  });
  expect(desktop.errors).toEqual([]);
});
