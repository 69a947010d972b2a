/**
 * A record of what happens millions of times. Its rows hold only whole numbers of 32 bits, and those of one
 * instant are stored together. Like events they enter the digest, but nobody remembers or reacts to them.
 */
export interface Journal {
  id: string;
  /** The numbers in a row. */
  width: number;
}

/** The rows that one instant added to one journal, end to end. */
export type JournalPage = [time: number, journal: string, cells: Int32Array];

const FIRST_CAPACITY = 1024;

/** Collects the rows of one journal. */
export class JournalWriter {
  #cells = new Int32Array(FIRST_CAPACITY);
  #length = 0;

  add(row: readonly number[]): void {
    if (this.#length + row.length > this.#cells.length) {
      const larger = new Int32Array(2 * this.#cells.length);
      larger.set(this.#cells);
      this.#cells = larger;
    }
    for (const cell of row) this.#cells[this.#length++] = cell;
  }

  /** Hands over the rows since the last call. */
  take(): Int32Array {
    const cells = this.#cells.slice(0, this.#length);
    this.#length = 0;
    return cells;
  }
}
