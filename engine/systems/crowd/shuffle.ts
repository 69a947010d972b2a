import { GOLDEN_RATIO_32, scramble } from "../../kernel/random.ts";

const TWO_TO_32 = 2 ** 32;

/** A uniform draw from 0 up to 1 that depends only on a key and one or two nodes. */
export function chance(key: number, node: number, other = 0): number {
  return (scramble((scramble(key ^ node) + Math.imul(other, GOLDEN_RATIO_32)) | 0) >>> 0) / TWO_TO_32;
}

/** Another key from the same seed. */
export const subkey = (seed: number, index: number) =>
  scramble(scramble(seed) + Math.imul(index, GOLDEN_RATIO_32));

/**
 * A random order of the numbers below `size`, which is computed in either direction and never stored. It is a Feistel
 * network of four rounds on a grid that just covers them, applied again wherever it lands outside.
 */
export class Shuffle {
  readonly #size: number;
  /** A power of two. */
  readonly #columns: number;
  readonly #rows: number;
  /** Both are exact, since they divide by powers of two. */
  readonly #rowsPerPlace: number;
  readonly #rowsPerHash: number;
  readonly #keys: Int32Array;

  constructor(size: number, seed: number) {
    this.#size = size;
    let columns = 2;
    while (columns ** 2 < size) columns *= 2;
    this.#columns = columns | 0;
    this.#rows = Math.ceil(size / columns) | 0;
    this.#rowsPerPlace = 1 / this.#columns;
    this.#rowsPerHash = this.#rows / TWO_TO_32;
    this.#keys = Int32Array.from([1, 2, 3, 4], (index) => subkey(seed, index));
  }

  #columnShift(row: number, round: number): number {
    return scramble(row ^ this.#keys[round]!) & (this.#columns - 1);
  }

  #rowShift(column: number, round: number): number {
    return ((scramble(column ^ this.#keys[round]!) >>> 0) * this.#rowsPerHash) | 0;
  }

  /** Brings a row that is up to one turn below 0 back onto the grid. A branch here would be guessed wrongly half the time. */
  #wrapped(row: number): number {
    return (row + (this.#rows & (row >> 31))) | 0;
  }

  /** The number at a place. */
  at(place: number): number {
    let row = (place * this.#rowsPerPlace) | 0;
    let column = (place - row * this.#columns) | 0;
    for (;;) {
      column ^= this.#columnShift(row, 0);
      row = this.#wrapped(row + this.#rowShift(column, 1) - this.#rows);
      column ^= this.#columnShift(row, 2);
      row = this.#wrapped(row + this.#rowShift(column, 3) - this.#rows);
      const value = row * this.#columns + column;
      if (value < this.#size) return value;
    }
  }

  placeOf(value: number): number {
    let row = (value * this.#rowsPerPlace) | 0;
    let column = (value - row * this.#columns) | 0;
    for (;;) {
      row = this.#wrapped(row - this.#rowShift(column, 3));
      column ^= this.#columnShift(row, 2);
      row = this.#wrapped(row - this.#rowShift(column, 1));
      column ^= this.#columnShift(row, 0);
      const place = row * this.#columns + column;
      if (place < this.#size) return place;
    }
  }
}
