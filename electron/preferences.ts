import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { z } from "zod";

const VERSION = 1;
const MOST_RECENT = 10;

const size = z.int32().positive();
const schema = z.object({
  version: z.literal(VERSION),
  /** Of the window when it is not maximised. */
  bounds: z.object({ x: z.int32(), y: z.int32(), width: size, height: size }).optional(),
  isMaximized: z.boolean().default(false),
  theme: z.enum(["system", "light", "dark"]).default("system"),
  /** Ids of studies, the last one seen first. */
  recent: z.array(z.string()).max(MOST_RECENT).default([]),
});

type Values = z.output<typeof schema>;
export type Theme = Values["theme"];

function read(path: string): Values {
  try {
    return schema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    // Nothing here is the user's work, so a missing, broken or newer file gives way to the defaults.
    return schema.parse({ version: VERSION });
  }
}

/** What the app remembers of its window. `onUnsaved` hears of a disk that takes no more. */
export class Preferences {
  readonly #path: string;
  readonly #onUnsaved: (error: unknown) => void;
  #values: Values;

  constructor(path: string, onUnsaved: (error: unknown) => void) {
    this.#path = path;
    this.#onUnsaved = onUnsaved;
    this.#values = read(path);
  }

  get values(): Readonly<Values> {
    return this.#values;
  }

  change(changes: Partial<Values>): void {
    const before = JSON.stringify(this.#values);
    this.#values = { ...this.#values, ...changes };
    const after = JSON.stringify(this.#values);
    if (after === before) return;
    try {
      writeFileSync(`${this.#path}.new`, after);
      renameSync(`${this.#path}.new`, this.#path);
    } catch (error) {
      this.#onUnsaved(error);
    }
  }

  noteSeen(study: string): void {
    this.change({ recent: [...new Set([study, ...this.#values.recent])].slice(0, MOST_RECENT) });
  }
}
