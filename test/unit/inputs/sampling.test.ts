import { expect, test } from "vitest";
import names from "../../../assets/populations/names.json" with { type: "json" };
import { Catalogue, SHIPPED_ONLY } from "../../../engine/inputs/catalogue.ts";
import { frameOf } from "../../../engine/inputs/frame.ts";
import { raked } from "../../../engine/inputs/people/raking.ts";
import { drawPeople, populationSettings } from "../../../engine/inputs/population.ts";
import { checkStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { sampleSummary } from "../../../engine/study/design/sample-summary.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { Workspace } from "../../../engine/store/workspace.ts";
import { newFile, newFolder } from "../../support/files.ts";
import { imported } from "../../support/people.ts";
import { fc } from "../../support/properties.ts";

/** Women are half of those with a weight, and hold three quarters of it. The old are all in the north. */
const TABLE = [
  "id,gender,age,region,weight",
  "a,Female,20,South,3",
  "b,Female,70,North,3",
  "c,Male,30,South,1",
  "d,Male,80,North,1",
  "e,Male,40,West,",
].join("\n");

const people = await imported(newFile("people.csv", TABLE));
const settings = (given: object) => populationSettings.parse(given);
const drawn = (given: object) => drawPeople(people, settings(given), 1).people.members;
const target = (column: string, value: string, percent: number) => ({ column, value, percent });

function checked(population: object) {
  const workspace = new Workspace(newFolder());
  workspace.inputs.add("population", people);
  const catalogue = new Catalogue(workspace.inputs);
  const document = withValues(readTemplate("polarization"), {
    population: { source: "people", ...population },
    "systems.opinion.start.column": "age",
  });
  const { study, issues } = checkStudy(document, catalogue);
  const summary = issues.length === 0 ? sampleSummary(study!, catalogue) : undefined;
  workspace.close();
  return { summary, issues: issues.map(({ path, message }) => `${path} ${message}`) };
}

test("a sample is drawn by weight, and its agents then carry none", () => {
  const members = drawn({ agents: 4000 });
  const women = members.filter(({ attributes }) => attributes[0] === "Female");
  expect(women.length / members.length).toBeCloseTo(0.75, 1);
  expect(members.filter(({ weight, sourceId }) => weight !== undefined || sourceId === "e")).toEqual([]);
  expect(women.filter(({ name }) => !names.female.includes(name.split(" ")[0]!))).toEqual([]);
  expect(drawn({ agents: 10 })).toEqual(members.slice(0, 10));
});

test("with one agent per respondent, each appears once and carries their weight", () => {
  const weights = (agents: number) =>
    new Map(drawn({ draw: "each", agents }).map(({ sourceId, weight }) => [sourceId, weight!]));
  expect(Object.fromEntries(weights(4))).toEqual({ a: 1.5, b: 1.5, c: 0.5, d: 0.5 });
  expect([...weights(3).values()].reduce((sum, weight) => sum + weight)).toBeCloseTo(3);
});

test("the summary gives sample, target, effective size and those left out", () => {
  const { summary } = checked({
    draw: "each",
    agents: 3,
    filter: [{ column: "age", is: "atMost", value: "75" }],
    targets: [target("gender", "male", 50)],
  });
  expect(summary).toMatchObject({ rows: 5, respondents: 3, leftOut: { byFilter: 1, withoutWeight: 1 } });
  // The weights are as 1, 1 and 2.
  expect(summary!.effectiveRespondents).toBeCloseTo(16 / 6);
  const [respondents, weighted, half] = [1 / 3, 1 / 7, 1 / 2].map(
    (share) => expect.closeTo(share, 6) as number,
  );
  expect(summary!.comparisons[0]!.rows[0]).toEqual({
    label: "male",
    respondents,
    weighted,
    target: half,
    agents: half,
  });
});

test.each([
  [{ draw: "each", agents: 5 }, "population.agents must be at most 4"],
  [{ filter: [{ column: "age", value: "99" }] }, "population.filter.0.value leaves no respondent"],
  [{ targets: [target("region", "West", 10)] }, "population.targets.0.value fits no respondent"],
  [
    { targets: [target("age", "18-30", 40), target("age", "30+", 60)] },
    "targets.1.value overlaps the target “18-30”",
  ],
  [
    { targets: [target("gender", "Male", 40), target("gender", "Female", 40)] },
    "to 80%, and they must add up to 100%",
  ],
  [{ targets: [target("gender", "Male", 100)] }, "leaves nothing for the 2 with other answers"],
  [{ targets: [target("age", "65+", 20), target("region", "North", 60)] }, "raking does not converge"],
])("settings that cannot be met are form errors", (population, message) => {
  expect(checked(population).issues).toEqual([expect.stringContaining(message)]);
});

test("raking meets any two margins of a full table, and keeps its odds ratio", () => {
  const share = fc.integer({ min: 5, max: 95 }).map((percent) => percent / 100);
  const cells = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(cells, share, share, (before, row, column) => {
      const after = raked(Float64Array.from(before), [
        { groups: Int32Array.of(0, 0, 1, 1), shares: [row, 1 - row] },
        { groups: Int32Array.of(0, 1, 0, 1), shares: [column, 1 - column] },
      ])!;
      const total = after.reduce((sum, weight) => sum + weight);
      const logOdds = ([a, b, c, d]: Iterable<number>) => Math.log((a! * d!) / (b! * c!));
      expect((after[0]! + after[1]!) / total).toBeCloseTo(row, 6);
      expect((after[0]! + after[2]!) / total).toBeCloseTo(column, 6);
      expect(logOdds(after)).toBeCloseTo(logOdds(before), 6);
    }),
  );
});

test("populations stored as CSV draw the people that they always have, and their frames have unique ids", () => {
  const builtIn = SHIPPED_ONLY.get("population", "cces-2016");
  const { members } = drawPeople(builtIn, settings({ agents: 3 }), 1).people;
  expect(members.map(({ sourceId, name }) => `${sourceId} ${name}`)).toEqual([
    "29197 Lisa H.",
    "25073 Henry M.",
    "28740 Adam A.",
  ]);

  const description = { ...builtIn.description, columns: [] };
  const frame = frameOf({ description, content: Buffer.from("uid\n7\n7\n8\n") }, settings({}));
  expect([frame.ids, [...frame.weights]]).toEqual([
    ["7", "7 (2)", "8"],
    [1, 1, 1],
  ]);
});
