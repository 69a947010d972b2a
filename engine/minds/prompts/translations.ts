import phrases from "../../../assets/prompts/phrases.json" with { type: "json" };
import type { Translations } from "../../kernel/system.ts";
import { SYSTEMS } from "../../systems/registry.ts";

const OF_SYSTEMS = SYSTEMS.flatMap(({ translations }) => translations ?? []);

/** By the id of a question. */
export const PROMPTS = new Map(OF_SYSTEMS.flatMap(({ prompts }) => Object.entries(prompts)));

/** The kind of phrase that a variable holds, by its name, or by a question's id and its name. */
export const VALUES = new Map([...OF_SYSTEMS, phrases].flatMap(({ values = {} }) => Object.entries(values)));

/**
 * By kind, the English patterns with their translations. Those of systems are tried first, since a shared kind may end in a
 * pattern that fits anything. A pattern that both have keeps its shared translation.
 */
export const KINDS: NonNullable<Translations["kinds"]> = {};
for (const { kinds = {} } of [...OF_SYSTEMS, phrases]) {
  for (const [name, patterns] of Object.entries<Record<string, string[]>>(kinds))
    KINDS[name] = { ...KINDS[name], ...patterns };
}
