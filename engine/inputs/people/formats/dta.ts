import { Bytes, chunksOf, type OnRead } from "../../bytes.ts";
import type { InputFile } from "../../files.ts";
import { CellWriter, textAt } from "../cells.ts";
import { labelCounter, SheetWriter, type Sheet } from "../sheet.ts";
import { dateText } from "./dates.ts";
import { readHeader, Release, type DtaType } from "./dta-header.ts";

/** The top of each type's range stands for Stata's missing values: first `.`, then `.a` to `.z`, a step apart. */
const NUMBERS = {
  byte: { length: 1, missing: 101, step: 1 },
  int: { length: 2, missing: 32_741, step: 1 },
  long: { length: 4, missing: 2_147_483_621, step: 1 },
  float: { length: 4, missing: 2 ** 127, step: 2 ** 115 },
  double: { length: 8, missing: 2 ** 1023, step: 2 ** 1011 },
} as const;
type NumberType = keyof typeof NUMBERS;
const EXTENDED_MISSING = "abcdefghijklmnopqrstuvwxyz".split("").map((letter) => `.${letter}`);
const EPOCH = Date.UTC(1960, 0, 1);
const DAY_MILLISECONDS = 86_400_000;
const FLOAT_DIGITS = 7;
/** How many of the eight bytes that refer to a long string give its variable. The rest give its observation. */
const VARIABLE_BYTES: Record<number, number> = { 117: 4, 118: 2, 119: 3 };

function cellOf(value: number, type: NumberType): string | number {
  const { missing, step } = NUMBERS[type];
  if (!(value < missing)) return EXTENDED_MISSING[Math.round((value - missing) / step) - 1] ?? "";
  if (type !== "float" || Number.isInteger(value)) return value;
  // The 0.1 that was typed, and not the 0.10000000149 that was stored.
  const short = Number(value.toPrecision(FLOAT_DIGITS));
  return Math.fround(short) === value ? short : value;
}

function readerOf(bytes: Bytes, release: Release, type: DtaType, format: string): () => string | number {
  if (typeof type === "number") return () => release.decode(bytes.take(type));
  const first = VARIABLE_BYTES[release.number]!;
  if (type === "strL") return () => `${bytes.unsigned(first)}:${bytes.unsigned(8 - first)}`;
  const unit = /^%-?t?d/.test(format) ? DAY_MILLISECONDS : Number(/^%-?tc/i.test(format));
  const isWhole = type !== "float" && type !== "double";
  return () => {
    const cell = cellOf(
      isWhole ? bytes.signed(NUMBERS[type].length) : bytes.float(NUMBERS[type].length),
      type,
    );
    return unit > 0 && typeof cell === "number" ? dateText(EPOCH + unit * cell) : cell;
  };
}

function readLongStrings(bytes: Bytes, release: Release): Map<string, string> {
  const strings = new Map<string, string>();
  release.pass("</data><strls>");
  while (release.isTagged && bytes.peek(3) === "GSO") {
    release.pass("GSO");
    const reference = `${bytes.unsigned(4)}:${bytes.unsigned(release.isUnicode ? 8 : 4)}`;
    bytes.take(1);
    strings.set(reference, release.decode(bytes.take(bytes.unsigned(4))));
  }
  release.pass("</strls>");
  return strings;
}

function readLabelSets(file: InputFile, bytes: Bytes, release: Release) {
  const countLabels = labelCounter(file);
  const sets = new Map<string, Map<string, string>>();
  release.pass("<value_labels>");
  while (release.isTagged ? bytes.peek(5) === "<lbl>" : bytes.has(1)) {
    release.pass("<lbl>");
    bytes.take(4);
    const name = release.decode(bytes.take(release.nameBytes + 3));
    const [count, textBytes] = [bytes.unsigned(4), bytes.unsigned(4)];
    countLabels(count);
    const [offsets, values] = [bytes.within(bytes.take(4 * count)), bytes.within(bytes.take(4 * count))];
    const text = bytes.take(textBytes);
    const labels = new Map<number, string>();
    let unread = textBytes;
    const labelAt = (offset: number) => {
      if (labels.has(offset)) return labels.get(offset)!;
      const label = release.decode(text.subarray(offset));
      if ((unread -= label.length) < 0) throw bytes.damaged("its value labels overlap");
      labels.set(offset, label);
      return label;
    };
    const entry = () => [String(cellOf(values.signed(4), "long")), labelAt(offsets.unsigned(4))] as const;
    sets.set(name, new Map(Array.from({ length: count }, entry)));
    release.pass("</lbl>");
  }
  release.pass("</value_labels>");
  return sets;
}

/** Stata's files, from Stata 8 on. */
export function readDta(file: InputFile, onRead: OnRead): Sheet {
  using bytes = new Bytes(file, chunksOf(file, onRead));
  const release = new Release(file, bytes);
  const { rows, variables } = readHeader(file, bytes, release);
  const writer = new SheetWriter(file, "row");
  const columns = variables.map(({ name, question, type, format }) => {
    const own = writer.addColumn({ name, question, missing: EXTENDED_MISSING });
    // Long strings come after the data, which only refer to them.
    return {
      own,
      cells: type === "strL" ? new CellWriter() : own,
      read: readerOf(bytes, release, type, format),
    };
  });
  release.pass("<data>");
  for (let line = 1; line <= rows; line++) {
    const row = writer.addRow(line);
    for (const { cells, read } of columns) cells.set(row, read());
  }
  const strings = readLongStrings(bytes, release);
  for (const { own, cells } of columns.filter((column) => column.own !== column.cells)) {
    const references = cells.finish(rows);
    for (let row = 0; row < rows; row++) own.set(row, strings.get(textAt(references, row)) ?? "");
  }
  const sets = readLabelSets(file, bytes, release);
  for (const [index, { labelSet }] of variables.entries())
    writer.variables[index]!.labels = sets.get(labelSet);
  return writer.finish();
}
