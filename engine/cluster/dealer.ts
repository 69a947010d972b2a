import { sum } from "simple-statistics";

/** How far a worker may go past its share of the work, which spares groups a move for a small imbalance. */
const SLACK = 1.25;

export interface Seat {
  worker: string;
  /** How many groups it has now, and how many keep it busy. */
  inHand: number;
  capacity: number;
}

export interface Dealt<Item> {
  worker: string;
  group: string;
  items: Item[];
}

const load = ({ inHand, capacity }: Seat) => inHand / capacity;
const hasRoom = (seat: Seat) => load(seat) < 1;

/**
 * Deals groups of items to workers. A group goes back to the worker that had it last, whose model has read its
 * prefix. It moves only when that worker is gone, or has its fill while another has nothing to do.
 */
export class Dealer<Item> {
  readonly #waiting = new Map<string, Item[]>();
  readonly #homes = new Map<string, string>();

  add(group: string, items: Item[]): void {
    this.#waiting.set(group, [...(this.#waiting.get(group) ?? []), ...items]);
  }

  deal(given: Seat[]): Dealt<Item>[] {
    const work = this.#waiting.size + sum(given.map(({ inHand }) => inHand));
    const share = Math.min(1, (SLACK * work) / sum(given.map(({ capacity }) => capacity)));
    const seats = given.map((seat) => ({ ...seat, capacity: Math.ceil(share * seat.capacity) }));
    const byWorker = new Map<string | undefined, Seat>(seats.map((seat) => [seat.worker, seat]));
    const dealt: Dealt<Item>[] = [];
    const dealBy = (choose: (home: Seat | undefined) => Seat | undefined) => {
      for (const [group, items] of this.#waiting) {
        const seat = choose(byWorker.get(this.#homes.get(group)));
        if (seat === undefined || !hasRoom(seat)) continue;
        seat.inHand += 1;
        this.#homes.set(group, seat.worker);
        this.#waiting.delete(group);
        dealt.push({ worker: seat.worker, group, items });
      }
    };
    const emptiest = (among: Seat[]) =>
      among.reduce<Seat | undefined>(
        (best, seat) => (best && load(best) <= load(seat) ? best : seat),
        undefined,
      );

    dealBy((home) => home);
    dealBy((home) => (home ? undefined : emptiest(seats)));
    const idle = seats.filter(({ inHand }) => inHand === 0);
    dealBy(() => emptiest(idle));
    return dealt;
  }
}
