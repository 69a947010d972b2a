import { endOf, stretchOf } from "../../geo/course.ts";
import { Calendar } from "../../kernel/calendar.ts";
import { ACTIVITIES } from "../../systems/city/life/activities.ts";
import { STATES } from "./legend.ts";
import { lastBefore, type Movements } from "./movements.ts";

/** More would hide the streets, and slow the frame. */
const MOST_TRAILS = 2000;
const STATE_CODES = Object.keys(STATES);

/** Everyone at one moment. Positions are longitude and latitude in turn. */
export function frameAt(movements: Movements, asked: number, trailSeconds: number) {
  const { projection, residents, weather, stage } = movements;
  const time = Math.min(asked, movements.latestTime);
  const agents = residents.length;
  const frame = {
    positions: new Float64Array(2 * agents),
    states: new Uint8Array(agents),
    activities: new Uint8Array(agents),
  };
  const trails = { agents: [] as number[], starts: [0], positions: [] as number[] };

  for (let agent = 0; agent < agents; agent++) {
    const found = movements.locate(agent, time);
    if (found === undefined) continue;
    const { point, episode, state } = found;
    frame.positions.set(projection.toLonLat(point), 2 * agent);
    frame.states[agent] = STATE_CODES.indexOf(
      state === "staying" && episode.place === "home" ? "home" : state,
    );
    frame.activities[agent] = ACTIVITIES.indexOf(episode.activity);
    if (state === "staying" || trailSeconds === 0 || trails.agents.length === MOST_TRAILS) continue;

    const recent = episode.trip!.legs.filter((leg) => leg.start < time && endOf(leg) > time - trailSeconds);
    const points = recent.flatMap((leg) => stretchOf(movements.courseOf(leg), time - trailSeconds, time));
    if (points.length === 0) continue;
    for (const each of points) trails.positions.push(...projection.toLonLat(each));
    trails.agents.push(agent);
    trails.starts.push(trails.positions.length / 2);
  }
  return {
    time,
    weekday: new Calendar(stage.header.study.calendar).weekday(time),
    weather: weather[lastBefore(weather, time)]?.text ?? "fair",
    ...frame,
    trails: {
      agents: Uint32Array.from(trails.agents),
      /** The index of each trail's first point, and then the number of points. */
      starts: Uint32Array.from(trails.starts),
      positions: Float64Array.from(trails.positions),
    },
  };
}
