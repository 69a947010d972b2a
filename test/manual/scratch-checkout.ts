import { appendFileSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { newFolder, ROOT } from "../support/files.ts";
import { square, TIMETABLE, townXml, zipOf, zonesJson } from "../support/town.ts";

const SOURCE = ["engine", "assets", "docs/examples", "package.json"];
const RING = 12;

/** The engine's source, in a new folder that shares the checkout's packages. */
export function copyOfSource(...more: string[]): string {
  const copy = newFolder();
  for (const path of [...SOURCE, ...more]) cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");
  return copy;
}

/** Someone who has followed the page has the line already. */
export function register(copy: string, line: string): void {
  const path = join(copy, "engine/systems/registered.ts");
  if (!readFileSync(path, "utf8").includes(line)) appendFileSync(path, `${line}\n`);
}

/** The files that the manual supposes a reader to have. */
async function addInputs(folder: string): Promise<void> {
  const nodes = Array.from({ length: RING }, (_, node) => node);
  const question = { type: "radiogroup", name: "mood", title: "How are you?", choices: ["Well", "Unwell"] };
  const files = {
    "town.osm": townXml(),
    "buses.zip": await zipOf(TIMETABLE),
    "census.geojson": zonesJson([[square(-1, -1, 12, 12), { name: "Town", population: 900 }]]),
    "edges.csv": ["Source,Target", ...nodes.map((node) => `${node},${(node + 1) % RING}`)].join("\n"),
    "nodes.csv": ["Id", ...nodes].join("\n"),
    "questions.json": JSON.stringify({ title: "Mood", elements: [question] }),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  cpSync(join(ROOT, "test/fixtures/people/plain.sav"), join(folder, "survey.sav"));
  cpSync(join(ROOT, "test/fixtures/people/two-sheets.xlsx"), join(folder, "book.xlsx"));
}

/** A checkout in which to type the manual's commands. Its environment has nothing of the user's, and no outside host. */
export async function scratchCheckout() {
  const [folder, home] = [copyOfSource(), newFolder()];
  await addInputs(folder);
  // `serve` needs a built interface to start, though nobody opens it here.
  mkdirSync(join(folder, "dist/renderer"), { recursive: true });
  const [bin, cli] = [join(home, "bin"), join(folder, "engine/hosts/cli/main.ts")];
  mkdirSync(bin);
  writeFileSync(join(bin, "populace"), `#!/bin/sh\nexec node '${cli}' "$@"\n`, { mode: 0o755 });
  const environment = {
    PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    NODE_COMPILE_CACHE: join(home, "compiled"),
    POPULACE_THREADS: "1",
    POPULACE_NOMINATIM: "unset:",
    POPULACE_OVERPASS: "unset:",
    HF_ENDPOINT: "unset:",
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  return { folder, environment };
}
