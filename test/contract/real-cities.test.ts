import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DAY } from "../../engine/kernel/calendar.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { readLeg } from "../../engine/systems/city/events.ts";
import { expectLawfulMovement, live } from "../support/city-life.ts";
import { openLab, stageOf } from "../support/lab.ts";
import { CITIES_FOLDER, hasCities } from "../support/shared-data.ts";

const CITIES = [
  {
    map: "las-palmas-2023.osm.pbf",
    gtfs: "las-palmas-guaguas-2023.zip",
    country: "ES",
    buses: "timetable",
    routes: 44,
  },
  {
    map: "porto-alegre-roads-2020.osm.pbf",
    gtfs: "porto-alegre-eptc-2019.zip",
    country: "BR",
    buses: "timetable",
    routes: 115,
  },
  { map: "yuma-az-2022.osm.pbf", country: "US", buses: "reconstructed" },
  { map: "hsinchu-nctu-2021.osm.pbf", country: "TW", buses: "relations" },
  { map: "belgrade-2021.osm", country: "RS", buses: "reconstructed" },
];

describe.runIf(hasCities("the imports of real cities"))("real cities", () => {
  test.each(CITIES)(
    "$map imports, and hosts a day of lawful movement",
    async ({ map, gtfs, country, buses, routes }) => {
      await using lab = openLab();
      const city = await lab.api("importCity", {
        title: map,
        map: join(CITIES_FOLDER, map),
        gtfs: gtfs && join(CITIES_FOLDER, gtfs),
      });
      expect([city.country?.code, city.buses]).toEqual([country, buses]);
      const study = withValues(readTemplate("daily-life"), {
        "systems.city.map": city.id,
        "population.agents": 200,
      });
      const life = await live(stageOf(study, "weekday", lab.engine.catalogue));
      expect(life.last("city.wentOut")).toBeGreaterThan(0.5);
      expectLawfulMovement(life);
      if (routes === undefined) return;

      // Every ride begins when the timetable has a bus leave that stop along that street.
      const departures = new Set(
        life.stage.map!.busLines.flatMap(({ stops, hops, times }) =>
          Array.from(times!.weekday, (time, at) => `${hops[at % stops.length]?.[0]} ${time % DAY}`),
        ),
      );
      const rides = life.trips.flatMap(({ legs }) => legs.map(readLeg)).filter(({ mode }) => mode === "bus");
      expect([city.counts.transitRoutes, rides.length > 20]).toEqual([routes, true]);
      expect(rides.filter(({ links, start }) => !departures.has(`${links[0]} ${start % DAY}`))).toEqual([]);
    },
  );
});
