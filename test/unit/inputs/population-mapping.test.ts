import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { columnIds } from "../../../engine/inputs/people/headings.ts";
import { OpenTable } from "../../../engine/inputs/people/open-table.ts";
import { rulesMind } from "../../../engine/minds/rules-mind.ts";
import { checkStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { newFile, newFolder } from "../../support/files.ts";
import { historyOf, openLab, stageOf } from "../../support/lab.ts";
import { imported } from "../../support/people.ts";
import { fc } from "../../support/properties.ts";
import { ANES } from "../../support/shared-data.ts";

const TABLE =
  "id,gun.buying,sex,pet,w\na,1. Harder,2,cat,3\nb,2. Easier,1,dog,1\nc,3. Same,2,fish,\nd,9. Unsure,1,dog,1\n";

test("any headings get different ids that are safe in paths and templates", () => {
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("name", "a.b", "a b", "__proto__"))),
      (headings) => {
        const ids = columnIds(headings);
        expect(new Set([...ids, "name"]).size).toBe(headings.length + 1);
        for (const id of ids) expect(id).toMatch(/^[a-z][a-z0-9_]*$/);
      },
    ),
  );
});

test("a mapping sets order, labels, missing codes, use and roles", async () => {
  const answers = ["1. Harder", "3. Same", "2. Easier"].map((value) => ({ value, label: value.slice(3) }));
  const people = await imported(newFile("p.csv", TABLE), {
    columns: [
      { name: "gun.buying", use: "heldOut", answers, missing: ["9"] },
      {
        name: "sex",
        kind: "categories",
        answers: [
          { value: "1", label: "Man" },
          { value: "2", label: "Woman" },
        ],
      },
      { name: "pet", use: "skipped" },
      { name: "w", role: "weight" },
    ],
  });
  expect(people.description).toMatchObject({
    columns: [
      {
        id: "gun_buying",
        title: "gun.buying",
        use: "heldOut",
        middle: 2,
        labels: { 1: "Harder", 2: "Same", 3: "Easier" },
      },
      { id: "sex" },
    ],
    genders: { women: ["2"], men: ["1"] },
  });
  expect(people.valuesOf("gun_buying")).toEqual([1, 3, 2, null]);
  expect(people.counts.withoutWeight).toBe(1);
  await expect(
    imported(newFile("p.csv", TABLE), { columns: [{ name: "gun.buying", answers }] }),
  ).rejects.toThrow("line 5 has “9. Unsure” for gun.buying, which is not on its scale");
});

test("a stored population opens again with its mapping, and gives the same people", async () => {
  const rows = Array.from(
    { length: 2500 },
    (_, row) => `${row};${(row / 1000).toFixed(3).replace(".", ",")};${row % 3}`,
  );
  const people = await imported(newFile("p.csv", ["id;score;group", ...rows].join("\n")));
  const table = await OpenTable.open(people);
  expect(table.overview().mapping).toEqual(people.table.overview().mapping);
  expect(table.build({ version: 1, columns: [] }, "People").description).toEqual({
    ...people.description,
    id: undefined,
  });
  expect(people.rows[2345]!.score).toBe(2.345);
});

test.each([
  ["World Values Survey, wave 7", "D_INTERVIEW,W_WEIGHT,Q260,Q262,Q1", "W_WEIGHT"],
  ["ANES 2020 Time Series", "V200001,V200010b,V201600,V201507x,V202337", "V200010b"],
])("%s is recognised by its variables", async (survey, header, weight) => {
  const people = await imported(newFile("p.csv", `${header}\n7,0.5,1,44,-2\n8,1.5,2,-9,3\n`));
  expect(people.description).toMatchObject({
    survey,
    weight: { title: weight },
    genders: { women: [2], men: [1] },
    columns: [{ title: "Sex" }, { title: "Age", role: "age" }, { use: "kept" }],
  });
  expect(people.rows.map(Object.values)).toEqual([
    ["7", 1, 44, null],
    ["8", 2, null, 3],
  ]);
});

test("the ANES extract gives the published shares on buying a gun", async ({ skip }) => {
  skip(!existsSync(ANES), "Set TEST_PEOPLE to the folder with anes2020_core.csv.");
  const { table } = await imported(ANES);
  const { counts, distribution } = table.review({ version: 1, columns: [] }, "gun.buying");
  expect(counts).toMatchObject({ people: 8280, withoutWeight: 827 });
  expect(distribution!.answers.map(({ share }) => (100 * share).toFixed(1))).toEqual(["48.1", "44.3", "7.6"]);
});

test("the wizard's calls read an upload, review it, keep it, and can be cancelled", async () => {
  await using lab = openLab();
  const start = async () => {
    const upload = await lab.api("upload", { base64: Buffer.from(TABLE).toString("base64") });
    await lab.api("startPeopleImport", { source: { upload, name: "p.csv" } });
  };
  await start();
  await lab.api("discardPeople", {});
  expect(await lab.api("peopleImport", {})).toEqual({ status: "idle" });

  await start();
  await expect
    .poll(async () => (await lab.api("peopleImport", {})).status, { timeout: 30_000 })
    .toBe("ready");
  const mapping = { version: 1 as const, columns: [{ name: "w", role: "weight" as const }] };
  const { distribution } = await lab.api("reviewPeople", { mapping, column: "pet" });
  expect(distribution!.answers.map(({ share }) => share)).toEqual([0.6, 0.4, 0]);
  const { id } = await lab.api("keepPeople", { title: "Pets", mapping });
  expect((await lab.api("inputs", {})).populations.map((each) => each.id)).toEqual(["cces-2016", id]);
});

test("AgentSociety's profiles give attitudes that seed views, and friends that become a network", async () => {
  await using lab = openLab();
  const profiles = [1, 2, 3, 4].map((id) => ({
    id,
    name: `Person ${id}`,
    race: ["a", "b", "c"][id % 3],
    attitude: { "Gun control": id < 3 ? 2 : 9 },
    friends: id === 1 ? [2, 3] : [1],
  }));
  const file = newFile("profiles.json", JSON.stringify(profiles));
  const mapping = join(newFolder(), "mapping.json");
  writeFileSync(mapping, JSON.stringify((await lab.api("proposeMapping", { file })).mapping));
  const { id, network } = await lab.api("importPopulation", { title: "Profiles", file, mapping });
  expect(lab.engine.catalogue.get("network", network!).description.counts).toMatchObject({
    nodes: 4,
    edges: 3,
  });

  const studyBy = (column: string) =>
    withValues(readTemplate("polarization"), {
      "population.source": id,
      "population.agents": 4,
      "systems.opinion.start.column": column,
    });
  const problemWith = (column: string) =>
    checkStudy(studyBy(column), lab.engine.catalogue).issues[0]?.message;
  expect(problemWith("ideo")).toContain("“ideo” is a column of US adults (CCES 2016), which Profiles lacks");
  expect(problemWith("race")).toContain("“race” has no order");
  const stage = stageOf(studyBy("attitude_gun_control"), undefined, lab.engine.catalogue);
  const { states } = await historyOf(stage.simulate(rulesMind));
  const views = states
    .filter(([time]) => time === 0)
    .map(([, , agent, view]) => [stage.cast.people.name(agent), view]);
  expect(Object.fromEntries(views)).toEqual({ "Person 1": 7, "Person 2": 7, "Person 3": 3, "Person 4": 3 });
});
