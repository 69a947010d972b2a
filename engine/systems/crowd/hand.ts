import type { Trade } from "../../kernel/crew.ts";
import { contentOf, depthOf, DISTRICTS, drawOf, Outbox, speakerKindOf, toldOf, type Mail } from "./post.ts";
import { Society, type Blueprint, type Luck } from "./society.ts";
import { REACHED, STANCE_BITS, STIRRED, withDepth } from "./stances.ts";
import { emptyTally, slotOf, type Tally } from "./tally.ts";

/** States are read four at a time where most are passed over. */
export const NODES_PER_WORD = 4;
const LETTERS_FETCHED = 128;
const ANY_STIRRED = STIRRED * 0x01010101;

export interface Brief {
  blueprint: Blueprint;
  /** A byte for each node. */
  states: SharedArrayBuffer;
  /** The states as the round found them. Where no speaker's can change, it is the same memory. */
  before: SharedArrayBuffer;
  /** A node whose letters are reported, or −1. */
  watched: number;
}

/** A message to the watched node. */
export interface Overheard {
  speaker: number;
  letter: number;
}

export type Sent = Mail & { overheard: Overheard[] };

/** Does one thread's share of each step of a crowd. */
export class Hand {
  readonly #society: Society;
  readonly #states: Uint8Array;
  readonly #before: Uint8Array;
  readonly #watched: number;
  readonly #outbox: Outbox;
  /** Never read. Storing there keeps the compiler from dropping a fetch. */
  readonly #fetched = new Int32Array(1);
  readonly #overheard: Overheard[] = [];

  constructor({ blueprint, states, before, watched }: Brief) {
    this.#society = new Society(blueprint);
    this.#states = new Uint8Array(states);
    this.#before = new Uint8Array(before);
    this.#watched = watched;
    this.#outbox = new Outbox(blueprint.agents);
  }

  /** Gives these nodes their starting stances. */
  seed(first: number, end: number): Tally {
    const society = this.#society;
    const tally = emptyTally();
    for (let node = first; node < end; node++) {
      const stance = society.startingStance(node);
      this.#states[node] = stance;
      tally.stances[stance]! += 1;
      if (node < society.influencers) tally.influencers[stance]! += 1;
    }
    return tally;
  }

  /** Keeps these words of states as they are, for the speakers of a new round. */
  remember(first: number, end: number): void {
    const [states, before] = [new Int32Array(this.#states.buffer), new Int32Array(this.#before.buffer)];
    for (let word = first; word < end; word++) {
      const four = states[word]!;
      before[word] = four;
      if (four & ANY_STIRRED) states[word] = four & ~ANY_STIRRED;
    }
  }

  /** The influencers at these places in the round's order speak. */
  speak(first: number, end: number, roundSeed: number): Sent {
    const luck = this.#society.luckOf(roundSeed);
    for (let place = first; place < end; place++) this.#address(luck.speakers.at(place), luck);
    return this.#collect();
  }

  /** The listeners in these words of states relay, if they do. */
  relay(first: number, end: number, roundSeed: number): Sent {
    const society = this.#society;
    const luck = society.luckOf(roundSeed);
    const words = new Int32Array(this.#before.buffer);
    for (let word = first; word < end; word++) {
      if (!(words[word]! & ANY_STIRRED)) continue;
      for (let node = word * NODES_PER_WORD; node < (word + 1) * NODES_PER_WORD; node++) {
        const wasStirred = (this.#before[node]! & STIRRED) !== 0;
        if (wasStirred && node >= society.influencers && luck.wouldRelay(node)) this.#address(node, luck);
      }
    }
    return this.#collect();
  }

  #address(speaker: number, luck: Luck): void {
    const society = this.#society;
    const content = contentOf(this.#before[speaker]!, society.kindOf(speaker));
    const degree = society.graph.degreeOf(speaker);
    for (let index = 0; index < degree; index++) {
      const listener = society.graph.contactOf(speaker, index) | 0;
      if (!society.reaches(speaker, listener)) continue;
      const letter = content | luck.drawFor(speaker, listener);
      this.#outbox.send(listener, letter);
      if (listener === this.#watched) this.#overheard.push({ speaker, letter });
    }
  }

  #collect(): Sent {
    return { ...this.#outbox.empty(), overheard: this.#overheard.splice(0) };
  }

  /** Delivers all hands' mail in the districts of this one, which is number `own` of as many as there are mails. */
  deliver(mails: Mail[], own: number): Tally {
    const tally = emptyTally();
    for (let district = own; district < DISTRICTS; district += mails.length) {
      for (const { pairs, districtStarts } of mails) {
        const end = districtStarts[district + 1]!;
        for (let first = districtStarts[district]!; first < end; first += 2 * LETTERS_FETCHED) {
          const stop = Math.min(end, first + 2 * LETTERS_FETCHED);
          this.#fetch(pairs, first, stop);
          for (let at = first; at < stop; at += 2) this.#hear(pairs[at]!, pairs[at + 1]!, tally);
        }
      }
    }
    return tally;
  }

  /** Reads all that these letters will need. With nothing to decide in between, the processor waits for many reads at once. */
  #fetch(pairs: Int32Array, first: number, end: number): void {
    const [society, states] = [this.#society, this.#states];
    let seen = 0;
    for (let at = first; at < end; at += 2) seen |= states[pairs[at]!]!;
    for (let at = first; at < end; at += 2)
      seen |= society.peek(pairs[at]!, speakerKindOf(pairs[at + 1]!), toldOf(pairs[at + 1]!));
    this.#fetched[0] = seen;
  }

  #hear(listener: number, letter: number, tally: Tally): void {
    const society = this.#society;
    const state = this.#states[listener]!;
    const held = state & STANCE_BITS;
    const told = toldOf(letter);
    const ended = society.stanceAfter(listener, held, speakerKindOf(letter), told, drawOf(letter));
    tally.bySpeaker[slotOf(speakerKindOf(letter), told, held, ended)]! += 1;
    tally.byListener[slotOf(society.kindOf(listener), told, held, ended)]! += 1;
    if (!(state & REACHED)) tally.reached[0]! += 1;
    if (ended === held) {
      this.#states[listener] = state | REACHED;
      return;
    }
    this.#states[listener] = withDepth(ended | REACHED | STIRRED, depthOf(letter));
    tally.changesByDepth[depthOf(letter)]! += 1;
    tally.stances[held]! -= 1;
    tally.stances[ended]! += 1;
    if (listener >= society.influencers) return;
    tally.influencers[held]! -= 1;
    tally.influencers[ended]! += 1;
  }
}

export const crowdWork: Trade<Brief, Hand> = { id: "crowd", train: (brief) => new Hand(brief) };
