import type { TimelineEntry } from "./timeline.ts";

export interface Treatment {
  /** The same for entries that do the same, whatever their ids, times and audiences. */
  key: string;
  /** How often it has reached each agent. */
  doses: Uint32Array;
}

/** Notes who was reached by an intervention, so that a mind which cannot read still knows of it. */
export function noteTreatment(
  treatments: Treatment[],
  { action, settings }: TimelineEntry,
  targets: number[],
  agents: number,
): void {
  const key = `${action} ${JSON.stringify(settings)}`;
  let treatment = treatments.find((each) => each.key === key);
  if (treatment === undefined) treatments.push((treatment = { key, doses: new Uint32Array(agents) }));
  for (const agent of targets) treatment.doses[agent]! += 1;
}
