import { sum } from "simple-statistics";
import type { Audits } from "../../minds/mixture/audit.ts";
import type { MixtureRecord } from "../../minds/mixture/record.ts";

/** What stands behind a run's agents. */
export interface Backing {
  /** People who differ in some answer of their survey. */
  profiles: number;
  /** Those of the run itself. */
  modelCalls: number;
  cachedCalls: number;
  mixture?: MixtureRecord;
}

type Backed = Record<"result" | "progress", { backing?: Backing } | null>;

/** Of the runs that have begun. Older releases did not record it. */
export const backingsIn = (runs: Backed[]) =>
  runs.flatMap(({ result, progress }) => (result ?? progress)?.backing ?? []);

/** The most profiles in one run, and the calls of all. A surrogate's training counts once, however many runs start from it. */
export function backingOf(runs: Backed[]): Omit<Backing, "mixture"> | null {
  const backings = backingsIn(runs);
  if (backings.length === 0) return null;
  const training = new Map(backings.map(({ mixture }) => [mixture?.surrogate, mixture?.trainingCalls ?? 0]));
  return {
    profiles: backings.reduce((most, { profiles }) => Math.max(most, profiles), 0),
    modelCalls: sum([...training.values(), ...backings.map(({ modelCalls }) => modelCalls)]),
    cachedCalls: sum(backings.map(({ cachedCalls }) => cachedCalls)),
  };
}

/** An answer or a group can hold a person's name, so a bundle without microdata numbers them. The same one keeps its number in all runs. */
export function namelessAnswers() {
  const numbers = new Map<string, string>();
  const numbered = (name: string) =>
    numbers.get(name) ?? numbers.set(name, String(numbers.size + 1)).get(name)!;
  const conceal = (audits: Audits) => {
    audits.gaps = audits.gaps.map(([answer, sums]) => [`Answer ${numbered(answer)}`, sums]);
    for (const group of audits.groups ?? []) {
      group[0] = `the group=number ${numbered(group[0])}`;
      conceal(group[1]);
    }
  };
  return <Recorded extends { backing?: Backing } | null>(recorded: Recorded): Recorded => {
    const copy = JSON.parse(JSON.stringify(recorded)) as Recorded;
    for (const { audits } of Object.values(copy?.backing?.mixture?.questions ?? {}))
      if (audits) conceal(audits);
    return copy;
  };
}
