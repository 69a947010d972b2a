import type { TokenMeter } from "../language-model.ts";

type Counter = "readMilliseconds" | "writeMilliseconds";

/** Meters work that may overlap. Time is split evenly among what is running, so that none counts twice. */
export class Stopwatch {
  readonly #meter: TokenMeter;
  readonly #running: Counter[] = [];
  #bookedUntil = 0;

  constructor(meter: TokenMeter) {
    this.#meter = meter;
  }

  get running(): number {
    return this.#running.length;
  }

  async time(counter: Counter, work: () => Promise<unknown>): Promise<void> {
    this.#book();
    this.#running.push(counter);
    try {
      await work();
    } finally {
      this.#book();
      this.#running.splice(this.#running.indexOf(counter), 1);
    }
  }

  #book(): void {
    const now = performance.now();
    for (const counter of this.#running) this.#meter[counter] += (now - this.#bookedUntil) / this.running;
    this.#bookedUntil = now;
  }
}
