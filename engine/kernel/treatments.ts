import type { TimelineEntry } from "./timeline.ts";

export interface Treatment {
  /** The same for entries that do the same, at the same times and to the same share, whatever their ids and audiences. */
  key: string;
  /** How often it has reached each agent. */
  doses: Uint32Array;
}

/** Notes who was reached by an intervention, so that a mind which cannot read still knows of it. */
export function noteTreatment(
  treatments: Treatment[],
  { action, settings, atHour, everyHours, untilHour, share }: TimelineEntry,
  targets: number[],
  agents: number,
): void {
  const key = JSON.stringify([action, settings, atHour, everyHours, untilHour, share]);
  let treatment = treatments.find((each) => each.key === key);
  if (treatment === undefined) treatments.push((treatment = { key, doses: new Uint32Array(agents) }));
  for (const agent of targets) treatment.doses[agent]! += 1;
}
