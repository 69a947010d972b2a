import { unwrap, type Settled } from "../../errors.ts";
import type { Letter, Receipt } from "../run/outside-letters.ts";

/** Places in the memory that a run's thread shares with this one, since a busy thread reads no messages. */
export const DIAL = { hasLetters: 0, pace: 1 };

/** This side's handle on a run while a thread executes it. */
export class LiveRun {
  readonly dials = new Int32Array(
    new SharedArrayBuffer(Object.keys(DIAL).length * Int32Array.BYTES_PER_ELEMENT),
  );
  readonly #unread: Letter[] = [];
  readonly #unanswered = new Map<string, PromiseWithResolvers<Settled<Receipt> | undefined>>();
  readonly #onChange: (isOver: boolean) => void;

  constructor(onChange: (isOver: boolean) => void) {
    this.#onChange = onChange;
  }

  /** Gives nothing if the thread let go of the run first. The run's file then tells whether the letter got in. */
  async deliver(letter: Letter): Promise<Receipt | undefined> {
    if (!this.#unanswered.has(letter.request)) {
      this.#unanswered.set(letter.request, Promise.withResolvers());
      this.#unread.push(letter);
      Atomics.store(this.dials, DIAL.hasLetters, 1);
    }
    const settled = await this.#unanswered.get(letter.request)!.promise;
    return settled && unwrap(settled);
  }

  takeLetters(): Letter[] {
    Atomics.store(this.dials, DIAL.hasLetters, 0);
    return this.#unread.splice(0);
  }

  answer(request: string, receipt: Settled<Receipt>): void {
    this.#unanswered.get(request)?.resolve(receipt);
    this.#unanswered.delete(request);
  }

  noteProgress(): void {
    this.#onChange(false);
  }

  [Symbol.dispose](): void {
    this.#onChange(true);
    for (const { resolve } of this.#unanswered.values()) resolve(undefined);
  }
}

/** The runs that this process is executing, for whoever follows them from outside. */
export class LiveRuns {
  /** Hears of a run whenever it has moved on or stopped. It must return at once, and not throw. */
  onChange: ((run: string) => void) | undefined;
  readonly #runs = new Map<string, LiveRun>();
  #pace = 0;

  open(id: string): LiveRun {
    const run = new LiveRun((isOver) => {
      if (isOver) this.#runs.delete(id);
      this.onChange?.(id);
    });
    Atomics.store(run.dials, DIAL.pace, this.#pace);
    this.#runs.set(id, run);
    return run;
  }

  get(id: string): LiveRun | undefined {
    return this.#runs.get(id);
  }

  ids(): string[] {
    return [...this.#runs.keys()];
  }

  /** At most so many simulated seconds pass in a real one. 0 means no limit. */
  setPace(pace: number): void {
    this.#pace = pace;
    for (const { dials } of this.#runs.values()) Atomics.store(dials, DIAL.pace, pace);
  }
}
