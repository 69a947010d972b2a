import iconv from "iconv-lite";
import type { Bytes } from "../../bytes.ts";
import type { InputFile } from "../../files.ts";
import { requireFewColumns } from "../../table.ts";
import { labelCounter } from "../sheet.ts";

/** The numbers of SPSS's records, and of the extensions that matter here. */
const RECORDS = { variable: 2, labels: 3, document: 6, extension: 7, end: 999 };
const EXTENSIONS = {
  machine: 3,
  longNames: 13,
  longStrings: 14,
  encoding: 20,
  longLabels: 21,
  longMissing: 22,
};
const CONTINUATION = -1;
const DOCUMENT_LINE_BYTES = 80;
const CODE_PAGE_AT = 28;
const UTF8_CODE_PAGE = 65_001;
/** A string of over 255 bytes is stored as one variable for every 252 bytes of its width. */
const SEGMENT_WIDTH = 252;
export const SLOT_BYTES = 8;
/** Room for 5,000 texts of 5,000 bytes each. */
const MOST_SEGMENTS = 100_000;
const SLOTS_IN_A_SEGMENT = 32;
const MOST_MISSING_VALUES = 3;

export interface SavVariable {
  name: string;
  question: string;
  /** In bytes, for each of a string's segments. A number has none. */
  widths: number[];
  format: number;
  labels: Map<string, string>;
  missing: string[];
  missingRange?: [low: number, high: number];
}

interface Declared {
  name: Buffer;
  question: Buffer;
  width: number;
  format: number;
  hasRange: boolean;
  missing: Buffer[];
  labels: [value: Buffer, label: Buffer][];
}

/** A string goes on over several slots, of which only the first declares it. */
type Slot = Declared | null;

const roundedUp = (length: number, step: number) => Math.ceil(length / step) * step;
const counted = (bytes: Bytes) => bytes.take(bytes.signed(4));

function* times<Item>(count: number, read: () => Item): Generator<Item> {
  for (let done = 0; done < count; done++) yield read();
}

function readVariable(bytes: Bytes): Slot {
  const [width, hasQuestion, missingCount, format] = [...times(5, () => bytes.signed(4))] as number[];
  const name = bytes.take(SLOT_BYTES);
  const length = hasQuestion ? bytes.signed(4) : 0;
  const question = bytes.take(roundedUp(length, 4)).subarray(0, length);
  if (Math.abs(missingCount!) > MOST_MISSING_VALUES || width! < CONTINUATION || width! > 255)
    throw bytes.damaged("a variable is declared wrongly");
  const missing = [...times(Math.abs(missingCount!), () => bytes.take(SLOT_BYTES))];
  if (width === CONTINUATION) return null;
  return {
    name,
    question,
    width: width!,
    format: format! >> 16,
    hasRange: missingCount! < 0,
    missing,
    labels: [],
  };
}

function readLabels(bytes: Bytes, slots: Slot[], countLabels: (labels: number) => void): void {
  const count = bytes.signed(4);
  countLabels(count);
  const labels = [
    ...times(count, (): [Buffer, Buffer] => {
      const [value, length] = [bytes.take(SLOT_BYTES), bytes.unsigned(1)];
      return [value, bytes.take(roundedUp(length + 1, SLOT_BYTES) - 1).subarray(0, length)];
    }),
  ];
  bytes.take(4);
  for (const slot of times(bytes.signed(4), () => slots[bytes.signed(4) - 1])) {
    if (slot === undefined) throw bytes.damaged("it has labels for a variable that it lacks");
    if (slot !== null) slot.labels = labels;
  }
}

