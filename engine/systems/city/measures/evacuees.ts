import { HOUR } from "../../../kernel/calendar.ts";
import { OUTSIDER } from "../../../kernel/people.ts";
import type { City } from "../city.ts";
import { counted } from "../events.ts";
import { hasComplied, type Ordered } from "../hazards/evacuation-state.ts";
import { CAR_OWNERSHIP, EVACUATED, EVACUATION } from "./metrics.ts";

const CLEARED_SHARE = 0.9;

/** One agent whose home lies under an order. */
type Subject = Ordered & { agent: number; car: string };

function subjectsOf({ world, state }: City): Subject[] {
  return [...state.evacuation].flatMap(([household, ordered]) =>
    world.people.households[household]!.map((agent) => ({
      ...ordered,
      agent,
      car: CAR_OWNERSHIP[state.homes.hasCar[household]!]!,
    })),
  );
}

const shareOf = (subjects: Subject[], test: (subject: Subject) => boolean) =>
  subjects.filter(test).length / subjects.length;

/** Trips under way count at their arrival, even past the run's end. Nothing, if nobody left. */
function clearanceHours(subjects: Pick<Ordered, "safeAt" | "first">[]): number | undefined {
  const hours = subjects
    .filter(({ safeAt }) => safeAt < Infinity)
    .map(({ safeAt, first }) => (safeAt - first.issuedAt) / HOUR);
  return hours.sort((a, b) => a - b)[Math.ceil(CLEARED_SHARE * hours.length) - 1];
}

export function measureEvacuated(city: City): void {
  const subjects = subjectsOf(city);
  if (subjects.length > 0)
    city.world.measure(
      EVACUATED,
      shareOf(subjects, ({ safeAt }) => safeAt <= city.world.now),
    );
}

export function measureEvacuation(city: City): void {
  const { world } = city;
  const everyone = subjectsOf(city);
  if (everyone.length === 0) return;
  const isLeftBehind = ({ safeAt, first }: Subject) => safeAt > Math.min(world.now, first.dangerAt);
  for (const subject of everyone) {
    const { agent, zone, safeAt } = subject;
    world.record(counted, agent, OUTSIDER, {
      zone,
      complied: hasComplied(subject),
      safeAt: safeAt < Infinity ? safeAt : null,
      leftBehind: isLeftBehind(subject),
    });
  }
  const measures: Record<keyof typeof EVACUATION, (subjects: Subject[]) => number | undefined> = {
    compliance: (subjects) => shareOf(subjects, hasComplied),
    clearance: clearanceHours,
    leftBehind: (subjects) => shareOf(subjects, isLeftBehind),
  };
  for (const [name, { all, byZone, byCar }] of Object.entries(EVACUATION)) {
    const groups = [
      { metric: all, parts: new Map([[undefined, everyone]]) },
      { metric: byZone, parts: Map.groupBy(everyone, ({ zone }) => zone) },
      { metric: byCar, parts: Map.groupBy(everyone, ({ car }) => car) },
    ];
    for (const { metric, parts } of groups) {
      for (const [part, subjects] of parts) {
        const value = measures[name as keyof typeof EVACUATION](subjects);
        if (value !== undefined) world.measure(metric, value, part);
      }
    }
  }
}
