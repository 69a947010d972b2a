/** Metres east and north of the map's origin. */
export type Point = [x: number, y: number];
export type LonLat = [longitude: number, latitude: number];
export type Bounds = [west: number, south: number, east: number, north: number];

/** Who may use a link, as bits. */
export const ACCESS = { walk: 1, drive: 2, bus: 4 } as const;
export type Access = keyof typeof ACCESS;

/**
 * A street runs between two nodes. Street s has two links: 2s along it, and 2s + 1 back. For each kind
 * of access, every node that has such a link can be reached from every other.
 */
export interface Streets {
  nodeX: Float32Array;
  nodeY: Float32Array;
  /** By link: the node where it starts. */
  linkStart: Uint32Array;
  /** By link. */
  access: Uint8Array;
  /** The rest is by street. */
  metres: Float32Array;
  /** In metres per second. */
  speedLimit: Float32Array;
  /** Vehicles per hour in each direction. */
  capacity: Float32Array;
  /** From 0 for a footpath to 4 for a motorway. */
  rank: Uint8Array;
  names: string[];
  /** Where each street's points begin in `shape`, which holds x and y in turn, and where the last one's end. */
  shapeStart: Uint32Array;
  shape: Float32Array;
}

export const PLACE_KINDS = {
  food: "a restaurant, café or bar",
  shop: "a shop",
  service: "a bank or other service",
  health: "a pharmacy or clinic",
  park: "a park or beach",
  leisure: "a sports or cultural venue",
  worship: "a place of worship",
  school: "a school or college",
  work: "an office or works",
} as const;
export type PlaceKind = keyof typeof PLACE_KINDS;

/** Spans of minutes after Monday 00:00, in order, during which a place is open. */
export type OpeningHours = [opens: number, closes: number][];

export interface Place {
  x: number;
  y: number;
  kind: PlaceKind;
  /** Empty where the map has none. */
  name: string;
  /** Relative size, which draws both visitors and staff. */
  attractiveness: number;
  /** An index into the map's `openingHours`. */
  hours: number;
}

/** Where households can live. */
export interface Homes {
  x: Int32Array;
  y: Int32Array;
  residents: Float32Array;
  district: Uint16Array;
}

export interface District {
  name: string;
  x: number;
  y: number;
}

export const SERVICE_DAYS = ["weekday", "saturday", "sunday"] as const;
export type ServiceDay = (typeof SERVICE_DAYS)[number];

/** One sequence of stops, in one direction. */
export interface BusLine {
  name: string;
  /** Nodes of the street network. */
  stops: number[];
  /** The links from each stop to the next. */
  hops: number[][];
  /** For each departure in turn, the second of the day at every stop. `null` where no timetable is known. */
  times: Record<ServiceDay, Int32Array> | null;
}

/** The space in which a run takes place. It never changes during one. */
export interface CityMap {
  origin: LonLat;
  streets: Streets;
  places: Place[];
  openingHours: OpeningHours[];
  homes: Homes;
  districts: District[];
  busLines: BusLine[];
}
