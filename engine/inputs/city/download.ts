import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import pLimit from "p-limit";
import pRetry from "p-retry";
import { z } from "zod";
import { InputError, messageOf, PopulaceError } from "../../errors.ts";
import { extentOf } from "../../geo/geometry.ts";
import { mapServerAddresses, VERSION } from "../../installation.ts";
import type { Bounds } from "../../kernel/city-map.ts";
import { count } from "../../wording.ts";
import { LARGEST_MAP_BYTES } from "../osm/read.ts";

const LARGEST_SQUARE_KILOMETRES = 500;
const MOST_MATCHES = 8;
const RETRIES = 2;
const QUERY_SECONDS = 180;
/** Too many requests, or too busy: both pass. */
const PASSING_STATUSES = [429, 503, 504];

export interface MapServers {
  nominatim: string;
  overpass: string;
  /** The least time between two requests to one server. Nominatim's rules allow one a second. */
  pauseMilliseconds: number;
  /** How long to leave a busy server alone, unless it says how long. */
  busyMilliseconds: number;
  /** A server that asks for a longer wait than this is given up on. */
  patienceMilliseconds: number;
  searchMilliseconds: number;
  downloadMilliseconds: number;
}

export const defaultMapServers = (): MapServers => ({
  ...mapServerAddresses(),
  pauseMilliseconds: 1100,
  busyMilliseconds: 30_000,
  patienceMilliseconds: 120_000,
  searchMilliseconds: 20_000,
  downloadMilliseconds: 900_000,
});

const degrees = z.coerce.number();
const matchesSchema = z.array(
  z.object({ display_name: z.string(), boundingbox: z.tuple([degrees, degrees, degrees, degrees]) }),
);

export interface PlaceMatch {
  name: string;
  box: Bounds;
  squareKilometres: number;
}

class Busy extends Error {
  waitMilliseconds = 0;
}

const squareKilometresOf = (box: Bounds) => extentOf(box).reduce((area, metres) => area * metres, 1) / 1e6;

export function requireDownloadable(box: Bounds): void {
  const [west, south, east, north] = box;
  if (!(-180 <= west && west < east && east <= 180 && -90 <= south && south < north && north <= 90)) {
    throw new InputError("bad-box", "A box is west, south, east and north in degrees, in that order.");
  }
  if (squareKilometresOf(box) <= LARGEST_SQUARE_KILOMETRES) return;
  throw new InputError(
    "bad-box",
    `That area is ${count(squareKilometresOf(box))} km², and shared servers are asked for at most ` +
      `${LARGEST_SQUARE_KILOMETRES}. Choose a smaller box, or import an extract from a file.`,
  );
}

function queryFor([west, south, east, north]: Bounds): string {
  const keys =
    "highway|building|amenity|shop|office|craft|leisure|tourism|landuse|natural|waterway|place|public_transport|addr:housenumber";
  const box = `(${south},${west},${north},${east})`;
  const areas = `rel[type=multipolygon][~"^(building|amenity|leisure|landuse|natural)$"~"."]${box}`;
  // Routes are added after the recursion, which would otherwise follow them across the country.
  return `[out:xml][timeout:${QUERY_SECONDS}];(nw[~"^(${keys})$"~"."]${box};${areas};);(._;>;);(._;rel[route~"^(bus|trolleybus)$"]${box};);out body;`;
}

/** Asks one server one thing at a time, with a pause after each, and waits when it is told to. */
class PoliteServer {
  readonly #name: string;
  readonly #settings: MapServers;
  readonly #oneAtATime = pLimit(1);
  #pause: Promise<void> = Promise.resolve();

  constructor(name: string, settings: MapServers) {
    this.#name = name;
    this.#settings = settings;
  }

