import { gzipSync } from "node:zlib";
import { gunzipStored } from "../../inputs/unpacking.ts";
import type { LedgerKey } from "../ledger.ts";

/** A surrogate's probabilities are rounded to whole parts of this before they apply, so that the record is exact. */
const PARTS = 10_000;
/** A crowd asks millions at one instant, so they are packed as they come. */
const MOST_UNPACKED_CELLS = 1 << 18;
/** The largest buffer that Electron gives. */
const LARGEST_PAGE_BYTES = 2e9;
const FASTEST = { level: 1 };

/** A surrogate's answers at one instant, in the order of asking: question, agent, occurrence, options and their weights. */
export interface AnswerPage {
  time: number;
  questions: string[];
  /** 32-bit numbers, in one or more gzip members. */
  cells: Uint8Array;
}

export const inParts = (probabilities: number[]) => probabilities.map((each) => Math.round(each * PARTS));

/** Far too many for the ledger, they are kept so that a replay needs no surrogate, and holds in later releases. */
export class PageWriter {
  readonly #written: AnswerPage[] = [];
  #open = { time: 0, questions: [] as string[], cells: [] as number[], packed: [] as Buffer[] };

  add({ time, question, agent, occurrence }: LedgerKey, weights: readonly number[]): void {
    if (time !== this.#open.time) this.#turnTo(time);
    const { questions, cells } = this.#open;
    if (!questions.includes(question)) questions.push(question);
    cells.push(questions.indexOf(question), agent, occurrence, weights.length, ...weights);
    if (cells.length >= MOST_UNPACKED_CELLS) this.#pack();
  }

  #pack(): void {
    const { cells, packed } = this.#open;
    if (cells.length > 0) packed.push(gzipSync(Int32Array.from(cells), FASTEST));
    cells.length = 0;
  }

  #turnTo(next: number): void {
    this.#pack();
    const { time, questions, packed } = this.#open;
    if (packed.length > 0) this.#written.push({ time, questions, cells: Buffer.concat(packed) });
    this.#open = { time: next, questions: [], cells: [], packed: [] };
  }

  /** Only between instants. */
  drain(): AnswerPage[] {
    this.#turnTo(this.#open.time);
    return this.#written.splice(0);
  }
}

/** Must be asked for every decision of an instant, in order. It gives nothing for one that the surrogate did not make. */
export function pageReader(pageAt: (time: number) => AnswerPage | undefined) {
  let open = { time: -1, questions: [] as string[], cells: new Int32Array(), at: 0 };
  return ({ time, question, agent, occurrence }: LedgerKey): number[] | undefined => {
    if (time !== open.time) {
      const page = pageAt(time);
      const bytes = new Uint8Array(
        page ? gunzipStored("A page of answers", page.cells, LARGEST_PAGE_BYTES) : [],
      );
      open = {
        time,
        questions: page?.questions ?? [],
        cells: new Int32Array(bytes.buffer, 0, Math.floor(bytes.length / Int32Array.BYTES_PER_ELEMENT)),
        at: 0,
      };
    }
    const { questions, cells, at } = open;
    if (questions[cells[at]!] !== question || cells[at + 1] !== agent || cells[at + 2] !== occurrence)
      return undefined;
    open.at = at + 4 + cells[at + 3]!;
    return Array.from(cells.subarray(at + 4, open.at));
  };
}
