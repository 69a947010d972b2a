import { DEEPEST, depthIn, STANCE_BITS } from "./stances.ts";
import { DRAWS } from "./transitions.ts";

/** Letters are sorted into so many districts of neighbouring nodes. One hand serves a whole district, so none needs a lock. */
export const DISTRICTS = 256;
const FIRST_CAPACITY = 1 << 10;
const SHIFT = { told: 15, kind: 17, depth: 21 };
const KIND_BITS = 0b1111;

/** All of a message but its listener and its draw, in one number. */
export function contentOf(speakerState: number, speakerKind: number): number {
  const depth = Math.min(DEEPEST, depthIn(speakerState) + 1);
  return ((speakerState & STANCE_BITS) << SHIFT.told) | (speakerKind << SHIFT.kind) | (depth << SHIFT.depth);
}

export const drawOf = (letter: number) => letter & (DRAWS - 1);
export const toldOf = (letter: number) => (letter >>> SHIFT.told) & STANCE_BITS;
export const speakerKindOf = (letter: number) => (letter >>> SHIFT.kind) & KIND_BITS;
/** That of the listener's stance, if the letter changes it. */
export const depthOf = (letter: number) => letter >>> SHIFT.depth;

/** Pairs of a listener and a letter, in shared memory. Within a district they are in the order of sending. */
export interface Mail {
  pairs: Int32Array;
  districtStarts: Int32Array;
}

/** Collects the letters that one hand sends in one wave. */
export class Outbox {
  readonly #districtShift: number;
  #sent = new Int32Array(FIRST_CAPACITY);
  #sorted = new Int32Array(new SharedArrayBuffer(0));
  #length = 0;

  constructor(agents: number) {
    this.#districtShift = Math.max(0, Math.ceil(Math.log2(agents / DISTRICTS)));
  }

  send(listener: number, letter: number): void {
    if (this.#length === this.#sent.length) {
      const larger = new Int32Array(2 * this.#length);
      larger.set(this.#sent);
      this.#sent = larger;
    }
    this.#sent[this.#length++] = listener;
    this.#sent[this.#length++] = letter;
  }

  /** The mail is good until the outbox is next emptied. */
  empty(): Mail {
    const [sent, length, shift] = [this.#sent, this.#length, this.#districtShift];
    if (this.#sorted.length < length) this.#sorted = new Int32Array(new SharedArrayBuffer(sent.byteLength));
    const pairs = this.#sorted;
    const districtStarts = new Int32Array(DISTRICTS + 1);
    for (let at = 0; at < length; at += 2) districtStarts[(sent[at]! >>> shift) + 1]! += 2;
    for (let district = 0; district < DISTRICTS; district++)
      districtStarts[district + 1]! += districtStarts[district]!;
    const next = districtStarts.slice();
    for (let at = 0; at < length; at += 2) {
      const district = sent[at]! >>> shift;
      const to = next[district]!;
      pairs[to] = sent[at]!;
      pairs[to + 1] = sent[at + 1]!;
      next[district] = to + 2;
    }
    this.#length = 0;
    return { pairs, districtStarts };
  }
}