  async #send(url: string, init: RequestInit): Promise<Response> {
    const response = await fetch(url, {
      ...init,
      headers: { "User-Agent": `Populace/${VERSION} (social simulation)` },
    });
    if (response.ok) return response;
    await response.body?.cancel();
    if (!PASSING_STATUSES.includes(response.status))
      throw new Error(`it answered with status ${response.status}`);
    const busy = new Busy(`it is busy or limits requests (status ${response.status}). Try again later`);
    const asked = response.headers.get("Retry-After") ?? "";
    const wait = /^\d+$/.test(asked)
      ? 1000 * Number(asked)
      : Date.parse(asked) - Date.parse(response.headers.get("Date") ?? "");
    busy.waitMilliseconds = wait >= 0 ? wait : this.#settings.busyMilliseconds;
    throw busy;
  }

  ask<Result>(
    url: string,
    init: RequestInit & { milliseconds: number; onWait?: (seconds: number) => void },
    read: (response: Response) => Promise<Result>,
  ): Promise<Result> {
    const stop = init.signal ?? undefined;
    const attempt = async () => {
      await this.#pause;
      const signal = AbortSignal.any([AbortSignal.timeout(init.milliseconds), ...(stop ? [stop] : [])]);
      try {
        return await read(await this.#send(url, { ...init, signal }));
      } catch (error) {
        throw signal.aborted
          ? new Error(`it did not answer within ${init.milliseconds / 1000} seconds`)
          : error;
      } finally {
        this.#pause = delay(this.#settings.pauseMilliseconds);
      }
    };
    const shouldRetry = async ({ error }: { error: Error }) => {
      if (!(error instanceof Busy) || error.waitMilliseconds > this.#settings.patienceMilliseconds)
        return false;
      init.onWait?.(Math.ceil(error.waitMilliseconds / 1000));
      await delay(error.waitMilliseconds, undefined, { signal: stop });
      return true;
    };
    return this.#oneAtATime(() => pRetry(attempt, { retries: RETRIES, minTimeout: 0, shouldRetry })).catch(
      (error: unknown) => {
        const cause = messageOf(error instanceof TypeError ? (error.cause ?? error) : error);
        throw new PopulaceError(
          "map-server",
          `${this.#name} (${URL.parse(url)?.host ?? url}) failed: ${cause}.`,
        );
      },
    );
  }
}

/** Finds places through Nominatim and fetches maps through Overpass, only when the user asks. */
export class MapDownloads {
  readonly #settings: MapServers;
  readonly #nominatim: PoliteServer;
  readonly #overpass: PoliteServer;
  readonly #matches = new Map<string, PlaceMatch[]>();

  constructor(settings: MapServers) {
    this.#settings = settings;
    this.#nominatim = new PoliteServer("The place search", settings);
    this.#overpass = new PoliteServer("The map server", settings);
  }

  async search(name: string): Promise<PlaceMatch[]> {
    const key = name.toLowerCase();
    const url = `${this.#settings.nominatim}?${new URLSearchParams({ q: name, format: "jsonv2", limit: String(MOST_MATCHES) })}`;
    const read = async (response: Response) => {
      const found = matchesSchema.safeParse(await response.json().catch(() => null));
      if (!found.success) throw new Error("its answer is no list of places");
      return found.data.map(({ display_name, boundingbox: [south, north, west, east] }): PlaceMatch => {
        const box: Bounds = [west, south, east, north];
        return { name: display_name, box, squareKilometres: squareKilometresOf(box) };
      });
    };
    const matches =
      this.#matches.get(key) ??
      (await this.#nominatim.ask(url, { milliseconds: this.#settings.searchMilliseconds }, read));
    this.#matches.set(key, matches);
    return matches;
  }

  /** Writes the box as OSM XML. */
  async download(
    box: Bounds,
    path: string,
    signal: AbortSignal,
    onStep: (step: string) => void,
  ): Promise<void> {
    requireDownloadable(box);
    async function* counted(chunks: AsyncIterable<Uint8Array>) {
      let bytes = 0;
      for await (const chunk of chunks) {
        bytes += chunk.length;
        if (bytes > LARGEST_MAP_BYTES) throw new Error("its answer is too large. Choose a smaller box");
        onStep(`Downloading: ${count(bytes / 1e6)} MB`);
        yield chunk;
      }
    }
    const request = {
      method: "POST",
      body: new URLSearchParams({ data: queryFor(box) }),
      signal,
      milliseconds: this.#settings.downloadMilliseconds,
      onWait: (seconds: number) => onStep(`The map server is busy. Asking again in ${seconds} s`),
    };
    onStep("Waiting for the map server");
    await this.#overpass.ask(this.#settings.overpass, request, ({ body }) =>
      pipeline(body!, counted, createWriteStream(path)),
    );
  }
}
