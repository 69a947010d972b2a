import { buffer } from "node:stream/consumers";
import { openPromise, type Entry, type ZipFile } from "yauzl";
import { badFile, causeOf, decodeText, requireSize, type InputFile } from "../files.ts";
import { readTable } from "../table.ts";
import { UnpackedSize } from "../unpacking.ts";

const LARGEST_ZIP_BYTES = 500e6;
const LARGEST_TABLE_BYTES = 500e6;
const MOST_ENTRIES = 1000;

export interface FeedRow {
  /** The cell under a column, or "" where there is none. */
  get(column: string): string;
  /** An error that names the file, the row and the value. */
  bad(column: string, expected: string): Error;
}

/** The tables in a GTFS zip, at its top or in a folder. */
export class Feed {
  readonly file: InputFile;
  readonly #zip: ZipFile;
  readonly #entries: Map<string, Entry>;

  private constructor(file: InputFile, zip: ZipFile, entries: Map<string, Entry>) {
    this.file = file;
    this.#zip = zip;
    this.#entries = entries;
  }

  static async open(file: InputFile): Promise<Feed> {
    requireSize(file, LARGEST_ZIP_BYTES);
    let zip: ZipFile | undefined;
    try {
      zip = await openPromise(file.path, { autoClose: false });
      if (zip.entryCount > MOST_ENTRIES) throw new Error(`it holds more than ${MOST_ENTRIES} files`);
      const entries = new Map<string, Entry>();
      const unpacked = new UnpackedSize(zip.fileSize);
      for await (const entry of zip.eachEntry()) {
        unpacked.add(entry.uncompressedSize);
        const name = entry.fileName
          .split("/")
          .at(-1)!
          .toLowerCase()
          .replace(/\.csv$/, ".txt");
        if (name === "stop_times.txt" && entries.has(name)) throw new Error("it holds more than one feed");
        entries.set(name, entry);
      }
      return new Feed(file, zip, entries);
    } catch (error) {
      zip?.close();
      throw badFile(file, `cannot be read as a GTFS zip: ${causeOf(error)}.`);
    }
  }

  has(table: string): boolean {
    return (this.#entries.get(table)?.uncompressedSize ?? 0) > 0;
  }

  async forEach(table: string, required: string[], visit: (row: FeedRow) => void): Promise<void> {
    const entry = this.#entries.get(table);
    if (entry === undefined) throw badFile(this.file, `is not a whole GTFS feed: it has no ${table}.`);
    const part = { name: `${table} in ${this.file.name}` };
    // The zip reader stops if the data outgrows the size that is stated here.
    if (entry.uncompressedSize > LARGEST_TABLE_BYTES) {
      throw badFile(part, `unpacks to more than the limit of ${LARGEST_TABLE_BYTES / 1e6} MB.`);
    }
    const bytes = await this.#zip
      .openReadStreamPromise(entry)
      .then(buffer)
      .catch((error: unknown) => {
        throw badFile(part, `is damaged: ${causeOf(error)}.`);
      });

    const rows = readTable(part, decodeText(part, bytes));
    const columns = new Map(rows.header.map((name, index) => [name.toLowerCase(), index]));
    const missing = required.find((column) => !columns.has(column));
    if (missing !== undefined) throw badFile(part, `has no column ${missing}.`);
    rows.forEach(({ number, cells }) => {
      const get = (column: string) => cells[columns.get(column) ?? -1] ?? "";
      const bad = (column: string, expected: string) =>
        badFile(part, `has “${get(column)}” for ${column} in row ${number}, which is not ${expected}.`);
      visit({ get, bad });
    });
  }

  [Symbol.dispose](): void {
    this.#zip.close();
  }
}
