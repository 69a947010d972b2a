import { execFile } from "node:child_process";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import type { Failure } from "../../engine/errors.ts";
import {
  bomb,
  dtaWith,
  gzipBomb,
  honest,
  int32s,
  int64s,
  joined,
  LAUGHS,
  rawZip,
  repeated,
  SAV_VARIABLE,
  savBlocks,
  savOf,
  type ZipPart,
} from "../support/bombs.ts";
import { unzipped } from "../support/bundles.ts";
import { newFile, ROOT } from "../support/files.ts";
import { blob, message, pbfOf } from "../support/pbf-writer.ts";
import type { Entrance } from "../support/read-under-cap.ts";
import { TIMETABLE } from "../support/town.ts";

const HEAP_MEGABYTES = 256;
/** Buffers lie outside the heap. */
const PEAK_MEGABYTES = 600;
/** Where the system can, it refuses any allocation past this. */
const DATA_KILOBYTES = 1_500_000;
const HANG_MILLISECONDS = 120_000;

const partsOf = (files: Iterable<[string, string | Buffer]>) =>
  Object.fromEntries([...files].map(([name, content]) => [name, honest(content)]));
const workbook = partsOf(await unzipped(join(ROOT, "test/fixtures/people/qualtrics.xlsx")));
const xlsx = (sheet: ZipPart) => rawZip({ ...workbook, "xl/worksheets/sheet1.xml": sheet });
const sheetOf = (rows: string, before = "") =>
  xlsx(honest(`${before}<worksheet><sheetData>${rows}</sheetData></worksheet>`));
const gtfs = (name: string, part: ZipPart) => rawZip({ ...partsOf(Object.entries(TIMETABLE)), [name]: part });
const inGroup = (group: Uint8Array) => pbfOf(message((block) => block.writeBytesField(2, group)));
const gguf = (tensors: number, keys: number, ...rest: (string | Buffer)[]) =>
  joined("GGUF", int32s(3), int64s(tensors, keys), ...rest);

const many = (times: number, each: (index: number) => string) =>
  Array.from({ length: times }, (_, index) => each(index)).join("");
const attributes = () => many(50_000, (index) => ` a${index}=""`);
const zeros = (millions: number) => `[${"0,".repeat(millions * 1e6)}0]`;
const deep = () => "[".repeat(2e6) + "]".repeat(2e6);
const EMPTY_LABEL = int64s(0, 0);

/** A number stands for an empty file of so many bytes, which takes no room on the disk. */
type Case = [name: string, content: number | (() => string | Buffer), cause: string];

