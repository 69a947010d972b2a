import { scramble } from "../../kernel/random.ts";

const TWO_TO_32 = 2 ** 32;
const GOLDEN_RATIO_32 = 0x9e3779b9;

/** A uniform draw from 0 up to 1 that depends only on a key and one or two nodes. */
export function chance(key: number, node: number, other = 0): number {
  return (scramble(scramble(key ^ node) + Math.imul(other, GOLDEN_RATIO_32)) >>> 0) / TWO_TO_32;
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
  readonly #keys: Int32Array;

  constructor(size: number, seed: number) {
    this.#size = size;
    this.#columns = 2;
    while (this.#columns ** 2 < size) this.#columns *= 2;
    this.#rows = Math.ceil(size / this.#columns);
    this.#keys = Int32Array.from([1, 2, 3, 4], (index) => subkey(seed, index));
  }

  #columnShift(row: number, round: number): number {
    return scramble(row ^ this.#keys[round]!) & (this.#columns - 1);
  }

  #rowShift(column: number, round: number): number {
    return Math.floor(((scramble(column ^ this.#keys[round]!) >>> 0) * this.#rows) / TWO_TO_32);
  }

  /** The number at a place. */
  at(place: number): number {
    let row = Math.floor(place / this.#columns);
    let column = place - row * this.#columns;
    for (;;) {
      for (let round = 0; round < 4; round += 2) {
        column ^= this.#columnShift(row, round);
        row += this.#rowShift(column, round + 1);
        if (row >= this.#rows) row -= this.#rows;
      }
      const value = row * this.#columns + column;
      if (value < this.#size) return value;
    }
  }

  placeOf(value: number): number {
    let row = Math.floor(value / this.#columns);
    let column = value - row * this.#columns;
    for (;;) {
      for (let round = 2; round >= 0; round -= 2) {
        row -= this.#rowShift(column, round + 1);
        if (row < 0) row += this.#rows;
        column ^= this.#columnShift(row, round);
      }
      const place = row * this.#columns + column;
      if (place < this.#size) return place;
    }
  }
}
