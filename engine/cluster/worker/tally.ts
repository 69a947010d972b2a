const WINDOW_SECONDS = 10;

const second = () => Math.floor(performance.now() / 1000);

/** A running total, and how fast it has grown lately. */
export class Tally {
  total = 0;
  readonly #bySecond = new Map<number, number>();

  add(amount: number): void {
    this.total += amount;
    this.#bySecond.set(second(), (this.#bySecond.get(second()) ?? 0) + amount);
  }

  get perSecond(): number {
    let recent = 0;
    for (const [when, amount] of this.#bySecond) {
      if (when > second() - WINDOW_SECONDS) recent += amount;
      else this.#bySecond.delete(when);
    }
    return recent / WINDOW_SECONDS;
  }
}
