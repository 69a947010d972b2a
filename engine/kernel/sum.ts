/** A running sum that makes up for its rounding errors, after Kahan and Babuška. */
export class Sum {
  #total = 0;
  #correction = 0;

  add(value: number): void {
    const total = this.#total;
    const next = total + value;
    this.#correction += Math.abs(total) >= Math.abs(value) ? total - next + value : value - next + total;
    this.#total = next;
  }

  get value(): number {
    return this.#total + this.#correction;
  }
}
