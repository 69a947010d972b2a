import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import Database from "better-sqlite3";
import { openPromise } from "yauzl";
import { ZipFile } from "yazl";
import { newFile } from "./files.ts";

export type Entries = Map<string, Buffer>;

export async function unzipped(path: string): Promise<Entries> {
  const zip = await openPromise(path, { autoClose: false });
  const entries: Entries = new Map();
  for await (const entry of zip.eachEntry())
    entries.set(entry.fileName, await buffer(await zip.openReadStreamPromise(entry)));
  zip.close();
  return entries;
}

export function zipped(entries: Entries): Promise<Buffer> {
  const zip = new ZipFile();
  for (const [name, content] of entries) zip.addBuffer(content, name, { compress: false });
  zip.end();
  return buffer(zip.outputStream);
}

/** With a manifest that fits, as whoever alters a bundle can make one. */
export function rehashed(entries: Entries): Entries {
  const files = [...entries]
    .filter(([name]) => name !== "manifest.json")
    .map(([name, content]) => [name, { bytes: content.length, sha256: hash("sha256", content) }]);
  return withJson(entries, "manifest.json", { files: Object.fromEntries(files) });
}

export const jsonIn = (entries: Entries, name: string) => JSON.parse(entries.get(name)!.toString());

export function withJson(entries: Entries, name: string, changes: object): Entries {
  return new Map(entries).set(name, Buffer.from(JSON.stringify({ ...jsonIn(entries, name), ...changes })));
}

export function withSql(entries: Entries, name: string, sql: string): Entries {
  const path = newFile("run.sqlite", entries.get(name)!);
  new Database(path).exec(sql).close();
  return new Map(entries).set(name, readFileSync(path));
}
