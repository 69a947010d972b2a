import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";
import { basemapOf } from "../analysis/map/basemap.ts";
import { colouringOf } from "../analysis/map/colouring.ts";
import { dayOf } from "../analysis/map/day.ts";
import { flowsAt } from "../analysis/map/flows.ts";
import { frameAt } from "../analysis/map/frame.ts";
import { hoursToSeconds } from "../kernel/calendar.ts";
import type { DrawnArea, DrawnSpot } from "../kernel/drawings.ts";
import { fieldsIn } from "../study/design/declarations.ts";
import { valueAt } from "../study/design/paths.ts";
import { INTERVENTIONS, type Study } from "../study/design/schema.ts";
import { handler, identifier, wholeNumber } from "./handler.ts";

const run = identifier;
const time = z.number().nonnegative();

function drawingsOf(study: Study) {
  const fields = fieldsIn(study).filter(({ draws }) => draws !== undefined);
  return fields.map(({ title, path }) => ({
    title,
    shapes: valueAt(study, path) as (DrawnArea | DrawnSpot)[],
  }));
}

/** When each warning, order or closure first happens. The weather shows for itself. */
function announcementsOf({ timeline }: Study) {
  const entries = timeline.filter(
    ({ action, share }) => share > 0 && action.startsWith("city.") && action !== "city.weather",
  );
  return entries
    .map(({ action, atHour }) => ({
      title: INTERVENTIONS.find((kind) => kind.action === action)!.title,
      time: hoursToSeconds(atHour),
    }))
    .sort((a, b) => a.time - b.time);
}

const PATIENCE_MILLISECONDS = 30;

export const mapHandlers = {
  /** Reads what the run has added since the last call. Frames reach as far as `latestTime`. */
  mapRun: handler({ run }, async ({ engine }, input) => {
    const movements = engine.movements.of(input.run);
    const isRunning = engine.queue.sittingOf(engine.workspace.run(input.run).study)?.isRunning(input.run);
    const reading = movements.catchUp();
    // The map of a running run asks again in a moment, and gets the rest then.
    await (isRunning && movements.latestTime > 0
      ? Promise.race([reading, delay(PATIENCE_MILLISECONDS)])
      : reading);
    const { header, cast } = movements.stage;
    return {
      run: input.run,
      city: header.city!,
      latestTime: movements.latestTime,
      names: cast.people.members.map(({ name }) => name),
      hasOwnHomes: cast.people.columns.some(({ role }) => role === "longitude"),
      timeline: announcementsOf(header.study),
      drawings: drawingsOf(header.study),
      columns: cast.people.columns
        .filter(({ role }) => role === undefined || role === "age")
        .map(({ id, title }) => ({ id, title })),
    };
  }),

  runBasemap: handler({ run }, ({ engine }, input) => {
    const { header, map } = engine.movements.of(input.run).stage;
    return basemapOf(header.city!, map!, engine.catalogue.scenery(header.city!.id));
  }),

  mapFrame: handler({ run, time, trailSeconds: time }, ({ engine }, input) =>
    frameAt(engine.movements.of(input.run), input.time, input.trailSeconds),
  ),

  mapFlows: handler({ run, time }, ({ engine }, input) =>
    flowsAt(engine.movements.of(input.run), input.time),
  ),

  mapColouring: handler({ run, by: identifier }, ({ engine }, input) =>
    colouringOf(engine.movements.of(input.run), input.by),
  ),

  agentDay: handler({ run, agent: wholeNumber, time }, async ({ engine }, input) => {
    const movements = engine.movements.of(input.run);
    await movements.catchUp();
    return dayOf(movements, input.agent, input.time);
  }),
};
