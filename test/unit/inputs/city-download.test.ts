import { readdirSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { expect, test, vi } from "vitest";
import { defaultMapServers, type MapServers } from "../../../engine/inputs/city/download.ts";
import { newFolder } from "../../support/files.ts";
import { openLab } from "../../support/lab.ts";
import { serveMaps, TOWN_BOX } from "../../support/map-server.ts";
import { townXml } from "../../support/town.ts";

type Mishap = (response: ServerResponse) => void;

async function setUp(
  mishaps: Mishap[] = [],
  settings: Partial<MapServers> = { pauseMilliseconds: 0, busyMilliseconds: 10 },
) {
  const server = await serveMaps(mishaps);
  const { nominatim, overpass, requests } = server;
  const lab = openLab(undefined, newFolder(), { ...defaultMapServers(), nominatim, overpass, ...settings });
  return {
    ...lab,
    requests,
    download: () => lab.api("importCity", { title: "Gridton", map: TOWN_BOX }),
    async [Symbol.asyncDispose]() {
      await lab[Symbol.asyncDispose]();
      server[Symbol.dispose]();
    },
  };
}

const answer =
  (status: number, headers = {}): Mishap =>
  (response) =>
    void response.writeHead(status, headers).end();

test("searches name the program, go out at most once a second, and are not repeated", async () => {
  await using lab = await setUp([], {});
  const [found, none] = await Promise.all(
    ["Gridton & Co", "Nowhere"].map((name) => lab.api("searchPlaces", { name })),
  );
  await lab.api("searchPlaces", { name: "gridton & co" });
  expect([found!.map(({ name, box }) => [name, box]), none]).toEqual([
    [["Gridton, Testshire", TOWN_BOX]],
    [],
  ]);
  expect(lab.requests.map(({ url }) => new URLSearchParams(url.split("?")[1]).get("q"))).toEqual([
    "Gridton & Co",
    "Nowhere",
  ]);
  expect(lab.requests[0]!.agent).toMatch(/^Populace\/\d/);
  expect(lab.requests[1]!.at - lab.requests[0]!.at).toBeGreaterThanOrEqual(1000);
});

test("a box is fetched in one query, after waiting as long as a busy server asks", async () => {
  await using lab = await setUp([answer(429, { "Retry-After": "1" }), answer(504)]);
  expect((await lab.download()).counts.streets).toBe(264);
  const [west, south, east, north] = TOWN_BOX;
  expect(new URLSearchParams(lab.requests[2]!.body).get("data")).toContain(
    `(${south},${west},${north},${east})`,
  );
  expect(lab.requests[1]!.at - lab.requests[0]!.at).toBeGreaterThanOrEqual(990);
  expect(readdirSync(lab.engine.workspace.scratchFolder())).toEqual(["lock"]);
});

const partial = townXml().replace(
  "</osm>",
  "<remark> runtime error: Query timed out in recurse </remark></osm>",
);

test.each<[string, Mishap[], string, number]>([
  ["stays busy", [answer(429), answer(429), answer(429)], "busy or limits requests", 3],
  ["asks for an hour", [answer(429, { "Retry-After": "3600" })], "Try again later", 1],
  ["refuses", [answer(403)], "status 403", 1],
  ["never answers", [() => undefined], "did not answer within 0.5 seconds", 1],
  ["stalls half-way", [(response) => void response.write("<osm>")], "did not answer within 0.5 seconds", 1],
  ["hangs up", [(response) => void response.write("<osm>", () => response.destroy())], "The map server", 1],
  [
    "runs out of time",
    [(response) => void response.end(partial)],
    "incomplete (runtime error: Query timed out",
    1,
  ],
])(
  "a server that %s gives an error with the cause, and nothing is kept",
  async (_, mishaps, cause, requests) => {
    await using lab = await setUp(mishaps, {
      pauseMilliseconds: 0,
      busyMilliseconds: 10,
      downloadMilliseconds: 500,
    });
    await expect(lab.download()).rejects.toThrow(cause);
    expect(lab.requests).toHaveLength(requests);
    expect((await lab.api("inputs", {})).cities).toHaveLength(1);
    expect(readdirSync(lab.engine.workspace.scratchFolder())).toEqual(["lock"]);
  },
);

test("a box that is too large or upside down is refused before any request", async () => {
  await using lab = await setUp();
  await expect(lab.api("importCity", { title: "France", map: [-5, 42, 8, 51] })).rejects.toThrow(
    "at most 500",
  );
  await expect(lab.api("importCity", { title: "Odd", map: [2.4, 48.8, 2.3, 48.9] })).rejects.toThrow(
    "in that order",
  );
  expect(lab.requests).toEqual([]);
});

test("a download can be cancelled while it waits, and the next one is previewed before it is kept", async () => {
  await using lab = await setUp([answer(429, { "Retry-After": "100" })]);
  const state = () => lab.api("cityImport", {});
  await lab.api("startCityImport", { title: "Gridton", map: TOWN_BOX });
  await vi.waitFor(async () =>
    expect(await state()).toMatchObject({ step: "The map server is busy. Asking again in 100 s" }),
  );
  await lab.api("discardCity", {});
  expect(await state()).toEqual({ status: "idle" });

  await lab.api("startCityImport", { title: "Gridton", map: TOWN_BOX });
  await vi.waitFor(async () => expect((await state()).status).toBe("ready"), 30_000);
  expect((await lab.api("inputs", {})).cities).toHaveLength(1);
  const { id } = await lab.api("keepCity", {});
  expect((await lab.api("basemap", { city: id })).places).toHaveLength(5);
});
