import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { FeatureCollection, LineString } from "geojson";
import { afterAll, describe, expect, test, vi } from "vitest";
import { STATES } from "../../../engine/analysis/map/legend.ts";
import { distance, Projection } from "../../../engine/geo/geometry.ts";
import { DAY, HOUR } from "../../../engine/kernel/calendar.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { populace } from "../../support/cli.ts";
import { newFile, newFolder, readCsv } from "../../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../../support/lab.ts";
import { fc } from "../../support/properties.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";
import { TIMETABLE, townXml, zipOf } from "../../support/town.ts";

const AGENTS = 150;
const FASTEST_METRES_PER_SECOND = 25;

describe("a finished run", async () => {
  const lab = openLab();
  afterAll(() => lab[Symbol.asyncDispose]());
  const { study, runs } = await lab.run(
    withValues(readTemplate("daily-life"), { "population.agents": AGENTS }),
  );
  const run = runs[0]!.id;
  const { latestTime } = await lab.api("mapRun", { run });
  const { folder } = await lab.api("exportStudy", { study, folder: newFolder() });
  const trips = readCsv(folder, "trips.csv");
  const frameAt = (time: number) => lab.api("mapFrame", { run, time, trailSeconds: 120 });

  test("has frames in which nobody jumps, and in which those travel whom the export says do", async () => {
    const projection = new Projection([-56.17, -34.9]);
    const staying = ["home", "staying"].map((state) => Object.keys(STATES).indexOf(state));
    const property = fc.asyncProperty(
      fc.integer({ min: 0, max: DAY - 60 }),
      fc.integer({ min: 1, max: 60 }),
      async (time, step) => {
        const [before, after] = [await frameAt(time), await frameAt(time + step)];
        for (let agent = 0; agent < AGENTS; agent++) {
          const [from, to] = [before, after].map(({ positions }) =>
            projection.toPoint([positions[2 * agent]!, positions[2 * agent + 1]!]),
          );
          expect(distance(from!, to!)).toBeLessThanOrEqual(FASTEST_METRES_PER_SECOND * (step + 1));
        }
        const underWay = trips.filter(
          ({ leaves, arrives }) => Number(leaves) <= time && time < Number(arrives),
        );
        expect([...before.states.keys()].filter((agent) => !staying.includes(before.states[agent]!))).toEqual(
          underWay.map(({ agent }) => Number(agent)).sort((a, b) => a - b),
        );
      },
    );
    expect(latestTime).toBe(DAY);
    await fc.assert(property);
  });

  test("has trails that end at their agents", async () => {
    const { trails, positions } = await frameAt(9 * HOUR);
    expect(trails.agents.length).toBeGreaterThan(3);
    for (const [trail, agent] of trails.agents.entries()) {
      const end = 2 * trails.starts[trail + 1]!;
      expect(trails.positions.slice(end - 2, end)).toEqual(positions.slice(2 * agent, 2 * agent + 2));
    }
  });

  test("has flows in the morning and none at night", async () => {
    expect(await lab.api("mapFlows", { run, time: 3 * HOUR })).toEqual({ arcs: [], loads: [] });
    const { arcs, loads } = await lab.api("mapFlows", { run, time: 9 * HOUR });
    const inTheHour = trips.filter(
      ({ leaves }) => Number(leaves) > 8 * HOUR && Number(leaves) <= 9 * HOUR,
    ).length;
    expect(arcs.reduce((sum, arc) => sum + arc.trips, 0)).toSatisfy(
      (total: number) => total > inTheHour / 3 && total <= inTheHour,
    );
    expect(loads.length > 0 && loads.every(({ vehicles }) => vehicles % 50 === 0)).toBe(true);
  });

  test("can be coloured by any attribute", async () => {
    expect((await lab.api("mapColouring", { run, by: "female" })).labels).toEqual(["man", "woman"]);
    expect(await lab.api("mapColouring", { run, by: "age" })).toMatchObject({
      isOrdered: true,
      hasRest: false,
      labels: { length: 5 },
    });
    expect(await lab.api("mapColouring", { run, by: "state" })).toMatchObject({
      hasRest: true,
      labels: { length: 11 },
    });
  });

  test("gives an agent's day up to a moment, and no further", async () => {
    const agent = Number(trips[0]!.agent);
    const { entries } = await lab.api("agentDay", { run, agent, time: 13 * HOUR });
    const own = trips.filter((trip) => Number(trip.agent) === agent && Number(trip.leaves) <= 13 * HOUR);
    expect(entries.filter(({ trip }) => trip).map(({ place }) => place)).toEqual(
      own.map(({ place }) => place),
    );
    expect([entries[0]!.title, entries.at(-1)!.time <= 13 * HOUR]).toEqual(["Sleep", true]);
  });

  test("exports each agent's home and car", () => {
    const owners = readCsv(folder, "agents.csv").filter((row) => row["city.settled.hasCar"] === "true");
    const drivers = new Set(trips.filter(({ mode }) => mode === "drive").map(({ agent }) => agent));
    expect([drivers.size > 0, drivers.isSubsetOf(new Set(owners.map(({ agent }) => agent)))]).toEqual([
      true,
      true,
    ]);
    expect(Number(owners[0]!["city.settled.latitude"])).toBeCloseTo(-34.9, 0);
  });

  test("exports each trip as a line of its own length", () => {
    const { features } = JSON.parse(
      readFileSync(join(folder, "trips.geojson"), "utf8"),
    ) as FeatureCollection<LineString>;
    const projection = new Projection([-56.17, -34.9]);
    expect(features).toHaveLength(trips.length);
    for (const { geometry, properties } of features) {
      const points = geometry.coordinates.map(([x, y]) => projection.toPoint([x!, y!]));
      const metres = points.slice(1).reduce((sum, point, at) => sum + distance(points[at]!, point), 0);
      expect(Math.abs(metres - properties!.metres)).toBeLessThan(5 + 0.002 * metres);
    }
    expect(
      readCsv(folder, "codebook.csv")
        .filter(({ file }) => file === "trips.csv")
        .map(({ column }) => column),
    ).toEqual(Object.keys(trips[0]!));
  });
});

