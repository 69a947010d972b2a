/** All of the engine that the renderer may import: the API's types, and a few pure functions. */
export type { EngineCalls, Input, Output, PageCallName, PageCalls } from "./api.ts";
export { CSV_OPTIONS, type Cell } from "../analysis/csv.ts";
export { messageOf, PopulaceError, unwrap, type Issue, type Settled } from "../errors.ts";
export type { Field } from "../kernel/parameters.ts";
export { userMessage, type Prompt } from "../minds/language-model.ts";
export { declaredFields, isUsed, membersOf, siblingPath } from "../study/fields.ts";
export { renamed, valueAt, withValue, withValues } from "../study/paths.ts";
export { alone, withWave } from "../study/waves.ts";
export type { Study } from "../study/schema.ts";
export { ACTIVITY_LEGEND, MAP_CREDIT, MOTIVE_TITLES, STATES } from "../analysis/map/legend.ts";
export { Projection } from "../geo/geometry.ts";
export { PLACE_KINDS, type Bounds, type LonLat } from "../kernel/city-map.ts";
export type { DrawnArea, DrawnSpot } from "../kernel/drawings.ts";
export { metricOf, partId, type Metric } from "../kernel/metric.ts";
export { FORMS } from "../systems/social/journals.ts";
export { count, dollars, titleOf } from "../wording.ts";
export { clockTime, dayAndTime, LAST_HOUR, MONTH } from "../kernel/calendar.ts";
