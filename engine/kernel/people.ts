/** Stands in for an agent's index where someone outside the population speaks, or nobody does. */
export const OUTSIDER = -1;

export type Attribute = string | number | null;

export interface Column {
  id: string;
  title: string;
  /** Words for each code. */
  labels?: Record<string, string>;
  /** The value that splits an ordered column into a low and a high side. */
  middle?: number;
}

export interface Person {
  /** The respondent's id in the source data. */
  sourceId: string;
  /** Modelled: surveys carry no names. */
  name: string;
  /** One value for each column. */
  attributes: Attribute[];
}

/** The agents of a run, who are known everywhere by their index here. */
export class People {
  readonly columns: readonly Column[];
  readonly members: readonly Person[];
  readonly #columnIndex: Map<string, number>;

  constructor(columns: readonly Column[], members: readonly Person[]) {
    this.columns = columns;
    this.members = members;
    this.#columnIndex = new Map(columns.map((column, index) => [column.id, index]));
  }

  get size(): number {
    return this.members.length;
  }

  name(agent: number): string {
    return this.members[agent]!.name;
  }

  column(id: string): Column | undefined {
    return this.columns[this.#columnIndex.get(id) ?? -1];
  }

  attribute(agent: number, columnId: string): Attribute {
    return this.members[agent]!.attributes[this.#columnIndex.get(columnId) ?? -1] ?? null;
  }
}

export function labelOf(column: Column, value: Attribute): string | null {
  return value === null ? null : (column.labels?.[value] ?? String(value));
}

/** Who knows whom: for each agent, the agents they are tied to. */
export type Ties = readonly (readonly number[])[];
