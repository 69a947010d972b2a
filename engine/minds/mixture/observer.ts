import { hash } from "node:crypto";
import type { Person } from "../../kernel/people.ts";
import type { Batch, Case, Scale } from "../../kernel/question.ts";
import type { Self } from "../../kernel/self/selves.ts";
import type { Narrator } from "../prompts/narrator.ts";
import { addValue, joined, noInputs, tamed, type Inputs, type Situation } from "./inputs.ts";
import { memoized } from "./memoized.ts";

/** A shorter text of the study counts only where it is a whole value, since it may be part of any other. */
const SHORTEST_QUOTED = 8;
/** Longer wording hardly ever comes twice. */
const LONGEST_HINT = 120;
const MOST_CROSSED = 4;
const CONDITION_DIGITS = 12;
const NUMBER = /\d+(?:[.,]\d+)*/g;

function optionInputs(text: string): Inputs {
  const kind = text.replace(NUMBER, "#");
  const words = new Set(kind.toLowerCase().match(/\p{L}{3,}/gu));
  const numbers = (text.match(NUMBER) ?? []).map((digits) => tamed(parseFloat(digits.replaceAll(",", ""))));
  return {
    flags: [
      `option=${kind}`,
      ...(kind === text ? [] : [`text=${text}`]),
      ...Array.from(words, (word) => `word=${word}`),
    ],
    numbers: new Map(numbers.map((value, index) => [`number ${index}`, value])),
  };
}

/** A rating often stays near a number that the agent already has, such as their present view. */
function pointsOf({ min, max }: Scale, facts: Inputs): Inputs[] {
  const anchors = [...facts.numbers].filter(
    ([name, value]) => !name.endsWith("#") && value >= min && value <= max,
  );
  return Array.from({ length: max - min + 1 }, (_, step) => {
    const [point, along] = [min + step, (2 * step) / Math.max(1, max - min) - 1];
    const numbers = new Map([
      ["along", along],
      ["extremity", along ** 2],
    ]);
    const flags = [`option=${point}`];
    for (const [name, value] of anchors) {
      numbers.set(`from ${name}`, Math.abs(point - value));
      if (Math.round(value) === point) flags.push(`at=${name}`);
    }
    return { flags, numbers };
  });
}

function* textsIn(value: unknown): Iterable<string> {
  if (typeof value === "string") yield value;
  else if (typeof value === "object" && value !== null)
    for (const entry of Object.values(value)) yield* textsIn(entry);
}

/** Turns a run's decisions into a surrogate's inputs. It reads what a prompt is made from, and never a rule. */
export class Observer {
  readonly #narrator: Narrator;
  readonly #personas = new WeakMap<Person, Inputs>();
  readonly #optionInputs = memoized(optionInputs);
  readonly #nameOf = memoized((text: string) => hash("sha256", text).slice(0, CONDITION_DIGITS));
  readonly #studyTextsIn: (value: string) => string;

