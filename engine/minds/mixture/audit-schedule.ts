import type { Random } from "../../kernel/random.ts";
import { total } from "../../kernel/shares.ts";

/** A run is cut into so many stretches of time, for which decisions are forecast. */
export const STRETCHES = 48;
/** The schedule aims this much higher, so that a run which asks less than was forecast still gets its audits. */
const MARGIN = 1.15;
/** How much of the forecast counts as seen already, when it is compared with what has come. */
const TRUST_IN_FORECAST = 0.05;
/** Once a run has its audits, it goes on at this share of the average rate. */
const LEAST_RATE = 0.25;

export const stretchOf = (time: number, endTime: number) =>
  Math.min(STRETCHES - 1, Math.floor((STRETCHES * time) / endTime));

export const auditsExpected = (wanted: number) => Math.ceil(MARGIN * wanted);

export interface AuditSchedule {
  /** Routine decisions in each stretch so far. */
  seen: number[];
  drawn: number;
  /** The fraction of an audit that is owed. It starts at random, which gives every decision its stated chance. */
  owed: number | null;
}

export const newSchedule = (): AuditSchedule => ({
  seen: Array.from({ length: STRETCHES }, () => 0),
  drawn: 0,
  owed: null,
});

/** The decisions still to come, counting those in hand. Without a forecast they are taken to come evenly. */
function decisionsLeft({ seen }: AuditSchedule, forecast: number[], stretch: number, inHand: number): number {
  const [came, expected] = [total(seen.slice(0, stretch)), total(forecast.slice(0, stretch))];
  const prior = TRUST_IN_FORECAST * total(forecast);
  const fromHere =
    prior > 0
      ? ((came + prior) / (expected + prior)) * total(forecast.slice(stretch))
      : ((total(seen) + inHand) / (stretch + 1)) * (STRETCHES - stretch);
  return Math.max(inHand, fromHere - seen[stretch]!);
}

/** Draws which of so many routine decisions are audited, so that the wanted number spreads over the whole run. */
export function drawAudits(
  schedule: AuditSchedule,
  { wanted, forecast, stretch }: { wanted: number; forecast: number[]; stretch: number },
  decisions: number,
  random: Random,
): { chosen: number[]; chance: number } {
  const left = decisionsLeft(schedule, forecast, stretch, decisions);
  const least = (LEAST_RATE * wanted) / (total(schedule.seen) + left);
  const chance = Math.min(1, Math.max(least, (auditsExpected(wanted) - schedule.drawn) / left));
  const owed = (schedule.owed ?? random.next()) + chance * decisions;
  const chosen = random.sample(decisions, Math.floor(owed));
  schedule.seen[stretch]! += decisions;
  schedule.drawn += chosen.length;
  schedule.owed = owed % 1;
  return { chosen, chance };
}
