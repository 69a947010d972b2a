import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, type Locator } from "@playwright/test";
import Database from "better-sqlite3";
import { choose, launch, setUpWithRules, type Desktop } from "../support/desktop.ts";
import { newFile, readCsv } from "../support/files.ts";
import { serveMaps } from "../support/map-server.ts";
import { square, TIMETABLE, townXml, zipOf, zonesJson } from "../support/town.ts";

const ON_FOOT = [0x00, 0x9e, 0x73];
const PARK = { light: [0xcf, 0xe3, 0xc3], dark: [0x1c, 0x2f, 0x25] };

/** The middles of patches of exactly one colour in a PNG. */
function patchesIn({ app }: Desktop, png: Buffer, colour: number[]): Promise<{ x: number; y: number }[]> {
  return app.evaluate(
    ({ nativeImage }, { url, rgb }) => {
      const image = nativeImage.createFromDataURL(url);
      const [{ width, height }, bgra] = [image.getSize(), image.toBitmap()];
      const matches = (at: number) => rgb.every((channel, index) => bgra[4 * at + 2 - index] === channel);
      const pixels = Array.from({ length: width * height }, (_, at) => at);
      return pixels
        .filter((at) => matches(at) && [-2, 2, -2 * width, 2 * width].every((step) => matches(at + step)))
        .map((at) => ({ x: at % width, y: Math.floor(at / width) }));
    },
    { url: `data:image/png;base64,${png.toString("base64")}`, rgb: colour },
  );
}

const patchesOn = async (desktop: Desktop, map: Locator, colour: number[]) =>
  patchesIn(desktop, await map.screenshot(), colour);

test("a researcher watches residents move, follows one, interviews them about their day and exports", async () => {
  test.skip(!process.env.TEST_MODEL, "The test model could not be fetched");
  await using desktop = await launch();
  const { page, folder, pick } = desktop;
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  const map = page.getByRole("group", { name: "Map of Weekday" });
  const panel = page.getByRole("complementary", { name: "Agent" });

  await pick(process.env.TEST_MODEL!);
  await button("Open a GGUF file").click();
  await page.getByRole("region", { name: "Daily life" }).getByRole("button", { name: "Set up" }).click();
  await choose(page, "Decisions are made by", "Rules");
  await page.getByRole("textbox", { name: "Agents", exact: true }).fill("500");
  await button("Run study").click();
  await expect(page.getByRole("region", { name: "Mode share" })).toContainText(
    "another country's figures (United States): Central Montevideo is in Uruguay",
  );

  await test.step("agents are drawn on a basemap, and move", async () => {
    await page.getByRole("tab", { name: "Map" }).click();
    await expect(map).toHaveAttribute("aria-busy", "false");
    await expect(map).toContainText(/Day 1, 08:00.*© OpenStreetMap contributors/);
    expect((await patchesOn(desktop, map, PARK.light)).length).toBeGreaterThan(500);
    const before = await patchesOn(desktop, map, ON_FOOT);
    expect(before.length).toBeGreaterThan(10);
    await button("Play the map").click();
    await expect(map).toContainText(/08:(0[3-9]|[1-5]\d)/);
    await button("Pause the map").click();
    const stillThere = (await patchesOn(desktop, map, ON_FOOT)).filter(({ x, y }) =>
      before.some((old) => old.x === x && old.y === y),
    );
    expect(stillThere.length).toBeLessThan(before.length / 2);
  });

  await test.step("a click opens an agent's day", async () => {
    await page.getByRole("slider", { name: "Time on the map" }).fill(String(17.5 * 3600));
    await expect(map).toContainText("17:30");
    const position = (await patchesOn(desktop, map, ON_FOOT)).at(-1)!;
    await map.hover({ position });
    await expect(map.locator(".deck-tooltip")).toContainText("On foot");
    await map.click({ position });
    await expect(panel).toContainText("As of Day 1, 17:30");
    await expect(panel.getByRole("group", { name: "The day so far" })).toContainText(
      /^00:00Sleep · home.* km, /,
    );
  });

  await test.step("the map's table names the same agent, on foot", async () => {
    const name = await panel.getByRole("heading", { level: 2 }).first().innerText();
    await page.getByRole("main").getByRole("button", { name: "Table" }).first().press("Enter");
    await page.getByRole("searchbox", { name: "Find agents" }).fill(name);
    await expect(page.getByRole("table", { name: "Agents: Weekday, Day 1, 17:30" })).toContainText(
      new RegExp(`${name}\\D*On foot-34\\.\\d+, -56\\.`),
    );
    await page.getByRole("main").getByRole("button", { name: "Table" }).first().press("Enter");
  });

  await test.step("an interview", async () => {
    await panel.getByRole("tab", { name: "Interview" }).click();
    await panel.getByRole("textbox").fill("Where have you been today?");
    await panel.getByRole("button", { name: "Ask", exact: true }).click();
    await expect(panel.getByText(/^As of Day 1, 17:30 · /)).toBeVisible({ timeout: 240_000 });
    await expect(panel.getByRole("article", { name: "Answer" })).toContainText(/\w+ \w+/);
    const workspace = new Database(join(folder, "workspace/workspace.sqlite"), { readonly: true });
    expect(workspace.prepare("SELECT prompt FROM interviews").pluck().get()).toMatch(
      /you set off for .*It is now Wednesday 17:30/s,
    );
    workspace.close();
  });

  await test.step("the other layers, the exports, following and the dark map", async () => {
    await pick(join(folder, "map.png"));
    await button("Export").click();
    await page.getByRole("menuitem", { name: "Map as PNG" }).click();
    await expect(page.getByText(/^Saved .*map.png/)).toBeVisible();
    const png = readFileSync(join(folder, "map.png"));
    for (const colour of [PARK.light, ON_FOOT])
      expect((await patchesIn(desktop, png, colour)).length).toBeGreaterThan(1500);

    await pick(folder);
    await button("Export").click();
    await page.getByRole("menuitem", { name: /trips/ }).click();
    await expect(page.getByText(/^Exported 2 files/)).toBeVisible();
    const out = join(
      folder,
      readdirSync(folder).find((name) => name.startsWith("daily-life-"))!,
    );
    expect(JSON.parse(readFileSync(join(out, "trips.geojson"), "utf8")).features).toHaveLength(
      readCsv(out, "trips.csv").length,
    );

    await page.emulateMedia({ colorScheme: "dark" });
    await expect.poll(async () => (await patchesOn(desktop, map, PARK.dark)).length).toBeGreaterThan(100);
    for (const layer of ["Activity heat", "Flows", "Street load", "Places"]) await button(layer).click();
    await choose(page, "Colour by", "Party");
    await expect(page.getByRole("main")).toContainText(
      /a strong Democrat.*per hexagon.*between districts.*Share of capacity.*Worship/,
    );
    await button("Follow").click();
    await expect(map.locator(".maplibregl-ctrl-scale")).toHaveText(/^[12]00\sm$/);
  });
  expect(desktop.errors).toEqual([]);
});

