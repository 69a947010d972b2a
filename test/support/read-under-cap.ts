/** Run as a process of its own. It reads each file that it is given, and prints how that ended and its peak memory. */
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { openBundle } from "../../engine/bundle/open.ts";
import { InputError, settle } from "../../engine/errors.ts";
import { composeStudy } from "../../engine/hosts/cli/compose.ts";
import { SHIPPED_ONLY } from "../../engine/inputs/catalogue.ts";
import { readZones } from "../../engine/inputs/city/census-zones.ts";
import { unpackMap } from "../../engine/inputs/city/city.ts";
import type { InputFile } from "../../engine/inputs/files.ts";
import { Projection } from "../../engine/geo/geometry.ts";
import { Feed } from "../../engine/inputs/gtfs/feed.ts";
import { typicalDays } from "../../engine/inputs/gtfs/service-days.ts";
import { readTrips } from "../../engine/inputs/gtfs/trips.ts";
import { importNetwork } from "../../engine/inputs/network/import.ts";
import { readOsm } from "../../engine/inputs/osm/read.ts";
import { readMapping } from "../../engine/inputs/people/mapping.ts";
import { OpenTable } from "../../engine/inputs/people/open-table.ts";
import { importQuestionnaire } from "../../engine/inputs/surveyjs.ts";
import { checkGguf } from "../../engine/minds/models/gguf-file.ts";
import { readCompletion } from "../../engine/minds/remote/replies.ts";
import { Workspace } from "../../engine/store/workspace.ts";

const ENTRANCES = {
  people: (file) => OpenTable.open(file),
  mapping: readMapping,
  map: (file) => readOsm(file, () => undefined),
  zones: (file) => readZones(file),
  network: (file) => importNetwork({ title: "Ties", file }),
  survey: importQuestionnaire,
  study: ({ path }) => composeStudy(path, {}, SHIPPED_ONLY),
  bundle: (file) => openBundle(new Workspace(join(dirname(file.path), "workspace")), file),
  storedCity: ({ path }) => unpackMap(readFileSync(path)),
  model: ({ path }) => checkGguf(path),
  async timetable(file) {
    using feed = await Feed.open(file);
    await readTrips(feed, new Projection([0, 0]));
    await typicalDays(feed, new Map());
  },
  reply({ path }) {
    if (!readCompletion(JSON.parse(readFileSync(path, "utf8"))))
      throw new InputError("bad", "It is no reply.");
  },
} satisfies Record<string, (file: InputFile) => unknown>;

export type Entrance = keyof typeof ENTRANCES;

for (const [entrance, path] of JSON.parse(process.argv[2]!) as [Entrance, string][]) {
  const outcome = await settle<unknown>(() => ENTRANCES[entrance]({ path, name: basename(path) }));
  const error = "error" in outcome ? outcome.error : undefined;
  console.log(JSON.stringify({ error, peakMegabytes: process.resourceUsage().maxRSS / 1000 }));
  gc!();
}
