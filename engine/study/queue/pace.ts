const WINDOW_MILLISECONDS = 120_000;
const SAMPLE_EVERY_MILLISECONDS = 500;
const SHORTEST_SPAN_MILLISECONDS = 1000;

interface Reading {
  at: number;
  /** How much of the study is done, from 0 to 1. */
  share: number;
  decisions: number;
}

/** How fast a running study has gone lately. */
export class Pace {
  readonly #readings: Reading[] = [];

  note(reading: Reading): void {
    const last = this.#readings.at(-1);
    if (last !== undefined && reading.at - last.at < SAMPLE_EVERY_MILLISECONDS) return;
    this.#readings.push(reading);
    while (this.#readings.length > 2 && reading.at - this.#readings[1]!.at > WINDOW_MILLISECONDS)
      this.#readings.shift();
  }

  get rates(): { decisionsPerSecond: number | null; secondsLeft: number | null } {
    const first = this.#readings[0];
    const last = this.#readings.at(-1);
    if (!first || !last || last.at - first.at < SHORTEST_SPAN_MILLISECONDS || last.share <= first.share) {
      return { decisionsPerSecond: null, secondsLeft: null };
    }
    const seconds = (last.at - first.at) / 1000;
    return {
      decisionsPerSecond: (last.decisions - first.decisions) / seconds,
      secondsLeft: (seconds * (1 - last.share)) / (last.share - first.share),
    };
  }
}
