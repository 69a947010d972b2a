import { expect } from "vitest";
import { courseOf, endOf } from "../../engine/geo/course.ts";
import { distance, Projection } from "../../engine/geo/geometry.ts";
import { linkEnd, streetOf } from "../../engine/geo/streets.ts";
import { ACCESS, type Point } from "../../engine/kernel/city-map.ts";
import type { Mind } from "../../engine/kernel/question.ts";
import type { DataOf, EventKind } from "../../engine/kernel/system.ts";
import { rulesMind } from "../../engine/minds/rules-mind.ts";
import type { Stage } from "../../engine/study/run/stage.ts";
import { began, departed, readLeg, settled } from "../../engine/systems/city/events.ts";
import { historyOf } from "./lab.ts";

const ACCESS_OF = { walk: ACCESS.walk, drive: ACCESS.drive, taxi: ACCESS.drive, bus: ACCESS.bus };
/** Times are whole seconds. */
const ROUNDING_SECONDS = 1;

/** Runs a stage to its end, and gives its record in handy forms. */
export async function live(stage: Stage, mind: Mind = rulesMind) {
  const { events, metrics, states, pages } = await historyOf(stage.simulate(mind));
  const byType = Map.groupBy(events, ([, type]) => type);
  const parsed = new Map<string, unknown>();
  const of = <Data>({ id }: EventKind<Data>) => {
    const parse = () =>
      (byType.get(id) ?? []).map(([time, , agent, other, data]) => ({
        time,
        agent,
        other,
        ...(JSON.parse(data) as Data),
      }));
    if (!parsed.has(id)) parsed.set(id, parse());
    return parsed.get(id) as ReturnType<typeof parse>;
  };
  const series = (id: string) => metrics.filter(([, metric]) => metric === id).map(([, , value]) => value);
  return {
    stage,
    events,
    states,
    pages,
    of,
    series,
    last: (id: string) => series(id).at(-1)!,
    trips: of(departed),
  };
}

export type Life = Awaited<ReturnType<typeof live>>;

/** Every way in which the record breaks the rules of space and time. */
function* breaches({ stage, events, of }: Life): Iterable<string> {
  const { streets, origin } = stage.map!;
  const where = of(settled).map(({ longitude, latitude }): Point =>
    new Projection(origin).toPoint([longitude, latitude]),
  );
  const freeAt = where.map(() => 0);
  for (const [time, type, agent, , json] of events) {
    if (type !== began.id && type !== departed.id) continue;
    if (time < freeAt[agent]!) yield `agent ${agent} acts at ${time}, while still travelling`;
    if (type === began.id) continue;

    const trip = JSON.parse(json) as DataOf<typeof departed>;
    freeAt[agent] = time;
    for (const leg of trip.legs.map(readLeg)) {
      const at = `agent ${agent}, ${leg.mode} at ${leg.start}`;
      if (leg.start < freeAt[agent]) yield `${at} overlaps the leg before`;
      if (distance(leg.from, where[agent]!) > 0.5) yield `${at} starts somewhere else`;
      for (const [index, link] of leg.links.entries()) {
        if (!(streets.access[link]! & ACCESS_OF[leg.mode])) yield `${at} takes a forbidden link`;
        if (index > 0 && linkEnd(streets, leg.links[index - 1]!) !== streets.linkStart[link])
          yield `${at} jumps between links`;
      }
      const fastest =
        leg.mode === "walk"
          ? 1.35
          : Math.max(1.35, ...leg.links.map((link) => streets.speedLimit[streetOf(link)]!));
      const { points, times } = courseOf(streets, leg);
      const tooFast = points.some(
        (point, step) =>
          step > 0 &&
          distance(points[step - 1]!, point) > fastest * (times[step]! - times[step - 1]! + ROUNDING_SECONDS),
      );
      if (tooFast) yield `${at} is too fast`;
      [where[agent], freeAt[agent]] = [leg.to, endOf(leg)];
    }
    if (freeAt[agent] !== trip.arrives) yield `agent ${agent} arrives at another time than their legs end`;
  }
}

export function expectLawfulMovement(life: Life): void {
  expect(Iterator.from(breaches(life)).take(5).toArray()).toEqual([]);
}
