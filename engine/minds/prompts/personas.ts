import type { PopulationDescription } from "../../inputs/population.ts";
import { labelOf, type Attribute, type Column, type People, type Person } from "../../kernel/people.ts";
import { Random } from "../../kernel/random.ts";
import type { Phrasing } from "./phrasing.ts";
import { fill } from "./templates.ts";

export interface PersonaPlan {
  population: Pick<PopulationDescription, "id" | "persona">;
  /** The study's own template. Empty for the built-in one. */
  template: string;
  /** The ids of the columns that are outcomes. */
  heldOut: Set<string>;
  /** Set where each agent is to be described as another. */
  shuffleSeed: number | undefined;
}

/** What a persona's template can name: each column's label, under `is` whether its code is other than 0, and `facts`. */
export function personaVariables(columns: readonly Column[]): string[] {
  return ["name", "facts", ...columns.map(({ id }) => id), ...columns.map(({ id }) => `is.${id}`)];
}

/** A change of trait makes a new `Person`, in which these stay the same. */
const identityOf = ({ household, sourceId, name }: Person) => `${household} ${sourceId} ${name}`;

/** One drawn cycle through all who were sampled, so that each is described once, and nobody as themselves. */
function drawStandIns({ members }: People, seed: number): Map<string, Person> {
  const sampled = members.filter(({ character }) => character === undefined);
  const cycle = new Random(seed, "personas").sample(sampled.length, sampled.length);
  return new Map(cycle.map((agent, place) => [identityOf(sampled[agent]!), sampled[cycle.at(place - 1)!]!]));
}

type Values = { name: string; facts: { title: string; label: string }[] };

/** “Tina M.” ends its own sentence, and so may an answer. */
function fillWithSingleStops(template: string, values: Values): string {
  const facts = template.includes("{{label}}.")
    ? values.facts.map(({ title, label }) => ({ title, label: label.replace(/\.$/, "") }))
    : values.facts;
  const own = values.name.endsWith(".") ? template.replaceAll("{{name}}.", "{{name}}") : template;
  return fill(own, { ...values, facts });
}

/** Tells a model whom it plays. */
export class Personas {
  readonly #people: People;
  readonly #phrasing: Phrasing;
  readonly #plan: PersonaPlan;
  #standIns: Map<string, Person> | undefined;

  constructor(people: People, phrasing: Phrasing, plan: PersonaPlan) {
    this.#people = people;
    this.#phrasing = phrasing;
    this.#plan = plan;
  }

  /** A trait that an intervention has changed is the agent's own, whoever else they are described as. */
  #attributesOf(person: Person, changedTraits: readonly string[]): Attribute[] {
    const { shuffleSeed } = this.#plan;
    if (shuffleSeed === undefined) return person.attributes;
    this.#standIns ??= drawStandIns(this.#people, shuffleSeed);
    const { attributes } = this.#standIns.get(identityOf(person)) ?? person;
    return this.#people.columns.map(
      ({ id }, index) => (changedTraits.includes(id) ? person.attributes : attributes)[index] ?? null,
    );
  }

  /** The columns that can reach this person's persona, with the values under which the person is described. */
  shown(person: Person, changedTraits: readonly string[]): [Column, Attribute][] {
    const { heldOut, template } = this.#plan;
    const attributes = this.#attributesOf(person, changedTraits);
    return this.#people.columns.flatMap((column, index): [Column, Attribute][] => {
      const isKeptOut = column.use !== undefined || heldOut.has(column.id);
      return isKeptOut && !template.includes(column.id) ? [] : [[column, attributes[index] ?? null]];
    });
  }

  /** Columns that are kept out of the persona have values only for a template that the user wrote. */
  values(person: Person, changedTraits: readonly string[], isForUser: boolean): Values {
    const { population, heldOut } = this.#plan;
    const isTranslated = this.#phrasing.translatesLabelsOf(population);
    const say = (kind: string, text: string) => (isTranslated ? this.#phrasing.say(kind, text) : text);
    const attributes = this.#attributesOf(person, changedTraits);
    const named: [string, unknown][] = [];
    const facts = [];
    for (const [index, column] of this.#people.columns.entries()) {
      const { id, title, use, role = "age" } = column;
      const isKeptOut = use !== undefined || heldOut.has(id);
      const inEnglish = isKeptOut && !isForUser ? null : labelOf(column, attributes[index] ?? null);
      if (inEnglish === null) continue;
      const label = say("label", inEnglish);
      named.push([id, label], [`is.${id}`, Boolean(attributes[index])]);
      if (role === "age" && !isKeptOut) facts.push({ title: say("trait", title), label });
    }
    return { ...Object.fromEntries(named), facts, name: this.#phrasing.say("name", person.name) };
  }

  describe(person: Person, changedTraits: readonly string[]): string {
    const { population, template } = this.#plan;
    const phrasing = this.#phrasing;
    const values = this.values(person, changedTraits, template !== "");
    if (person.character === undefined)
      return fillWithSingleStops(template || phrasing.builtInPersona(population), values);
    const description = phrasing.say("own", person.character.persona);
    return fill(phrasing.shared.character, { ...values, description });
  }
}
