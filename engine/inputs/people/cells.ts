import { isMeasurable, markShownBy, plainNumberOf, type DecimalMark } from "./numbers.ts";

export type Codes = Uint8Array | Uint16Array | Uint32Array;

export const EMPTY = 0;
/** The code of a cell whose value is in `numbers`. */
export const UNLISTED = 1;
/** Past this many different values, numbers are kept as numbers, since a list of their texts would fill the memory. */
const MOST_LISTED = 2000;
const FIRST_CAPACITY = 1024;

/** A column's cells: each different text once, and for each row its place in that list. */
export interface Cells {
  texts: string[];
  codes: Codes;
  numbers?: Float64Array;
  /** How many digits each of `numbers` had after its mark, since 1.200 can be read anew and 1.2 cannot. */
  decimals?: Uint8Array;
  /** The first that one of its numbers showed. */
  mark?: DecimalMark;
}

export function codesFor(texts: number, rows: number): Codes {
  return new (texts <= 2 ** 8 ? Uint8Array : texts <= 2 ** 16 ? Uint16Array : Uint32Array)(rows);
}

function copyInto<Numbers extends Codes | Float64Array>(larger: Numbers, old?: ArrayLike<number>): Numbers {
  larger.set(old ?? []);
  return larger;
}

export class CellWriter {
  readonly texts = ["", ""];
  readonly #known = new Map<string | number, number>([["", EMPTY]]);
  readonly #mostListed: number;
  #codes = codesFor(0, FIRST_CAPACITY);
  #numbers: Float64Array | undefined;
  #decimals: Uint8Array | undefined;
  #mark: DecimalMark | undefined;

  constructor(mostListed = MOST_LISTED) {
    this.#mostListed = mostListed;
  }

  /** A row that is never set is empty. */
  set(row: number, cell: string | number): void {
    if (row >= this.#codes.length) this.#reserve(2 * row);
    const isUnlisted = this.texts.length > this.#mostListed && this.#setNumber(row, cell);
    const code = isUnlisted ? UNLISTED : (this.#known.get(cell) ?? this.#add(cell));
    this.#codes[row] = code;
  }

  #reserve(rows: number): void {
    this.#codes = copyInto(codesFor(this.texts.length, rows), this.#codes);
    this.#numbers &&= copyInto(new Float64Array(rows), this.#numbers);
    this.#decimals &&= copyInto(new Uint8Array(rows), this.#decimals);
  }

  /** False for what is not a plain number. */
  #setNumber(row: number, cell: string | number): boolean {
    const value = typeof cell === "number" ? cell : plainNumberOf(cell, this.#mark);
    if (!isMeasurable(value)) return false;
    this.#numbers ??= new Float64Array(this.#codes.length);
    this.#decimals ??= new Uint8Array(this.#codes.length);
    this.#numbers[row] = value;
    const markAt = typeof cell === "number" ? -1 : cell.indexOf(this.#mark ?? ".");
    if (markAt >= 0) this.#decimals[row] = String(cell).length - markAt - 1;
    return true;
  }

  #add(cell: string | number): number {
    const isNumber = typeof cell === "number";
    // A slice of a string keeps the whole alive, so this one is copied.
    const own = isNumber ? cell : Buffer.from(cell).toString();
    const text = isNumber ? String(cell).replace(".", this.#mark ?? ".") : String(own).trim().normalize();
    this.#mark ??= isNumber ? "." : markShownBy(text);
    const code = this.#known.get(text) ?? this.texts.push(text) - 1;
    this.#known.set(own, code).set(text, code);
    if (code === 2 ** 8 || code === 2 ** 16) this.#reserve(this.#codes.length);
    return code;
  }

  finish(rows: number): Cells {
    if (rows > this.#codes.length) this.#reserve(rows);
    const [codes, numbers] = [this.#codes.subarray(0, rows), this.#numbers?.subarray(0, rows)];
    return {
      texts: this.texts,
      codes,
      numbers,
      decimals: this.#decimals?.subarray(0, rows),
      mark: this.#mark,
    };
  }
}

export function textAt({ texts, codes, numbers, decimals, mark }: Cells, row: number): string {
  if (codes[row] !== UNLISTED) return texts[codes[row]!]!;
  const text = decimals?.[row] ? numbers![row]!.toFixed(decimals[row]) : String(numbers![row]);
  return text.replace(".", mark ?? ".");
}

/** The same cells, with every value in the list of texts. */
export function allListed(cells: Cells): Cells {
  if (cells.numbers === undefined) return cells;
  const writer = new CellWriter(Infinity);
  for (const row of cells.codes.keys()) writer.set(row, textAt(cells, row));
  return writer.finish(cells.codes.length);
}
