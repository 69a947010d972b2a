import { createReadStream, readFileSync, statSync } from "node:fs";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { InputError } from "../../errors.ts";
import { badFile, causeOf, requireSize, type InputFile } from "../files.ts";
import { UnpackedSize } from "../unpacking.ts";
import { CUT_SMALLER, OsmData } from "./osm-data.ts";
import { readPbf } from "./pbf.ts";
import { readXml } from "./xml.ts";

export const LARGEST_MAP_BYTES = 1e9;
const LARGEST_XML_BYTES = 2e9;
const SNIFFED_BYTES = 64;
const GZIP_MAGIC = "\u001F\u008B";
const ZIP_MAGIC = "PK\u0003\u0004";

/** Reads `.osm.pbf`, `.osm` or `.osm.gz`, told apart by their content. */
export async function readOsm(file: InputFile, onProgress: (share: number) => void): Promise<OsmData> {
  requireSize(file, LARGEST_MAP_BYTES, CUT_SMALLER);
  const head = (await buffer(createReadStream(file.path, { end: SNIFFED_BYTES }))).toString("latin1");
  const data = new OsmData(file);
  try {
    if (head.includes("OSMHeader")) {
      readPbf(readFileSync(file.path), data, onProgress);
    } else if (head.startsWith(ZIP_MAGIC)) {
      throw new Error("it is a zip archive. Unpack it, or give it as the timetable if it is GTFS");
    } else if (head.startsWith(GZIP_MAGIC) || head.includes("<")) {
      const { size } = statSync(file.path);
      const source = createReadStream(file.path);
      // An error in either stream comes out of the last one.
      const chunks = head.startsWith(GZIP_MAGIC) ? pipeline(source, createGunzip(), () => undefined) : source;
      source.on("data", () => onProgress(source.bytesRead / size));
      await readXml(chunks, data, new UnpackedSize(size, LARGEST_XML_BYTES));
    } else {
      throw new Error("it is none of .osm.pbf, .osm and .osm.gz");
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw badFile(file, `cannot be read as an OpenStreetMap file: ${causeOf(error)}.`);
  }
  return data;
}
