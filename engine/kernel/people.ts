/** Stands in for an agent's index where someone outside the population speaks, or nobody does. */
export const OUTSIDER = -1;

export const ADULT_AGE = 18;

export type Attribute = string | number | null;

export interface Column {
  id: string;
  title: string;
  /** Words for each code. */
  labels?: Record<string, string>;
  /** The value that splits an ordered column into a low and a high side. */
  middle?: number;
  /** What systems may take the column to mean. Longitude and latitude are those of the home. */
  role?: "age" | "household" | "longitude" | "latitude";
  /** Unset, it joins the persona. One that is `kept` serves attitudes, audiences and subgroups, and one that is `heldOut` is an outcome. */
  use?: "kept" | "heldOut";
}

export type Occupation = "worker" | "student" | "none";

export interface Person {
  /** The respondent's id in the source data. */
  sourceId: string;
  /** Modelled, as are household and occupation. */
  name: string;
  /** Households are numbered from 0, in the order of their first members. */
  household: number;
  occupation: Occupation;
  /** One value for each column. */
  attributes: Attribute[];
  /** What they count for in survey shares. Unset is 1, as for anyone who was drawn by their weight. */
  weight?: number;
  /** Only for someone whom the user wrote. Their id is the `sourceId`. */
  character?: { persona: string; isOrganisation: boolean };
}

/** The agents of a run, who are known everywhere by their index here. */
export class People {
  readonly columns: readonly Column[];
  /** The members of each household. */
  readonly households: readonly (readonly number[])[];
  readonly #members: Person[];
  /** Apart from the members, since names are looked up millions of times. */
  readonly #names: string[];
  readonly #columnIndex: Map<string, number>;

  constructor(columns: readonly Column[], members: readonly Person[]) {
    this.households = [...Map.groupBy(members.keys(), (agent) => members[agent]!.household).values()];
    this.columns = columns;
    this.#members = [...members];
    this.#names = members.map(({ name }) => name);
    this.#columnIndex = new Map(columns.map((column, index) => [column.id, index]));
  }

  get members(): readonly Person[] {
    return this.#members;
  }

  /** The same people, whose traits can change without changing these. */
  copy(): People {
    return new People(this.columns, this.#members);
  }

  setAttribute(agent: number, columnId: string, value: Attribute): void {
    const person = this.#members[agent]!;
    this.#members[agent] = {
      ...person,
      attributes: person.attributes.with(this.#columnIndex.get(columnId)!, value),
    };
  }

  /** The agent that a number or a character's id names, if there is one. */
  find(name: string): number | undefined {
    const agent = /^\d+$/.test(name)
      ? Number(name)
      : this.#members.findLastIndex(
          ({ character, sourceId }) => character !== undefined && sourceId === name,
        );
    return agent >= 0 && agent < this.size ? agent : undefined;
  }

  /** An organisation has no body, and no place in a sample of people. */
  isPerson(agent: number): boolean {
    return this.#members[agent]!.character?.isOrganisation !== true;
  }

  get size(): number {
    return this.members.length;
  }

  name(agent: number): string {
    return this.#names[agent]!;
  }

  weight(agent: number): number {
    return this.#members[agent]!.weight ?? 1;
  }

  householdOf(agent: number): number {
    return this.members[agent]!.household;
  }

  /** The attribute of the column that has this role, if there is one. */
  roleValue(agent: number, role: Column["role"]): Attribute {
    return this.members[agent]!.attributes[this.columns.findIndex((column) => column.role === role)] ?? null;
  }

  /** Someone of unknown age counts as one. */
  isAdult(agent: number): boolean {
    return Number(this.roleValue(agent, "age") ?? ADULT_AGE) >= ADULT_AGE;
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

/** Ends words with a full stop, unless they end in a name that has its own. */
export const sentence = (words: string) => (words.endsWith(".") ? words : `${words}.`);
