/** Ways of dividing a whole, and of saying how unevenly it is divided. */

export function total(values: Iterable<number>): number {
  let sum = 0;
  for (const value of values) sum += value;
  return sum;
}

export const clamp = (value: number, low = 0, high = 1) => Math.min(high, Math.max(low, value));

/**
 * Splits a whole number in proportion to weights, or evenly if all are 0. Running totals are rounded, so the parts add up
 * exactly and each is within one of its due.
 */
export function apportion(whole: number, weights: ArrayLike<number> & Iterable<number>): number[] {
  const sum = total(weights);
  let [weighed, given] = [0, 0];
  return Array.from(weights, (weight, index) => {
    weighed += weight;
    const part = Math.round(whole * (sum > 0 ? weighed / sum : (index + 1) / weights.length)) - given;
    given += part;
    return part;
  });
}

/** Meets each wish if there is enough, and else the same share of each. All are whole numbers. */
export function ration(available: number, wishes: number[]): number[] {
  if (total(wishes) <= available) return wishes;
  return apportion(available, wishes).map((part, index) => Math.min(part, wishes[index]!));
}

/** 0 where all have the same, and toward 1 where one has everything. */
export function gini(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort();
  const sum = total(sorted);
  if (sum <= 0) return 0;
  const ranked = total(sorted.map((value, index) => (2 * index + 1 - sorted.length) * value));
  return ranked / (sorted.length * sum);
}

/** For each share of people, from the poorest up, their share of the whole. */
export function lorenz(values: ArrayLike<number>, shares: number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  const sum = total(sorted);
  return shares.map((share) => {
    const people = share * sorted.length;
    const whole = Math.floor(people);
    const held = total(sorted.subarray(0, whole)) + (people - whole) * (sorted[whole] ?? 0);
    return sum > 0 ? held / sum : share;
  });
}

/** The share of probability that would have to move to make one distribution the other. */
export function totalVariation(a: readonly number[], b: readonly number[]): number {
  return total(a.map((weight, option) => Math.abs(weight - b[option]!))) / 2;
}

/** Weights for a logit choice. The lower the noise, the surer the best option. */
export function logit(utilities: number[], noise: number): number[] {
  const best = Math.max(...utilities);
  return utilities.map((utility) =>
    noise > 0 ? Math.exp((utility - best) / noise) : Number(utility === best),
  );
}