test("a frame seen during a run is the frame seen after it", async () => {
  await using lab = openLab(scriptedModel({ jitterMilliseconds: 20 }));
  const study = await lab.api("startStudy", {
    document: smokeOf("daily-life", { ...SCRIPTED_MIND, "population.agents": 6, durationDays: 1 }),
  });
  const run = (await lab.api("status", { study })).runs[0]!.id;
  const latest = async () => (await lab.api("mapRun", { run }).catch(() => undefined))?.latestTime ?? 0;
  await vi.waitUntil(async () => (await latest()) > 9 * HOUR, { timeout: 60_000, interval: 10 });
  const during = await lab.api("mapFrame", { run, time: DAY, trailSeconds: 60 });
  await lab.api("awaitStudy", { study });
  expect([during.time < DAY, await latest()]).toEqual([true, DAY]);
  expect(await lab.api("mapFrame", { run, time: during.time, trailSeconds: 60 })).toEqual(during);
});

test("a city imported on the command line hosts a study, which replays and draws after the city is removed", async () => {
  const workspace = newFolder();
  const imported = populace(
    workspace,
    "import",
    "city",
    newFile("Gridton.osm", townXml()),
    "--gtfs",
    newFile("feed.zip", await zipOf(TIMETABLE)),
  );
  expect(imported.json).toMatchObject({
    counts: { streets: 264, places: 5, transitRoutes: 1 },
    warnings: expect.any(Array),
  });
  const ran = populace(workspace, "run", "daily-life", "--agents", "30", "--city", imported.json.id);
  expect(populace(workspace, "run", "evacuation", "--city", imported.json.id)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("lies outside Gridton"),
  });

  await using lab = openLab(undefined, workspace);
  const { folder } = await lab.api("exportStudy", {
    study: ran.json.study,
    trips: ran.json.runs[0].id,
    folder: newFolder(),
  });
  expect(readCsv(folder, "trips.csv").map(({ place }) => place)).toContain("'=Works");
  await lab.api("removeInput", { id: imported.json.id });
  expect(digestsOf(await lab.api("replayStudy", { study: ran.json.study }))).toEqual(digestsOf(ran.json));
  expect(await lab.api("runBasemap", { run: ran.json.runs[0].id })).toMatchObject({
    scenery: null,
    places: { length: 5 },
  });
});

test("a city cannot be removed while an unfinished study needs it", async () => {
  await using lab = openLab();
  const { id } = await lab.api("importCity", { title: "Gridton", map: newFile("town.osm", townXml()) });
  const study = await lab.api("startStudy", {
    document: withValues(readTemplate("hurricane"), { "systems.city.map": id }),
  });
  await lab.api("pauseStudy", { study });
  await expect(lab.api("removeInput", { id })).rejects.toThrow("“Hurricane” needs it");
});
