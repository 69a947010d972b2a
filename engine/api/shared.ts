/** All of the engine that the renderer may import: the API's types, and a few pure functions. */
export type { EngineCalls, Input, Output, PageCallName, PageCalls } from "./api.ts";
export { toRows, type Columns } from "./columns.ts";
export { armColour } from "../analysis/colours.ts";
export { CSV_OPTIONS, type Cell } from "../analysis/export/csv.ts";
export { engineStopped, messageOf, PopulaceError, unwrap, type Issue, type Settled } from "../errors.ts";
export { COLUMN_KINDS, COLUMN_ROLES, COLUMN_USES, isTrait, KIND_OF_ROLE } from "../inputs/people/legend.ts";
export type { ColumnMapping, Mapping } from "../inputs/people/mapping.ts";
export type { Field } from "../kernel/parameters.ts";
export { userMessage, type Prompt } from "../minds/language-model.ts";
export { isServerReference } from "../minds/remote/address.ts";
export { abilitiesInWords } from "../minds/remote/in-words.ts";
export { declaredFields, isIgnored, isUsed, membersOf, siblingPath } from "../study/design/fields.ts";
export { renamed, valueAt, withValue, withValues } from "../study/design/paths.ts";
export { alone, withWave } from "../study/design/waves.ts";
export type { Study } from "../study/design/schema.ts";
export { ACTIVITY_LEGEND, MAP_CREDIT, MOTIVE_TITLES, STATES } from "../analysis/map/legend.ts";
export { Projection } from "../geo/geometry.ts";
export { PLACE_KINDS, type Bounds, type LonLat } from "../kernel/city-map.ts";
export type { DrawnArea, DrawnSpot } from "../kernel/drawings.ts";
export { metricOf, partId, type Metric } from "../kernel/metric.ts";
export { FORMS } from "../systems/social/journals.ts";
export {
  backingInWords,
  count,
  dollars,
  money,
  plural,
  pValue,
  titleOf,
  usageInWords,
  diskSize,
  reopeningInWords,
} from "../wording.ts";
export { clockTime, dayAndTime, LAST_HOUR, MONTH } from "../kernel/calendar.ts";
