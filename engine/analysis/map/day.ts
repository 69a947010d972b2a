import { InputError } from "../../errors.ts";
import { endOf, stretchOf } from "../../geo/course.ts";
import { midnightBefore } from "../../kernel/calendar.ts";
import { ACTIVITY } from "../../systems/city/life/activities.ts";
import { lastBefore, type Movements } from "./movements.ts";

/** One agent's stays and trips, from the last midnight up to a moment. */
export function dayOf(movements: Movements, agent: number, asked: number) {
  const { projection, residents } = movements;
  const all = movements.episodes[agent];
  if (all === undefined) throw new InputError("no-such-agent", `There is no agent ${agent}.`);
  const time = Math.min(asked, movements.latestTime);
  const midnight = midnightBefore(time);
  const episodes = all.slice(Math.max(0, lastBefore(all, midnight)), lastBefore(all, time) + 1);
  const legs = episodes
    .flatMap(({ trip }) => trip?.legs ?? [])
    .filter((leg) => leg.start < time && endOf(leg) > midnight);
  return {
    resident: residents[agent] ?? null,
    entries: episodes.map(({ time: since, activity, place, point, trip }) => ({
      time: since,
      title: ACTIVITY[activity].title,
      motive: ACTIVITY[activity].motive,
      place,
      at: projection.toLonLat(point),
      trip: trip
        ? {
            mode: trip.mode,
            arrives: trip.arrives,
            metres: trip.metres,
            waited: trip.waited,
            cost: trip.cost,
          }
        : null,
    })),
    legs: legs.map((leg) => ({
      mode: leg.mode,
      path: stretchOf(movements.courseOf(leg), midnight, time).map((point) => projection.toLonLat(point)),
    })),
  };
}
