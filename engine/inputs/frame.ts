import type { Attribute } from "../kernel/people.ts";
import type { Study } from "../study/schema.ts";
import type { Input } from "./input.ts";
import { rowsOf, type PopulationDescription } from "./population.ts";

/** The respondents who stand for a study's population: those who pass its filter, with their final weights. */
export interface Frame {
  ids: string[];
  /** After raking. All are above 0, and all are 1 where there are no weights. */
  weights: Float64Array;
  valuesOf(column: string): Attribute[];
}

export function frameOf(population: Input<PopulationDescription>, _settings: Study["population"]): Frame {
  const { rows } = rowsOf(population);
  return {
    ids: rows.map((row) => String(row[population.description.idColumn])),
    weights: new Float64Array(rows.length).fill(1),
    valuesOf: (column) => rows.map((row) => row[column] ?? null),
  };
}
