import { setTimeout as delay } from "node:timers/promises";
import { InputError, toFailure, type Settled } from "../../errors.ts";
import type { Simulation } from "../../kernel/simulation.ts";
import type { RunFile } from "../../store/run-file.ts";
import { DIAL } from "../queue/live-runs.ts";
import { receiptIn, recordLetter, timeOf, type Letter, type Receipt } from "./outside-letters.ts";

/** A run that waits for its pace notices a letter or a stop within this time. */
const LOOK_EVERY_MILLISECONDS = 25;
const MILLISECONDS = 1000;

/** A `LiveRun`, as the run's own thread reaches it. */
export interface Outside {
  dials: Int32Array;
  takeLetters(): Promise<Letter[]>;
  answer(request: string, receipt: Settled<Receipt>): void;
}

/** Between a run's instants, lets in what was sent from outside, and holds the run to its pace. */
export class Doorway {
  readonly #outside: Outside;
  readonly #file: RunFile;
  readonly #simulation: Simulation;
  /** Letters on record, whose senders are told once they have happened and that is committed. */
  #owed: { request: string; time: number }[] = [];
  /** The simulated time that the pace has reached, which may lie between two instants. */
  #clock: number;
  #lookedAt = performance.now();

  constructor(outside: Outside, file: RunFile, simulation: Simulation) {
    this.#outside = outside;
    this.#file = file;
    this.#simulation = simulation;
    this.#clock = simulation.time;
  }

  get #pace(): number {
    return Atomics.load(this.#outside.dials, DIAL.pace);
  }

  get #hasLetters(): boolean {
    return Atomics.load(this.#outside.dials, DIAL.hasLetters) === 1;
  }

  get #millisecondsToWait(): number {
    const pace = this.#pace;
    return pace === 0 ? 0 : (MILLISECONDS * (this.#simulation.nextTime - this.#clock)) / pace;
  }

  get needsAttention(): boolean {
    return this.#pace > 0 || this.#hasLetters;
  }

  /** Returns true when the next instant is due, or false if the run is to stop before that. */
  async attend(shouldStop: () => boolean): Promise<boolean> {
    for (;;) {
      this.#moveClock();
      if (this.#hasLetters) for (const letter of await this.#outside.takeLetters()) this.#admit(letter);
      const wait = this.#millisecondsToWait;
      if (wait <= 0 || shouldStop()) return wait <= 0;
      await delay(Math.min(wait, LOOK_EVERY_MILLISECONDS));
    }
  }

  /** Whether a letter has just happened, or the run is about to wait past its next checkpoint. */
  wantsCommit(millisecondsToCheckpoint: number): boolean {
    if (this.#owed.some(({ time }) => time <= this.#simulation.time)) return true;
    return this.#pace > 0 && this.#millisecondsToWait >= millisecondsToCheckpoint;
  }

  noteCommit(): void {
    const now = this.#simulation.time;
    for (const { request, time } of this.#owed)
      if (time <= now) this.#outside.answer(request, { value: { time, applied: true } });
    this.#owed = this.#owed.filter(({ time }) => time > now);
  }

  /** It stops at the next instant, so a run that has fallen behind does not rush to make up for it. */
  #moveClock(): void {
    const [now, { time, nextTime }] = [performance.now(), this.#simulation];
    const passed = (this.#pace * (now - this.#lookedAt)) / MILLISECONDS;
    this.#clock = Math.min(nextTime, Math.max(this.#clock, time) + passed);
    this.#lookedAt = now;
  }

  #admit(letter: Letter): void {
    const { request } = letter;
    try {
      const { time, applied } = receiptIn(this.#file, letter) ?? this.#enter(letter);
      if (applied) this.#outside.answer(request, { value: { time, applied } });
      else this.#owed.push({ request, time });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#outside.answer(request, { error: toFailure(error) });
    }
  }

  #enter(letter: Letter): Receipt {
    const { time, nextTime } = this.#simulation;
    // An instant of its own, where there is room for one, spares the sender the wait for a model's next step.
    const notBefore = Math.max(time + 1, Math.min(Math.floor(this.#clock), nextTime - 1));
    const entry = recordLetter(this.#file, letter, notBefore);
    this.#simulation.addByHand(entry);
    return { time: timeOf(entry), applied: false };
  }
}
