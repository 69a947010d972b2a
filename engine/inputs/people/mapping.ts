import { z } from "zod";
import { InputError } from "../../errors.ts";
import { badFile, type InputFile } from "../files.ts";
import { readJsonFile, STOP_EARLY } from "../json.ts";
import { MOST_COLUMNS } from "../table.ts";
import { COLUMN_KINDS, COLUMN_ROLES, COLUMN_USES } from "./legend.ts";

export const MAPPING_VERSION = 1;
const LARGEST_FILE_BYTES = 50e6;
const LONGEST_TEXT = 100_000;
const MOST_ANSWERS = 70_000;

const keyIn = <Key extends string>(legend: Record<Key, string>) =>
  z.enum(Object.keys(legend) as [Key, ...Key[]]);
const text = z.string().trim().max(LONGEST_TEXT);
const value = z.union([text, z.number().transform(String)]);

const column = z.strictObject({
  /** Its heading in the file. */
  name: z.string().max(LONGEST_TEXT),
  title: text,
  use: keyIn(COLUMN_USES),
  role: keyIn(COLUMN_ROLES),
  kind: keyIn(COLUMN_KINDS),
  /** In the order of the scale. Answers with one label become one. */
  answers: z.array(z.strictObject({ value, label: text })).max(MOST_ANSWERS),
  missing: z.array(value).max(MOST_ANSWERS),
  negativeIsMissing: z.boolean(),
  decimalMark: z.enum([".", ","]).optional(),
});

/** What a mapping leaves out is as proposed. */
export const givenMapping = z.strictObject({
  version: z.literal(MAPPING_VERSION, `must be ${MAPPING_VERSION}. A later one needs a newer Populace`),
  leaveOutBadRows: z.boolean().optional(),
  columns: z.array(column.partial().required({ name: true })).max(MOST_COLUMNS),
});

export type GivenMapping = z.output<typeof givenMapping>;
export type ColumnMapping = z.output<typeof column>;
export type Role = ColumnMapping["role"];

/** What each column of a file is to mean. It has the file's columns, in their order. */
export interface Mapping {
  version: typeof MAPPING_VERSION;
  leaveOutBadRows: boolean;
  columns: ColumnMapping[];
}

/** A role that is given to one column is taken from the column for which it was proposed. */
export function completed(proposed: Mapping, given: GivenMapping): Mapping {
  const known = new Set(proposed.columns.map(({ name }) => name));
  const unknown = given.columns.find(({ name }) => !known.has(name));
  if (unknown)
    throw new InputError(
      "bad-mapping",
      `The mapping names the column “${unknown.name}”, which the table lacks.`,
    );
  const changes = new Map(given.columns.map((each) => [each.name, each]));
  const roles = new Set(given.columns.map(({ role }) => role));
  const columns = proposed.columns.map((own): ColumnMapping => {
    const isReplaced = own.role !== "none" && roles.has(own.role);
    return { ...own, ...(isReplaced && { role: "none", use: "kept" }), ...changes.get(own.name) };
  });
  return { version: MAPPING_VERSION, leaveOutBadRows: given.leaveOutBadRows ?? false, columns };
}

export function readMapping(file: InputFile): GivenMapping {
  const { data, error } = givenMapping.safeParse(
    readJsonFile(file, LARGEST_FILE_BYTES, "valid JSON"),
    STOP_EARLY,
  );
  if (data) return data;
  throw badFile(
    file,
    `is not a mapping: ${[error.issues[0]!.path.join("."), error.issues[0]!.message].join(" ").trim()}.`,
  );
}
