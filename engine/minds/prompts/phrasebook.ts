import phrases from "../../../assets/prompts/phrases.json" with { type: "json" };
import { KINDS, VALUES } from "./translations.ts";

/** How many places a slot may end at. With no kind inside itself, this keeps the time linear in the text. */
const MOST_ENDINGS = 12;
const MOST_CHARACTERS_KEPT = 4_000_000;
const SLOT = /\{(\w+)\}/;
const NUMBER = /^-?\d[\d,]*(?:\.\d+)?$/;
const CLOCK = /^\d\d:\d\d$/;

/** Fixed words at the even places, and the names of slots at the odd ones. */
type Parts = string[];

interface Kind {
  whole: Map<string, string>;
  patterns: { english: Parts; translated: Parts }[];
}

const LISTS = new Map(Object.entries(phrases.lists));

const lowered = (text: string) => text.charAt(0).toLowerCase() + text.slice(1);
const raised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

function compile(entries: Record<string, string[]>, column: number): Kind {
  const kind: Kind = { whole: new Map(), patterns: [] };
  for (const [english, translations] of Object.entries(entries)) {
    const translated = translations[column] ?? english;
    if (!SLOT.test(english)) kind.whole.set(english, translated);
    else kind.patterns.push({ english: english.split(SLOT), translated: translated.split(SLOT) });
  }
  return kind;
}

/** The kind of phrase that a question's variable holds. Its `options` and the `ends` of its scale have one too. */
export function kindOf(question: string, variable: string): string {
  return VALUES.get(`${question} ${variable}`) ?? VALUES.get(variable) ?? "own";
}

/**
 * Translates the English that systems build. Each kind of phrase is a list of patterns, whose slots name
 * further kinds, so that the words of a user or a model are only ever met where they are left alone.
 */
export class Phrasebook {
  readonly #kinds: Map<string, Kind>;
  readonly #column: number;
  readonly #numberMarks: Record<string, string>;
  readonly #kept = new Map<string, string>();
  #charactersKept = 0;

  constructor(language: string, numberMarks: Record<string, string>) {
    this.#column = phrases.languages.indexOf(language);
    this.#kinds = new Map(Object.entries(KINDS).map(([name, all]) => [name, compile(all, this.#column)]));
    this.#numberMarks = numberMarks;
  }

  /** Text that is no phrase of this kind stays as it is. */
  translate(kind: string, text: string): string {
    const key = `${kind} ${text}`;
    let translated = this.#kept.get(key);
    if (translated === undefined) {
      translated = this.#read(kind, text) ?? text;
      if (this.#charactersKept > MOST_CHARACTERS_KEPT) {
        this.#kept.clear();
        this.#charactersKept = 0;
      }
      this.#kept.set(key, translated);
      this.#charactersKept += key.length;
    }
    return translated;
  }

  #read(kind: string, text: string): string | undefined {
    if (kind === "text") return text;
    if (kind === "clock") return CLOCK.test(text) ? text : undefined;
    if (kind === "number")
      return NUMBER.test(text) ? text.replace(/[,.]/g, (mark) => this.#numberMarks[mark]!) : undefined;

    const list = LISTS.get(kind);
    if (list !== undefined) {
      const items = text.split(list.between[0]!).map((item) => this.#read(list.of, item));
      return items.includes(undefined) ? undefined : items.join(list.between[1 + this.#column]);
    }

    const { whole, patterns } = this.#kinds.get(kind)!;
    if (whole.has(text)) return whole.get(text);
    for (const { english, translated } of patterns) {
      if (!text.startsWith(english[0]!) || !text.endsWith(english.at(-1)!)) continue;
      const slots = this.#match(english.slice(1), text.slice(english[0]!.length));
      if (slots === undefined) continue;
      const filled = (slot: string) => slots[slot] ?? raised(slots[lowered(slot)]!);
      return translated.map((part, place) => (place % 2 === 0 ? part : filled(part))).join("");
    }
    return undefined;
  }

  /** A slot is named for its kind, with a digit where there are two, and with a capital where the phrase has one. */
  #readSlot(slot: string, text: string): string | undefined {
    const kind = lowered(slot).replace(/\d$/, "");
    if (slot === lowered(slot)) return this.#read(kind, text);
    const translated = this.#read(kind, lowered(text));
    return translated === undefined || translated === lowered(text)
      ? this.#read(kind, text)
      : raised(translated);
  }

  /** The translation of each slot, if the text fits these parts, which start with a slot. */
  #match([slot, words, ...rest]: Parts, text: string): Record<string, string> | undefined {
    let end = rest.length === 0 ? text.length - words!.length : text.indexOf(words!);
    for (let tries = 0; end >= 0 && tries < MOST_ENDINGS; tries++) {
      const value = this.#readSlot(slot!, text.slice(0, end));
      if (value !== undefined) {
        const others = rest.length === 0 ? {} : this.#match(rest, text.slice(end + words!.length));
        if (others !== undefined) return { [slot!]: value, ...others };
      }
      end = text.indexOf(words!, end + 1);
    }
    return undefined;
  }
}