const CASES: Record<Entrance, Case[]> = {
  people: [
    ["large.csv", 1.1e9, "limit of 1,000 MB"],
    ["one-cell.csv", () => `a,b\n1,"${"x".repeat(21e6)}`, "the row never ends"],
    ["commas.csv", () => `${"a,".repeat(300_000)}a\n`.repeat(30), "limit of 5,000 columns"],
    ["empty-rows.csv", () => `a,b${"\n".repeat(6e6)}`, "limit of 5,000,000 rows"],
    ["deep.json", deep, "limit of 200 levels"],
    ["deep.jsonl", () => `{"a":${deep()}}`, "limit of 200 levels"],
    ["empty-objects.json", () => `[${"{},".repeat(16e6)}{}]`, "limit of 15,000,000 lists and objects"],
    ["keys.json", () => `[{${'"":0,'.repeat(1.1e6)}"":0}]`, "limit of 1,000,000 keys"],
    [
      "long-key.json",
      () => `[{"${"k".repeat(1e6)}":[${"[],".repeat(4000)}[]]}]`,
      "limit of 5,000 characters",
    ],
    ["bomb.xlsx", () => xlsx(bomb()), "would unpack to more than 350 MB"],
    ["hidden-bomb.xlsx", () => xlsx(bomb([100, 2e9])), "too many bytes"],
    [
      "far-cell.xlsx",
      () => sheetOf('<row><c r="XFD1048576"><v>1</v></c></row>'),
      "limit of 100,000,000 cells",
    ],
    ["far-row.xlsx", () => sheetOf('<row r="&#50;000000000"/>'), "no valid address"],
    ["laughs.xlsx", () => sheetOf('<row><c r="A1"><v>&e10;</v></c></row>', LAUGHS), "entity"],
    ["deep.xlsx", () => sheetOf("<a>".repeat(1e6)), "depth"],
    ["bomb.zsav", () => savOf(SAV_VARIABLE, savBlocks(4e6, 50)), "would unpack to more than 100 MB"],
    ["empty-blocks.zsav", () => savOf(SAV_VARIABLE, savBlocks(0, 1e6)), "more than 5000 compressed blocks"],
    ["variables.sav", () => savOf(repeated(SAV_VARIABLE, 1e6)), "limit of 5,000 columns"],
    [
      "labels.sav",
      () => savOf(joined(int32s(3, 2e6), repeated(EMPTY_LABEL, 2e6))),
      "limit of 1,000,000 value labels",
    ],
    ["columns.dta", () => dtaWith("<K>", int32s(2e9)), "limit of 5,000 columns"],
    ["rows.dta", () => dtaWith("<N>", int64s(2 ** 50)), "ends too soon"],
    ["labels.dta", () => dtaWith("<lbl>", int32s(1e7), 4 + 129 + 3), "limit of 1,000,000 value labels"],
  ],
  mapping: [
    ["large.json", 51e6, "limit of 50 MB"],
    ["deep.json", deep, "limit of 200 levels"],
    ["faults.json", () => `{"version":1,"columns":${zeros(3)}}`, "is not a mapping"],
  ],
  map: [
    ["large.osm", 1.1e9, "limit of 1,000 MB"],
    ["bomb.osm.gz", () => gzipBomb("<osm>").subarray(0, 300_000), "would unpack to more than 100 MB"],
    ["town.osm.bz2", () => "BZh91AY&SY", "none of .osm.pbf"],
    ["laughs.osm", () => `${LAUGHS}<osm><node id="&e10;"/></osm>`, "entity"],
    ["deep.osm", () => `<osm>${"<a>".repeat(1e6)}`, "depth"],
    ["long-value.osm", () => `<osm><node id="${"1".repeat(5e6)}"/></osm>`, "buffer"],
    ["attributes.osm", () => `<osm><node${attributes()}/></osm>`, "more than 1,000 attributes"],
    ["long-way.osm", () => `<osm><way>${'<nd ref="1"/>'.repeat(510_000)}`, "more than 500,000 parts"],
    ["bomb.osm.pbf", () => pbfOf(Buffer.alloc(34e6)), "unpacks to more than"],
    [
      "blocks.osm.pbf",
      () =>
        repeated(
          blob(
            "OSMHeader",
            message((block) => block.writeBytesField(9, Buffer.alloc(4e6))),
          ),
          50,
        ),
      "would unpack to more than 100 MB",
    ],
    [
      "empty-ways.osm.pbf",
      () =>
        inGroup(
          repeated(
            message((group) => group.writeBytesField(3, Buffer.of())),
            4e6,
          ),
        ),
      "limit of 500,000 entries",
    ],
    [
      "long-way.osm.pbf",
      () =>
        inGroup(
          message((group) =>
            group.writeBytesField(
              3,
              message((way) => way.writeBytesField(8, Buffer.alloc(10e6))),
            ),
          ),
        ),
      "limit of 2,000,000 entries",
    ],
  ],
  timetable: [
    ["large.zip", 501e6, "limit of 500 MB"],
    ["bomb.zip", () => gtfs("stop_times.txt", bomb()), "would unpack to more than"],
    ["hidden-bomb.zip", () => gtfs("stop_times.txt", bomb([100, 100])), "too many bytes"],
    [
      "commas.zip",
      () => gtfs("routes.txt", honest(",".repeat(2e6))),
      "limit of 1,000,000 characters in line 1",
    ],
    [
      "headways.zip",
      () =>
        gtfs(
          "frequencies.txt",
          honest(`trip_id,start_time,end_time,headway_secs\n${"day,0:00,99:00,30\n".repeat(1e5)}`),
        ),
      "limit of 1,000,000 departures",
    ],
    [
      "services.zip",
      () =>
        gtfs(
          "calendar.txt",
          honest(
            TIMETABLE["calendar.txt"] + many(1e5, (index) => `${index},1,1,1,1,1,1,1,20090101,20111231\n`),
          ),
        ),
      "limit of 100,000 rows",
    ],
  ],
  zones: [
    ["large.geojson", 201e6, "limit of 200 MB"],
    ["deep.geojson", deep, "limit of 200 levels"],
    [
      "faults.geojson",
      () => `{"type":"Feature","geometry":{"type":"Polygon","coordinates":${zeros(3)}}}`,
      "polygons only",
    ],
  ],
  network: [
    ["large.csv", 201e6, "limit of 200 MB"],
    ["empty-lines.txt", () => "\n".repeat(9e6), "limit of 8,000,000 lines"],
    ["one-line.txt", () => "1 ".repeat(2e6), "limit of 1,000,000 characters"],
    [
      "columns.csv",
      () => `source,target${",a".repeat(1e5)}\n${"1,2\n".repeat(1e5)}`,
      "limit of 5,000 columns",
    ],
    ["late-start.txt", () => `${"\n".repeat(500_000)}1\n`, "has one id"],
    ["braces.txt", () => `1 1${" {'".repeat(300_000)}\n`, "has no edge"],
    ["deep.gml", () => `graph ${"[ a ".repeat(1e6)}`, "nests over 32 deep"],
    ["empty-nodes.gml", () => `graph [${"node[]".repeat(4e6)}]`, "lacks an id"],
    [
      "attributes.gml",
      () => `graph [ node [${many(1e5, (index) => ` a${index} 1`)}]]`,
      "limit of 5,000 attributes",
    ],
    ["laughs.graphml", () => `${LAUGHS}<graphml><node id="&e10;"/></graphml>`, "entity"],
    ["deep.graphml", () => `<graphml>${"<a>".repeat(1e6)}`, "depth"],
    ["attributes.graphml", () => `<graphml><node${attributes()}/></graphml>`, "more than 1,000 attributes"],
  ],
  survey: [
    ["large.json", 6e6, "limit of 5 MB"],
    ["deep.json", deep, "limit of 200 levels"],
    ["faults.json", () => `{"choices":[${"[],".repeat(1e6)}[]]}`, "whose choices.0 is wrong"],
  ],
  study: [
    ["large.json", 6e6, "larger than the 5 MB"],
    ["deep.json", deep, "nested more than 32"],
    ["faults.json", () => `{"systems":{},"arms":${zeros(2)}}`, "is not valid"],
    [
      "long-path.json",
      () => `{"systems":{"opinion":{}},"arms":[{"id":"a","overrides":{"${"a.".repeat(1e5)}a":1}}]}`,
      "at most 32 parts",
    ],
  ],
  bundle: [
    ["large.zip", 51e9, "limit of 50,000 MB"],
    [
      "bomb.zip",
      () => rawZip({ "manifest.json": honest("{}"), "runs/a-0.sqlite": bomb() }),
      "would unpack to more than",
    ],
    ["hidden-bomb.zip", () => rawZip({ "manifest.json": bomb([100, 100]) }), "too many bytes"],
    ["deep.zip", () => rawZip({ "manifest.json": honest(deep()) }), "limit of 200 levels"],
  ],
  storedCity: [["bomb.content", () => gzipBomb("[").subarray(0, 300_000), "unpacks to more than 100 MB"]],
  model: [
    ["tensors.gguf", () => gguf(2 ** 40, 0), "impossible length"],
    ["keys.gguf", () => gguf(0, 90_000), "ends too soon"],
    ["list.gguf", () => gguf(0, 1, int64s(1), "k", int32s(9, 0), int64s(2 ** 40)), "impossible length"],
    ["text.gguf", () => gguf(0, 1, int64s(1), "k", int32s(8), int64s(2e9)), "impossible length"],
  ],
  reply: [["faults.json", () => `{"choices":${zeros(3)}}`, "no reply"]],
};

