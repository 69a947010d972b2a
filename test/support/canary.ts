import { hash } from "node:crypto";
import { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { newFolder } from "./files.ts";

const SECRET = "id,age\nthe canary sang,1\nand sang,2\n";
/** Whatever the program adds to an id to make a file's name. */
const ENDINGS = ["", ".sqlite", ".lock", ".csv", ".json", ".osm.pbf", ".gguf"];
const DEEPER_THAN_ANY_FOLDER = 12;

/** A folder that nothing may read or write. Times of access show a reading by any thread or native library. */
export function newCanary() {
  const folder = newFolder();
  const files = ENDINGS.map((ending) => join(folder, `secret${ending}`));
  const climbing = (path: string) =>
    "../".repeat(DEEPER_THAN_ANY_FOLDER) + path.slice(parse(path).root.length);
  for (const file of files) writeFileSync(file, SECRET);
  for (const file of files) utimesSync(file, 0, 1);
  return {
    file: files[0]!,
    paths: [files[0]!, climbing(files[0]!), climbing(join(folder, "new"))],
    /** What a reply would hold, had it come from a file. */
    traces: ["the canary sang", hash("sha256", SECRET)],
    touched: () =>
      readdirSync(folder)
        .map((name) => ({ name, stats: statSync(join(folder, name)) }))
        .filter(({ stats }) => stats.atimeMs !== 0 || stats.mtimeMs !== 1000)
        .map(({ name }) => name)
        .concat(files.filter((file) => !statSync(file, { throwIfNoEntry: false }))),
  };
}
