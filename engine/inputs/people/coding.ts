import type { Attribute } from "../../kernel/people.ts";
import { allListed, textAt, UNLISTED, type Cells } from "./cells.ts";
import { KIND_OF_ROLE } from "./legend.ts";
import type { ColumnMapping, Role } from "./mapping.ts";
import { keyOf, numberOf } from "./numbers.ts";

const LIMITS: Partial<Record<Role, [low: number, high: number]>> = {
  age: [0, 130],
  longitude: [-180, 180],
  latitude: [-90, 90],
  weight: [0, 1e12],
};
/** As R and Stata write a labelled value: `3. Middle class`. */
const CODED = /^(-?\d{1,6})\.\s+(\S.*)$/s;
const SMALL_CODE = /^\d{1,9}$/;

export function splitCoded(text: string): { code: string; label: string } {
  const [, code = text, label = text] = CODED.exec(text) ?? [];
  return { code, label };
}

/** A column under its mapping. */
export interface Coded {
  mapping: ColumnMapping;
  kind: ColumnMapping["kind"] | "text";
  cells: Cells;
  /** For each of the cells' texts. One that cannot be read has none. */
  meanings: (Attribute | undefined)[];
  labels?: Record<string, string>;
  /** Whether every row is sure to have a meaning. */
  isSound: boolean;
  at(row: number): Attribute | undefined;
  /** What a cell that cannot be read is not. */
  expected: string;
}

/** Answers keep the file's own codes where those can serve, and are otherwise numbered from 1. */
function codesOf(answers: ColumnMapping["answers"], mustAscend: boolean) {
  const labelOf = ({ value, label }: (typeof answers)[number]) => label || value;
  const groups = [...Map.groupBy(answers, (answer) => labelOf(answer).toLowerCase()).values()];
  const own = groups.map(([first]) => splitCoded(first!.value).code);
  const canServe =
    own.every((code) => SMALL_CODE.test(code)) &&
    new Set(own.map(Number)).size === own.length &&
    (!mustAscend || own.every((code, place) => place === 0 || Number(code) > Number(own[place - 1])));
  const codes = own.map((code, place) => (canServe ? Number(code) : place + 1));
  return {
    labels: Object.fromEntries(groups.map(([first], place) => [codes[place]!, labelOf(first!)])),
    byValue: new Map(groups.flatMap((same, place) => same.map(({ value }) => [value, codes[place]!]))),
  };
}

export function missingTest({ missing, negativeIsMissing, decimalMark }: ColumnMapping) {
  if (missing.length === 0 && !negativeIsMissing) return (text: string) => text === "";
  const codes = new Set(missing.map((code) => keyOf(code, ".").toLowerCase()));
  return (text: string) => {
    const key = keyOf(text, decimalMark).toLowerCase();
    const { code } = splitCoded(key);
    return key === "" || codes.has(key) || codes.has(code) || (negativeIsMissing && Number(code) < 0);
  };
}

export function givenTexts({ texts }: Cells, mapping: ColumnMapping): string[] {
  const isMissing = missingTest(mapping);
  return texts.filter((text) => !isMissing(text));
}

function asNumbers(cells: Cells, mapping: ColumnMapping): Omit<Coded, "kind"> {
  const isMissing = missingTest(mapping);
  const limits = LIMITS[mapping.role];
  const [low, high] = limits ?? [-Infinity, Infinity];
  const checked = (value: number) => (value >= low && value <= high ? value : undefined);
  const meanings = cells.texts.map((text) =>
    isMissing(text) ? null : checked(numberOf(splitCoded(text).code, mapping.decimalMark)),
  );
  const missing = new Set(mapping.missing.map((code) => numberOf(code, ".")));
  const { codes, numbers } = cells;
  const isReadAnew =
    cells.decimals !== undefined && cells.mark !== undefined && cells.mark !== mapping.decimalMark;
  return {
    mapping,
    cells,
    meanings,
    isSound: !meanings.includes(undefined) && !(numbers && limits) && !isReadAnew,
    expected: limits ? `a number from ${low} ${mapping.role === "weight" ? "up" : `to ${high}`}` : "a number",
    at(row) {
      if (codes[row] !== UNLISTED) return meanings[codes[row]!];
      const value = isReadAnew ? numberOf(textAt(cells, row), mapping.decimalMark) : numbers![row]!;
      return missing.has(value) || (mapping.negativeIsMissing && value < 0) ? null : checked(value);
    },
  };
}

function meaningsOf(texts: string[], mapping: ColumnMapping, kind: Coded["kind"]) {
  const isMissing = missingTest(mapping);
  const given = texts.map((text) => (isMissing(text) ? null : text));
  const answers = mapping.answers.filter(({ value }) => !isMissing(value));
  const isRelabelled = answers.some(({ value, label }) => label !== "" && label !== value);
  if (kind === "text" || (kind === "categories" && !isRelabelled)) return { meanings: given };

  const keys = given.map((text) => text && keyOf(text, mapping.decimalMark));
  const listed = new Set(answers.map(({ value }) => value));
  const others =
    kind === "ordered" ? [] : [...new Set(keys)].filter((key) => key !== null && !listed.has(key));
  const all = [...answers, ...others.map((value) => ({ value: value!, label: value! }))];
  const { labels, byValue } = codesOf(all, kind === "ordered");
  // Only the codes of an ordered column are numbers, as conditions and characters' traits expect.
  const meaningOf = (key: string) => (kind === "ordered" ? byValue.get(key) : String(byValue.get(key)));
  return { labels, meanings: keys.map((key) => (key === null ? null : meaningOf(key))) };
}

export function codedColumn(column: Cells, mapping: ColumnMapping): Coded {
  const kind = KIND_OF_ROLE[mapping.role] ?? mapping.kind;
  if (kind === "number") return { kind, ...asNumbers(column, mapping) };
  const cells = allListed(column);
  const { meanings, labels }: Pick<Coded, "meanings" | "labels"> = meaningsOf(cells.texts, mapping, kind);
  const at = (row: number) => meanings[cells.codes[row]!];
  const isSound = !meanings.includes(undefined);
  return { mapping, kind, cells, meanings, labels, isSound, at, expected: "on its scale" };
}