  /** `studyTexts` are the texts of the study that a model may read: stories, questions of a survey, and so on. */
  constructor(narrator: Narrator, studyTexts: string[]) {
    this.#narrator = narrator;
    this.#studyTextsIn = memoized((value: string) =>
      studyTexts
        .filter((text) => (text.length < SHORTEST_QUOTED ? value === text : value.includes(text)))
        .map((text) => `${this.#nameOf(text)} `)
        .join(""),
    );
  }

  /** Those whom an intervention spared have a condition of their own, since it may reach them through others. */
  #treatmentsOf({ treatments = [] }: Batch, agent: number): string {
    return treatments
      .map(({ key, doses }) => `${doses[agent]! > 0 ? "+" : "-"}${this.#nameOf(key)} `)
      .join("");
  }

  #quotedIn(features: unknown): string {
    return Array.from(textsIn(features), this.#studyTextsIn).join("");
  }

  conditionOf(batch: Batch, { agent, features }: Case<unknown>): string {
    return `condition=${this.#treatmentsOf(batch, agent)}${this.#quotedIn(features)}`;
  }

  #personaOf({ person, changedTraits }: Self): Inputs {
    let inputs = this.#personas.get(person);
    if (inputs !== undefined) return inputs;
    this.#personas.set(person, (inputs = noInputs()));
    for (const [{ id, labels, middle }, value] of this.#narrator.shownTraits(person, changedTraits)) {
      const isQuantity = typeof value === "number" && (middle !== undefined || labels === undefined);
      if (isQuantity) addValue(inputs, `trait ${id}`, value);
      if (!isQuantity || labels !== undefined) addValue(inputs, `trait ${id}`, String(value));
    }
    return inputs;
  }

  #choicesOf(texts: string[], features: object): Inputs[] {
    const aligned = Object.entries(features).filter(
      ([, list]) => Array.isArray(list) && list.length === texts.length,
    );
    return texts.map((text, place) => {
      const { flags, numbers } = this.#optionInputs(text);
      const inputs = { flags: [...flags, `place=${place}`], numbers: new Map(numbers) };
      for (const [name, list] of aligned) addValue(inputs, name, (list as unknown[])[place]);
      return inputs;
    });
  }

  /** All that follows from the question and its features, whoever is asked. */
  #asked({ question, parameters }: Batch, features: object) {
    const [facts, hints] = [noInputs(), noInputs()];
    addValue(facts, "", features);
    for (const [name, value] of Object.entries(question.words(features, parameters))) {
      if (value !== false && String(value).length <= LONGEST_HINT) hints.flags.push(`said ${name}=${value}`);
    }
    const named = Object.values(features).filter((value) => typeof value === "string");
    for (const [index, value] of named.slice(0, MOST_CROSSED).entries()) {
      for (let other = 0; other < index; other++)
        hints.flags.push(`pair ${other} ${index}=${named[other]}|${value}`);
    }
    const options =
      question.form === "choice"
        ? this.#choicesOf(question.options(features, parameters), features)
        : question.form === "rating"
          ? pointsOf(question.scale(parameters, features), facts)
          : [];
    return { facts, hints, options, quoted: this.#quotedIn(features) };
  }

  /** All that follows from the agent, whatever the features. */
  #inMind(batch: Batch, agent: number) {
    const self = batch.selfOf(agent);
    const [facts, hints] = [noInputs(), noInputs()];
    for (const type of new Set([...self.recent, ...self.lasting].map((event) => event.type)))
      facts.flags.push(`remembers=${type}`);
    for (const { words, isAlwaysInMind } of self.states) {
      if (isAlwaysInMind || batch.question.isAboutTheSelf) hints.flags.push(`state=${words}`);
    }
    for (const { key, doses } of batch.treatments ?? [])
      facts.numbers.set(`dose ${this.#nameOf(key)}`, tamed(doses[agent]!));
    for (const { type } of self.recent)
      hints.numbers.set(`memories ${type}`, (hints.numbers.get(`memories ${type}`) ?? 0) + 1);
    return { persona: this.#personaOf(self), facts, hints, treatments: this.#treatmentsOf(batch, agent) };
  }

  /** For a choice or a rating. Cases with the same agent, or the same object of features, share those inputs. */
  observe(batch: Batch, cases: Case<unknown>[]): Situation[] {
    const askedOf = memoized((features: object) => this.#asked(batch, features));
    const inMindOf = memoized((agent: number) => this.#inMind(batch, agent));
    const conditionOf = memoized((names: string) => `condition=${names}`);
    return cases.map(({ agent, features }) => {
      const [asked, inMind] = [askedOf(features as object), inMindOf(agent)];
      return {
        persona: inMind.persona,
        facts: joined(asked.facts, inMind.facts),
        hints: joined(asked.hints, inMind.hints),
        options: asked.options,
        condition: conditionOf(inMind.treatments + asked.quoted),
      };
    });
  }
}
