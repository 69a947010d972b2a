export type DecimalMark = "." | ",";

const PLAIN = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,3})?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}([\s.,'’])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?$/;
/** 1,234 and 1.234 may each be a thousand, or about one. */
const AMBIGUOUS = /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/;
/** Postcodes and long ids, which would lose digits. */
const CODE = /^(0\d+|\d{16,})$/;

/** What programs write for an empty cell. */
export const NO_VALUE = /^(na|n\/a|#n\/a|#(null|div\/0|value|ref|num)!|#name\?|null|nan|\.)$/i;

/** Past this, sums and squares overflow. No measurement is so large, but some programs mark a missing one so. */
const LARGEST_NUMBER = 1e100;

export const isMeasurable = (value: number) => Math.abs(value) <= LARGEST_NUMBER;

export const isAmbiguous = (text: string) => AMBIGUOUS.test(text);

/** The decimal mark that a number shows its writer to use, if it shows one. */
export function markShownBy(text: string): DecimalMark | undefined {
  if (isAmbiguous(text)) return undefined;
  const signed = text.replace("−", "-");
  const [, group, mark] = GROUPED.exec(signed) ?? [];
  if (group === undefined) return PLAIN.test(signed) ? (/[.,]/.exec(signed)?.[0] as DecimalMark) : undefined;
  return (mark ?? { ".": ",", ",": "." }[group]) as DecimalMark | undefined;
}

/** NaN for what is no number. Without a mark, 1.234 is about one, and 1,234 cannot be read. */
export function numberOf(text: string, mark: DecimalMark | undefined): number {
  const plain = plainNumberOf(text, mark);
  if (!Number.isNaN(plain)) return plain;
  const signed = text.replace("−", "-");
  if (isAmbiguous(signed)) {
    if (mark === undefined) return Number(signed);
    return Number(signed.replace(/[.,]/, (found) => (found === mark ? "." : "")));
  }
  const [, group] = GROUPED.exec(signed) ?? [];
  if (group === undefined && !PLAIN.test(signed)) return NaN;
  const value = Number((group === undefined ? signed : signed.replaceAll(group, "")).replace(",", "."));
  return isMeasurable(value) ? value : NaN;
}

const ZERO = 48;
const EXACT_DIGITS = 15;
const LONGEST_PLAIN = 40;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** As `numberOf`, but quick enough for millions of cells, and NaN for all but digits with a sign and a known mark. */
export function plainNumberOf(text: string, mark: DecimalMark | undefined): number {
  const first = text[0] === "-" ? 1 : 0;
  let whole = 0;
  let markAt = -1;
  for (let at = first; at < text.length; at++) {
    const digit = text.charCodeAt(at) - ZERO;
    if (digit >= 0 && digit <= 9) whole = 10 * whole + digit;
    else if (text[at] === mark && markAt < 0 && at > first) markAt = at;
    else return NaN;
  }
  const length = text.length - first;
  if (text.length > LONGEST_PLAIN) return NaN;
  if (markAt < 0 && (length === 0 || length > EXACT_DIGITS || (length > 1 && text[first] === "0")))
    return NaN;
  if (length > EXACT_DIGITS) return Number(text.replace(",", "."));
  return (first === 1 ? -whole : whole) / POWERS_OF_TEN[markAt < 0 ? 0 : text.length - markAt - 1]!;
}

export const isCode = (text: string) => CODE.test(text);

/** One spelling for all the ways of writing a value, so that 1, 1.0 and 1,0 are the same answer. */
export function keyOf(text: string, mark: DecimalMark | undefined): string {
  const value = isCode(text) ? NaN : numberOf(text, mark);
  return Number.isNaN(value) ? text : String(value);
}
