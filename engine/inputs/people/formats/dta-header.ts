import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import type { Bytes } from "../../bytes.ts";
import { badFile, type InputFile } from "../../files.ts";
import { requireFewColumns } from "../../table.ts";

/** A number is the width of a string. */
export type DtaType = "byte" | "int" | "long" | "float" | "double" | "strL" | number;

const RELEASES = [113, 114, 115, 117, 118, 119];
const FIRST_TAGGED = 117;
const FIRST_UNICODE = 118;
const OLD_TYPES: Record<number, DtaType> = {
  251: "byte",
  252: "int",
  253: "long",
  254: "float",
  255: "double",
};
const TYPES: Record<number, DtaType> = {
  32_768: "strL",
  65_526: "double",
  65_527: "float",
  65_528: "long",
  65_529: "int",
  65_530: "byte",
};
const LONGEST_STRING = 2045;
const MAP_BYTES = 14 * 8;
const OLD_LABEL_AND_DATE_BYTES = 81 + 18;
const OLD_LITTLE_ENDIAN = 2;

/** What differs between Stata's releases. */
export class Release {
  readonly number: number;
  readonly isTagged: boolean;
  readonly nameBytes: number;
  readonly #bytes: Bytes;

  constructor(file: InputFile, bytes: Bytes) {
    this.#bytes = bytes;
    this.isTagged = bytes.peek(1) === "<";
    this.pass("<stata_dta><header><release>");
    this.number = this.isTagged ? Number(bytes.take(3).toString()) : bytes.unsigned(1);
    if (!RELEASES.includes(this.number) || this.isTagged !== this.number >= FIRST_TAGGED)
      throw badFile(
        file,
        `is in Stata's format ${this.number}, and only 113 to 119 can be read. Save it with saveold.`,
      );
    this.nameBytes = this.isUnicode ? 129 : 33;
  }

  get isUnicode(): boolean {
    return this.number >= FIRST_UNICODE;
  }

  /** Passes over tags, in the releases that have them. */
  pass(tags: string): void {
    if (this.isTagged && this.#bytes.take(tags.length).toString("latin1") !== tags)
      throw this.#bytes.damaged(`${tags} is not where it belongs`);
  }

  /** Text ends at its first zero. Releases before 118 name no encoding, and other programs write UTF-8 into them. */
  decode(text: Buffer): string {
    const end = text.indexOf(0);
    const own = end < 0 ? text : text.subarray(0, end);
    return iconv.decode(own, isUtf8(own) ? "utf-8" : "windows-1252");
  }
}

function readCounts(bytes: Bytes, release: Release) {
  release.pass("</release><byteorder>");
  const order = bytes.take(3);
  bytes.isLittleEndian = release.isTagged ? order.toString() === "LSF" : order[0] === OLD_LITTLE_ENDIAN;
  release.pass("</byteorder><K>");
  const width = bytes.unsigned(release.number === 119 ? 4 : 2);
  release.pass("</K><N>");
  const rows = bytes.unsigned(release.isUnicode ? 8 : 4);
  if (release.isTagged) {
    release.pass("</N><label>");
    bytes.take(bytes.unsigned(release.isUnicode ? 2 : 1));
    release.pass("</label><timestamp>");
    bytes.take(bytes.unsigned(1));
    release.pass("</timestamp></header><map>");
    bytes.take(MAP_BYTES);
    release.pass("</map>");
  } else bytes.take(OLD_LABEL_AND_DATE_BYTES);
  return { width, rows };
}

function passCharacteristics(bytes: Bytes, release: Release): void {
  release.pass("<characteristics>");
  if (release.isTagged) {
    while (bytes.peek(4) === "<ch>") {
      release.pass("<ch>");
      bytes.take(bytes.unsigned(4));
      release.pass("</ch>");
    }
  } else {
    for (let kind = 1; kind !== 0; bytes.take(bytes.unsigned(4))) kind = bytes.unsigned(1);
  }
  release.pass("</characteristics>");
}

/** Reads all that comes before the observations of a .dta file. */
export function readHeader(file: InputFile, bytes: Bytes, release: Release) {
  const { width, rows } = readCounts(bytes, release);
  requireFewColumns(file, width);
  const section = <Item>(tag: string, read: () => Item, length = width) => {
    release.pass(`<${tag}>`);
    const items = Array.from({ length }, read);
    release.pass(`</${tag}>`);
    return items;
  };
  const texts = (tag: string, length: number) => section(tag, () => release.decode(bytes.take(length)));
  const types = section("variable_types", () => {
    const code = bytes.unsigned(release.isTagged ? 2 : 1);
    const type = (release.isTagged ? TYPES : OLD_TYPES)[code] ?? code;
    if (type === 0 || Number(type) > LONGEST_STRING)
      throw bytes.damaged(`a variable has the unknown type ${code}`);
    return type;
  });
  const names = texts("varnames", release.nameBytes);
  section("sortlist", () => bytes.take(release.number === 119 ? 4 : 2), width + 1);
  const formats = texts("formats", release.isUnicode ? 57 : release.number === 113 ? 12 : 49);
  const labelSets = texts("value_label_names", release.nameBytes);
  const questions = texts("variable_labels", release.isUnicode ? 321 : 81);
  passCharacteristics(bytes, release);
  const variables = types.map((type, index) => ({
    type,
    name: names[index]!,
    format: formats[index]!,
    labelSet: labelSets[index]!,
    question: questions[index]!,
  }));
  return { rows, variables };
}
