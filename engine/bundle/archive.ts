import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { openPromise, type Entry, type ZipFile as ZipReader } from "yauzl";
import { ZipFile } from "yazl";
import type { z } from "zod";
import { excessIn, STOP_EARLY } from "../inputs/json.ts";
import { UnpackedSize } from "../inputs/unpacking.ts";
import { VERSION } from "../installation.ts";
import { valueAt } from "../study/design/paths.ts";
import { count } from "../wording.ts";
import {
  BUNDLE_FORMAT,
  BUNDLE_VERSION,
  ENTRIES,
  isEntryName,
  manifestSchema,
  type Manifest,
} from "./format.ts";

export const LARGEST_BUNDLE_BYTES = 50e9;
const MOST_ENTRIES = 250_000;
/** Any entry but a run file is read in one piece. */
const LARGEST_BYTES = { json: 500e6, input: 1e9 };
const QUOTED_NAME_LENGTH = 80;

async function fingerprint(path: string): Promise<Manifest["files"][string]> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return { bytes: (await stat(path)).size, sha256: hash.digest("hex") };
}

/** Zips these files of a folder. */
export function zipOf(folder: string, names: string[]): NodeJS.ReadableStream {
  const zip = new ZipFile();
  zip.on("error", (error) => zip.outputStream.emit("error", error));
  for (const name of names) zip.addFile(join(folder, name), name);
  zip.end();
  return zip.outputStream;
}

/** Zips these files of a folder, after a manifest of their hashes. */
export async function pack(folder: string, names: string[], path: string): Promise<void> {
  const manifest: Manifest = {
    format: BUNDLE_FORMAT,
    version: BUNDLE_VERSION,
    engineVersion: VERSION,
    files: {},
  };
  for (const name of names) manifest.files[name] = await fingerprint(join(folder, name));
  await writeFile(join(folder, ENTRIES.manifest), JSON.stringify(manifest, null, 2));
  await pipeline(zipOf(folder, [ENTRIES.manifest, ...names]), createWriteStream(path));
}

export function parseEntry<Schema extends z.ZodType>(name: string, data: unknown, schema: Schema) {
  const parsed = schema.safeParse(data, STOP_EARLY);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  throw new Error(`${name} is not valid at “${path.join(".")}”: ${message}`);
}

export async function readJson(folder: string, name: string): Promise<unknown> {
  const json = await readFile(join(folder, name), "utf8").catch(() => "");
  const excess = excessIn(json);
  if (excess !== undefined) throw new Error(`${name} ${excess}`);
  try {
    return JSON.parse(json);
  } catch {
    throw new Error(`${name} is missing, or is not JSON`);
  }
}

function largestBytes(name: string): number {
  if (name.startsWith("runs/")) return LARGEST_BUNDLE_BYTES;
  return name.startsWith("inputs/") ? LARGEST_BYTES.input : LARGEST_BYTES.json;
}

/** The reader holds each entry to the size that it declares, so sizes can be refused before anything is unpacked. */
async function entriesOf(zip: ZipReader): Promise<Map<string, Entry>> {
  if (zip.entryCount > MOST_ENTRIES) throw new Error(`it holds more than ${count(MOST_ENTRIES)} files`);
  const unpacked = new UnpackedSize(zip.fileSize, LARGEST_BUNDLE_BYTES);
  const entries = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) {
    const { fileName, uncompressedSize } = entry;
    const quoted = JSON.stringify(fileName.slice(0, QUOTED_NAME_LENGTH));
    if (entries.has(fileName)) throw new Error(`it holds ${quoted} twice`);
    unpacked.add(uncompressedSize);
    if (uncompressedSize > largestBytes(fileName))
      throw new Error(`${quoted} is larger than the limit of ${count(largestBytes(fileName) / 1e6)} MB`);
    entries.set(fileName, entry);
  }
  return entries;
}

async function extract(zip: ZipReader, entry: Entry, folder: string): Promise<string> {
  const path = join(folder, entry.fileName);
  await mkdir(dirname(path), { recursive: true });
  await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(path, { flags: "wx" }));
  return path;
}

async function manifestOf(zip: ZipReader, entry: Entry | undefined, folder: string): Promise<Manifest> {
  if (entry === undefined) throw new Error("it has no manifest, so it is not a replication bundle");
  await extract(zip, entry, folder);
  const manifest = await readJson(folder, ENTRIES.manifest);
  if (valueAt(manifest, "format") !== BUNDLE_FORMAT) throw new Error("it is not a replication bundle");
  if (Number(valueAt(manifest, "version")) > BUNDLE_VERSION)
    throw new Error("it was made by a newer Populace. Update to open it");
  return parseEntry(ENTRIES.manifest, manifest, manifestSchema);
}

/** Unpacks a stranger's zip into an empty folder, and returns its files, which are exactly those of its manifest. */
export async function unpack(path: string, folder: string): Promise<Set<string>> {
  const zip = await openPromise(path, { autoClose: false, strictFileNames: true });
  try {
    const entries = await entriesOf(zip);
    const listed = new Map(
      Object.entries((await manifestOf(zip, entries.get(ENTRIES.manifest), folder)).files),
    );
    entries.delete(ENTRIES.manifest);
    for (const name of new Set([...entries.keys(), ...listed.keys()])) {
      if (!isEntryName(name) || !listed.has(name))
        throw new Error(`${JSON.stringify(name.slice(0, QUOTED_NAME_LENGTH))} does not belong in it`);
      if (!entries.has(name)) throw new Error(`${name} is in the manifest, and is missing`);
    }
    for (const [name, entry] of entries) {
      const { sha256 } = await fingerprint(await extract(zip, entry, folder));
      if (sha256 !== listed.get(name)!.sha256)
        throw new Error(`${name} does not have the hash in the manifest, so it was changed or damaged`);
    }
    return new Set(entries.keys());
  } finally {
    zip.close();
  }
}