function readRecords(file: InputFile, bytes: Bytes) {
  const slots: Slot[] = [];
  const declared: Declared[] = [];
  const extensions = new Map<number, Buffer>();
  const countLabels = labelCounter(file);
  const addSlot = (slot: Slot) => {
    if (slot !== null) declared.push(slot);
    if (declared.length > MOST_SEGMENTS || slots.push(slot) > SLOTS_IN_A_SEGMENT * MOST_SEGMENTS)
      requireFewColumns(file, slots.length);
  };
  const addExtension = (kind: number, content: Buffer) =>
    Object.values(EXTENSIONS).includes(kind) && extensions.set(kind, content);
  for (let record = bytes.signed(4); record !== RECORDS.end; record = bytes.signed(4)) {
    if (record === RECORDS.variable) addSlot(readVariable(bytes));
    else if (record === RECORDS.labels) readLabels(bytes, slots, countLabels);
    else if (record === RECORDS.document) bytes.take(bytes.signed(4) * DOCUMENT_LINE_BYTES);
    else if (record === RECORDS.extension)
      addExtension(bytes.signed(4), bytes.take(bytes.signed(4) * bytes.signed(4)));
    else throw bytes.damaged(`it has a record of the unknown type ${record}`);
  }
  bytes.take(4);
  const extension = (name: keyof typeof EXTENSIONS) => extensions.get(EXTENSIONS[name]) ?? Buffer.alloc(0);
  return { slots, declared, extension };
}

function encodingIn(named: Buffer, machine: Bytes): string {
  const codePage = machine.has(CODE_PAGE_AT + 4) && machine.take(CODE_PAGE_AT) && machine.signed(4);
  const stated = [named.toString(), codePage === UTF8_CODE_PAGE ? "utf-8" : `cp${codePage}`];
  return stated.find((name) => iconv.encodingExists(name)) ?? "windows-1252";
}

/** Reads all that comes between the header of a .sav file and its cases. */
export function readDictionary(file: InputFile, bytes: Bytes, weightSlot: number) {
  const { slots, declared, extension } = readRecords(file, bytes);
  const encoding = encodingIn(extension("encoding"), bytes.within(extension("machine")));
  const decode = (text: Buffer) => iconv.decode(text, encoding).replaceAll("\0", "").trim();
  const pairsIn = (text: Buffer) =>
    new Map(
      decode(text)
        .split("\t")
        .map((pair) => pair.split("=") as [string, string]),
    );
  const [longNames, longWidths] = [pairsIn(extension("longNames")), pairsIn(extension("longStrings"))];
  const nameOf = ({ name }: Declared) => longNames.get(decode(name)) ?? decode(name);

  // Many variables can share one set of labels, and each gets a copy.
  const countLabels = labelCounter(file);
  const variables: SavVariable[] = [];
  for (let index = 0; index < declared.length;) {
    const own = declared[index]!;
    const count = Math.max(1, Math.ceil(Number(longWidths.get(decode(own.name))) / SEGMENT_WIDTH) || 1);
    const valueOf = (value: Buffer) => (own.width > 0 ? decode(value) : String(bytes.within(value).float(8)));
    const missing = own.missing.map(valueOf);
    countLabels(own.labels.length);
    variables.push({
      name: nameOf(own),
      question: decode(own.question),
      widths: own.width > 0 ? declared.slice(index, index + count).map(({ width }) => width) : [],
      format: own.format,
      labels: new Map(own.labels.map(([value, label]) => [valueOf(value), decode(label)])),
      missing: missing.slice(own.hasRange ? 2 : 0),
      missingRange: own.hasRange ? [Number(missing[0]), Number(missing[1])] : undefined,
    });
    index += count;
  }

  const named = new Map(variables.map((variable) => [variable.name, variable]));
  for (const part = bytes.within(extension("longLabels")); part.has(1);) {
    const variable = named.get(decode(counted(part)));
    part.skip(4);
    const count = part.signed(4);
    countLabels(count);
    for (const [value, label] of times(count, () => [counted(part), counted(part)].map(decode)))
      variable?.labels.set(value!, label!);
  }
  for (const part = bytes.within(extension("longMissing")); part.has(1);) {
    const [variable, count, length] = [named.get(decode(counted(part))), part.unsigned(1), part.signed(4)];
    if (count > MOST_MISSING_VALUES) throw bytes.damaged("a variable is declared wrongly");
    for (const value of times(count, () => decode(part.take(length)))) variable?.missing.push(value);
  }
  const weight = slots[weightSlot - 1];
  return { variables, decode, weight: weight ? nameOf(weight) : undefined };
}
