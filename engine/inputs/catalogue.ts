import { readdirSync, readFileSync } from "node:fs";
import { InputError } from "../errors.ts";
import { assetPath } from "../installation.ts";
import type { InputRecords } from "../store/input-records.ts";
import { unpackScenery } from "./city/city.ts";
import type { Scenery } from "./city/scenery.ts";
import { shippedCity } from "./city/shipped.ts";
import type { Descriptions, Input, InputKind } from "./input.ts";

const SHIPPED = {
  population: {
    folder: "populations",
    ending: ".csv",
    content: (id: string) => readFileSync(assetPath("populations", `${id}.csv`)),
  },
  city: { folder: "cities", ending: ".osm.pbf", content: (id: string) => shippedCity(id).content },
};

type ShippedKind = keyof typeof SHIPPED;

function shippedIds(kind: InputKind): string[] {
  if (kind === "survey" || kind === "network") return [];
  const { folder, ending } = SHIPPED[kind];
  const files = readdirSync(assetPath(folder)).filter((file) => file.endsWith(ending));
  return files.map((file) => file.slice(0, -ending.length));
}

export const isShipped = (kind: InputKind, id: string) => shippedIds(kind).includes(id);

/** The inputs that a study can name: those that ship with the program, and a workspace's own. */
export class Catalogue {
  readonly #records: InputRecords | undefined;

  constructor(records?: InputRecords) {
    this.#records = records;
  }

  list<Kind extends InputKind>(kind: Kind): Descriptions[Kind][] {
    const read = (id: string) =>
      readFileSync(assetPath(SHIPPED[kind as ShippedKind].folder, `${id}.json`), "utf8");
    const shipped = shippedIds(kind).map((id) => JSON.parse(read(id)) as Descriptions[Kind]);
    return [...shipped, ...(this.#records?.list(kind) ?? [])];
  }

  get<Kind extends InputKind>(kind: Kind, id: string): Input<Descriptions[Kind]> {
    const description = this.list(kind).find((each) => each.id === id);
    if (description === undefined)
      throw new InputError(`no-such-${kind}`, `There is no ${kind} “${id}” in this workspace.`);
    return {
      description,
      content: isShipped(kind, id) ? SHIPPED[kind as ShippedKind].content(id) : this.#records!.content(id),
    };
  }

  /** Nothing, if the city has been removed. */
  scenery(city: string): Scenery | undefined {
    if (isShipped("city", city)) return shippedCity(city).scenery;
    const packed = this.#records?.scenery(city);
    return packed && unpackScenery(packed);
  }
}

export const SHIPPED_ONLY = new Catalogue();
