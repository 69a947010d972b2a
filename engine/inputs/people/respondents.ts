import { hash } from "node:crypto";
import Papa from "papaparse";
import type { Attribute, Column } from "../../kernel/people.ts";
import type { Input } from "../input.ts";
import type { PopulationDescription } from "../population.ts";
import { isPacked, PackedColumns } from "./stored.ts";

type Reader = (row: number) => Attribute;

/** The rows of a population, however it is stored. Columns are unpacked when first asked for. */
export class Respondents {
  readonly sha256: string;
  readonly size: number;
  readonly #idColumn: string;
  readonly #unpack: (column: string) => Reader;
  readonly #readers = new Map<string, Reader>();
  readonly #distinct = new Map<string, Attribute[]>();
  #ids: string[] | undefined;

  constructor(sha256: string, size: number, idColumn: string, unpack: (column: string) => Reader) {
    this.sha256 = sha256;
    this.size = size;
    this.#idColumn = idColumn;
    this.#unpack = unpack;
  }

  reader(column: string): Reader {
    if (!this.#readers.has(column)) this.#readers.set(column, this.#unpack(column));
    return this.#readers.get(column)!;
  }

  /** Populations stored as CSV may repeat an id, which then gets a number. */
  get ids(): string[] {
    if (this.#ids !== undefined) return this.#ids;
    const idOf = this.reader(this.#idColumn);
    const taken = new Set<string>();
    for (let row = 0; row < this.size; row++) {
      let id = String(idOf(row));
      while (taken.has(id)) id = `${id} (${row + 1})`;
      taken.add(id);
    }
    return (this.#ids = [...taken]);
  }

  /** A column's different values, up to one more than `most`. */
  distinct(column: string, most: number): Attribute[] {
    const key = `${column} ${most}`;
    if (!this.#distinct.has(key)) {
      const [valueOf, values] = [this.reader(column), new Set<Attribute>([null])];
      for (let row = 0; row < this.size && values.size <= most + 1; row++) values.add(valueOf(row));
      this.#distinct.set(key, [...values].slice(1));
    }
    return this.#distinct.get(key)!;
  }
}

const isNumeric = ({ middle, role }: Column) =>
  middle !== undefined || role === "longitude" || role === "latitude";

/** The built-in population, and those of earlier versions, are clean CSV with the columns' ids for a header. */
function fromCsv({ description, content }: Input<PopulationDescription>, sha256: string): Respondents {
  const numeric = new Set(description.columns.filter(isNumeric).map(({ id }) => id));
  const options = { delimiter: ",", skipEmptyLines: true };
  const [header, ...rows] = Papa.parse<string[]>(new TextDecoder().decode(content), options).data;
  return new Respondents(sha256, rows.length, description.idColumn, (id) => {
    const [place, convert] = [header!.indexOf(id), numeric.has(id) ? Number : String];
    return (row) => (rows[row]![place] ? convert(rows[row]![place]) : null);
  });
}

function fromPacked({ description, content }: Input<PopulationDescription>, sha256: string): Respondents {
  const packed = new PackedColumns(description.title, content);
  return new Respondents(sha256, packed.header.rows, description.idColumn, (id) => packed.reader(id));
}

/** Arms may name different populations, and the form checks them all at every keystroke. */
const MOST_REMEMBERED = 3;
let recent: Respondents[] = [];
const hashes = new WeakMap<Uint8Array, string>();

export function respondentsOf(population: Input<PopulationDescription>): Respondents {
  const { description, content } = population;
  const sha256 = description.packed?.sha256 ?? hashes.get(content) ?? hash("sha256", content);
  hashes.set(content, sha256);
  const known = recent.find((each) => each.sha256 === sha256);
  if (known) return known;
  const read = (isPacked(content) ? fromPacked : fromCsv)(population, sha256);
  recent = [read, ...recent].slice(0, MOST_REMEMBERED);
  return read;
}