test("a researcher brings in a town, draws an evacuation on it, and compares two arms side by side", async () => {
  using server = await serveMaps();
  await using desktop = await launch({
    env: { POPULACE_NOMINATIM: server.nominatim, POPULACE_OVERPASS: server.overpass },
  });
  const { page } = desktop;
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await setUpWithRules(page, "Evacuation");

  await test.step("a truncated file is refused, and a download is previewed and kept", async () => {
    const section = page.getByRole("region", { name: "Import a city" });
    await page.getByRole("link", { name: "Import a city" }).click();
    await page.getByLabel("Map file").setInputFiles(newFile("cut.osm", townXml().slice(0, 5000)));
    await button("Preview").click();
    await expect(section.getByRole("alert")).toContainText(
      "cut.osm cannot be read as an OpenStreetMap file: it ends before",
    );

    await button("Download").click();
    await page.getByRole("textbox", { name: "Place name" }).fill("Gridton");
    expect(server.requests).toEqual([]);
    await button("Search").click();
    await page.getByRole("button", { name: /Gridton, Testshire/ }).click();
    await page.getByLabel("Bus timetable").setInputFiles(newFile("feed.zip", await zipOf(TIMETABLE)));
    await page
      .getByLabel("Census zones")
      .setInputFiles(newFile("zones.geojson", zonesJson([[square(-1, -1, 12, 12), { population: 4321 }]])));
    await button("Download and preview").click();
    await expect(section).toContainText(/Streets264.*Residents4,321.*Bus routes1/);
    await button("Keep this city").click();
    await expect(page.getByRole("region", { name: "Cities" })).toContainText(
      "GridtonFrance · 264 streets · 5 places · real timetable",
    );
  });

  await test.step("the template's shapes are replaced with drawn ones", async () => {
    await page.getByRole("link", { name: "Draft" }).click();
    await choose(page, "Map", "Gridton");
    await expect(page.getByRole("region", { name: "Run" })).toContainText(
      "“Old town”, which lies outside Gridton",
    );
    for (const name of ["Old town", "South shore", "North school", "Stadium", "North road", "Harbour road"])
      await button(`Remove ${name}`).click();

    const map = page.getByRole("group", { name: "Drawing map" });
    const { width, height } = (await map.boundingBox())!;
    const clickAt = (across: number, down: number) =>
      map.click({ position: { x: across * width, y: down * height } });
    await button("Add to Zones").click();
    for (const [across, down] of [
      [0.25, 0.5],
      [0.75, 0.5],
      [0.75, 0.88],
      [0.25, 0.88],
    ])
      await clickAt(across!, down!);
    await button("Finish").click();
    await page.getByRole("textbox", { name: "Name of zone 1" }).fill("Riverside");
    // With no pointer, the map is moved under a cross.
    await button("Add to Shelters").press("Enter");
    await expect(map.locator(".maplibregl-canvas")).toBeFocused();
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("textbox", { name: "Name of shelter 1" })).toHaveValue("Shelter 1");
    await expect(button("Add to Shelters")).toBeFocused();
    await page.getByRole("textbox", { name: "Agents", exact: true }).fill("120");
    await page.getByRole("textbox", { name: "Replicates" }).fill("2");
    await expect(page.getByText("4 arms × 2 replicates, with 120 agents each.")).toBeVisible();
    await button("Run study").click();
    await expect(page.getByRole("region", { name: "Left behind by zone" })).toContainText(
      /Riverside.*2 replicates per arm/,
    );
  });

  await test.step("two arms share one camera", async () => {
    await page.getByRole("tab", { name: "Map" }).click();
    await choose(page, "Side by side with", "Early");
    const [first, second] = ["Standard", "Early"].map((arm) =>
      page.getByRole("group", { name: `Map of ${arm}` }),
    ) as [Locator, Locator];
    const scale = second.locator(".maplibregl-ctrl-scale");
    await expect(second).toHaveAttribute("aria-busy", "false");
    const before = (await scale.textContent())!;
    await first.getByRole("button", { name: "Zoom in" }).click();
    await expect(scale).not.toHaveText(before);
  });

  await test.step("its agents are listed, though the city gives them no leading variable", async () => {
    await page.getByRole("tab", { name: "Agents" }).click();
    await page.getByRole("gridcell", { name: "2", exact: true }).press("Enter");
    await expect(page.getByRole("complementary", { name: "Agent" })).toContainText("agent 2");
  });
  expect(desktop.errors).toEqual([]);
});
