import { stringify } from "csv-stringify/sync";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { InputError } from "../../../engine/errors.ts";
import { readTable } from "../../../engine/inputs/table.ts";
import { checkStudy } from "../../../engine/study/design/check.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { conferred, settled } from "../../../engine/systems/city/events.ts";
import { live } from "../../support/city-life.ts";
import { newFile } from "../../support/files.ts";
import { openLab, stageOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";
import { imported } from "../../support/people.ts";

const PEOPLE = [
  "ID,Name,Age,Household,Longitude,Latitude,{{Job}}",
  "007,Ana,34,h1,-56.17,-34.9,nurse",
  "008,Bo,12,h1,-56.17,-34.9,",
  "009,Cy,70,h2,-56.19,-34.906,NA",
  "010,Di,40,h3,2.35,48.85,cook",
].join("\n");
const read = (content: string | Uint8Array) => imported(newFile("people.csv", content));

test("any table reads back as it was written, whatever its separator, title and empty rows", () => {
  const cell = fc.stringMatching(/^[a-z][a-z0-9 ",;é\n]{0,6}[a-z]$/);
  const table = fc
    .integer({ min: 2, max: 5 })
    .chain((width) => fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 3 }));
  fc.assert(
    fc.property(
      table,
      fc.constantFrom(",", ";", "\t"),
      fc.constantFrom("", "\n", "A title\n\n"),
      (rows, delimiter, above) => {
        const parsed = readTable(
          { name: "t" },
          `${above}${stringify(rows, { delimiter, quoted: true })}\n\n`,
        );
        const found = [parsed.header];
        parsed.forEach(({ cells }) => found.push(cells));
        expect(found).toEqual(rows);
      },
    ),
  );
});

const ACCENTED = PEOPLE.replace("Ana", "Inés Muñoz").replace("cook", "chef d’équipe");
const EUROPEAN = ACCENTED.replaceAll(",", ";").replaceAll(".", ",").replaceAll("\n", "\r\n");

test.each([
  ["semicolons and decimal commas", EUROPEAN],
  [
    "a BOM, a title and blank rows",
    `\uFEFFOur town;;;;;;\r\n\r\n${EUROPEAN.replace("009", "\r\n009")}\r\n;;;;;;\r\n`,
  ],
  ["UTF-16 and tabs", Buffer.from(`\uFEFF${ACCENTED.replaceAll(",", "\t")}`, "utf16le")],
  ["Windows-1252", iconv.encode(EUROPEAN, "windows-1252")],
  ["carriage returns alone", ACCENTED.replaceAll("\n", "\r")],
])("a file with %s gives the same population", async (_, saved) => {
  const [found, clean] = [await read(saved), await read(ACCENTED)];
  expect([found.rows, found.description.columns]).toEqual([clean.rows, clean.description.columns]);
  expect(found.counts).toEqual({ people: 4, homes: 4, columns: 5, households: 3 });
  expect(found.rows[3]).toMatchObject({ source_id: "010", longitude: 2.35, job: "chef d’équipe" });
});

test("a long file is read across its chunks, with late accents, line breaks in cells and true line numbers", async () => {
  const rows = Array.from({ length: 12_000 }, (_, row) => `${row};${row},25;"${"long ".repeat(18)}\r\ntext"`);
  const text = ["id;score;story", ...rows, "12000;0,5;né", "12001;1;a;b"].join("\r\n");
  const found = await imported(newFile("long.csv", iconv.encode(text, "windows-1252")), {
    leaveOutBadRows: true,
  });
  expect(found.rows.map(({ score }) => score)).toEqual([...rows.map((_, row) => row + 0.25), 0.5]);
  expect(found.rows.at(-1)!.story).toBe("né");
  expect(found.warnings[0]).toBe("Left out: line 24003 has more cells than the header.");
});

test.each([
  [PEOPLE.replace("-56.19", "east"), "line 4 has “east” for Longitude"],
  [PEOPLE.replace("Latitude", "Y"), "both a longitude and a latitude"],
  [PEOPLE.replace("009", "007"), "line 4 repeats the id “007” of line 2"],
  [`${PEOPLE},extra`, "line 5 has more cells"],
  [PEOPLE.replace("h2", "h1"), "gives the household “h1” 2 different homes"],
  [`${PEOPLE}\nSource: our survey`, "line 6 has only one cell"],
  [PEOPLE.replace("Bo", '"Bo'), "broken in line 3"],
  ["id,weight\n1,0.5\n2,-1\n3,2\n", "line 3 has “-1” for weight"],
  ["age\n30\n", "at least two rows"],
])("a wrong file is refused with the cause", async (text, cause) => {
  await expect(read(text)).rejects.toThrow(InputError);
  await expect(read(text)).rejects.toThrow(cause);
});

test("imported people live at their own coordinates, in their own households", async () => {
  await using lab = openLab();
  const { id } = await lab.api("importPopulation", { title: "People", file: newFile("people.csv", PEOPLE) });
  const study = withValues(readTemplate("daily-life"), {
    "population.source": id,
    "population.agents": 4,
    durationDays: 0.1,
  });
  expect(checkStudy(study, lab.engine.catalogue).warnings).toEqual([
    "People whose home lies off the map, and who get one on it: 1.",
  ]);

  const { stage, of } = await live(stageOf(study, "weekday", lab.engine.catalogue));
  const { members } = stage.cast.people;
  const [ana, bo, cy, di] = ["Ana", "Bo", "Cy", "Di"].map((name) =>
    members.findIndex((member) => member.name === name),
  ) as [number, number, number, number];
  const homes = of(settled).map(({ longitude, latitude, members }) => [
    longitude.toFixed(4),
    latitude.toFixed(4),
    members,
  ]);
  expect([homes[ana], homes[bo], homes[cy]]).toEqual([
    ["-56.1700", "-34.9000", 2],
    ["-56.1700", "-34.9000", 2],
    ["-56.1900", "-34.9060", 1],
  ]);
  expect(Number(homes[di]![0])).toBeLessThan(-56);
  expect([members[ana]!.sourceId, members[bo]!.occupation, members[cy]!.occupation]).toEqual([
    "007",
    "student",
    "none",
  ]);
  expect(stage.narrator.persona(stage.cast.people.members[ana]!)).toBe(
    "You are Ana. Age: 34. {{Job}}: nurse.",
  );
});

test("numbers are read with their thousands set off, unless that is ambiguous", async () => {
  const incomeIn = async (income: string, other = "1") =>
    (await read(`id;income;other\n1;${income};${other}\n2;${income};1\n`)).rows[0]!.income;
  const typed = ["52,000.5", "52.000,5", "52 000,5", "1,234,567", "5.2E+04", "52,000", "1.2.3"];
  expect(await Promise.all(typed.map((income) => incomeIn(income)))).toEqual([
    52_000.5,
    52_000.5,
    52_000.5,
    1_234_567,
    52_000,
    "52,000",
    "1.2.3",
  ]);
  expect([await incomeIn("52,000", "0,5"), await incomeIn("52,000", "0.5")]).toEqual([52, 52_000]);
});

test("a first column with no heading, as R and pandas write, holds the ids", async () => {
  const { rows } = await read(",age,lon,lat\n0,34,-56.17,-34.9\n1,40,-56.18,-34.9\n");
  expect(rows[0]).toEqual({ source_id: "0", age: 34, lon: -56.17, lat: -34.9 });
});

test("households are drawn whole, and their children neither drive nor vote", async () => {
  await using lab = openLab();
  const rows = Array.from({ length: 4000 }, (_, row) => `${row >> 2},${[5, 8, 35, 40][row % 4]}`);
  const { id } = await lab.api("importPopulation", {
    title: "Families",
    file: newFile("people.csv", ["household,age", ...rows].join("\n")),
  });
  const study = withValues(readTemplate("evacuation"), {
    "population.source": id,
    "population.agents": 120,
    "systems.city.carShare": 1,
  });
  const { stage, trips, of } = await live(stageOf(study, "early", lab.engine.catalogue));
  const { people } = stage.cast;
  expect(people.households.map((members) => members.length)).toEqual(Array(30).fill(4));
  const drivers = trips.filter(({ mode, vehicles }) => mode === "drive" && vehicles > 0);
  const voters = of(conferred).filter(({ vote }) => vote !== null);
  for (const group of [drivers, voters])
    expect(new Set(group.map(({ agent }) => people.isAdult(agent)))).toEqual(new Set([true]));
});

test("a population whose homes are all elsewhere cannot be run in the city", async () => {
  await using lab = openLab();
  const { id } = await lab.api("importPopulation", {
    title: "Swapped",
    file: newFile("people.csv", "lat,lon\n-56.17,-34.9\n-56.18,-34.9\n"),
  });
  await expect(lab.run(withValues(readTemplate("daily-life"), { "population.source": id }))).rejects.toThrow(
    "are not swapped",
  );
});