const cases = Object.entries(CASES).flatMap(([entrance, own]) =>
  own.map(([name, content, cause]) => ({ entrance, name, content, cause })),
);

function fileOf({ name, content }: (typeof cases)[number]): string {
  const path = newFile(name, typeof content === "number" ? "" : content());
  if (typeof content === "number") truncateSync(path, content);
  return path;
}

let outcomes: { error?: Failure; peakMegabytes: number }[];
let lastWords: string;

// One process reads them all, since starting it takes longer than most refusals do.
beforeAll(async () => {
  const orders = JSON.stringify(cases.map((each) => [each.entrance, fileOf(each)]));
  const node = [
    process.execPath,
    `--max-old-space-size=${HEAP_MEGABYTES}`,
    "--expose-gc",
    join(ROOT, "test/support/read-under-cap.ts"),
    orders,
  ];
  const [command, ...args] =
    process.platform === "linux"
      ? ["sh", "-c", `ulimit -d ${DATA_KILOBYTES} && exec "$@"`, "sh", ...node]
      : node;
  const { stdout, stderr } = await promisify(execFile)(command!, args, { timeout: HANG_MILLISECONDS }).catch(
    (error: unknown) => error as { stdout: string; stderr: string },
  );
  outcomes = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  lastWords = stderr;
}, 2 * HANG_MILLISECONDS);

test.for(cases)("$entrance: $name is refused under a memory cap", (each) => {
  const place = cases.indexOf(each);
  expect(outcomes[place], `The reader hung or died, here or before. ${lastWords}`).toBeDefined();
  const { error, peakMegabytes } = outcomes[place]!;
  expect(error).toMatchObject({ badInput: true, message: expect.stringContaining(each.cause) });
  expect(peakMegabytes).toBeLessThan(PEAK_MEGABYTES);
});
