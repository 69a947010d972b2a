const CODE = /^-?(9+[5-9]|6{2,}|7{2,}|8+|9)$|^-\d$/;
/** A code is at least this many times the largest real value. */
const GAP = 1.5;

/** Values such as -9, 77 and 998 that lie well outside the others, and so are probably no amounts. */
export function specialCodesAmong(values: Iterable<number>): number[] {
  const codes = new Set<number>();
  let [least, most] = [Infinity, -Infinity];
  for (const value of values) {
    if (Number.isInteger(value) && CODE.test(String(value))) codes.add(value);
    else [least, most] = [Math.min(least, value), Math.max(most, value)];
  }
  if (least > most) return [];
  const ascending = [...codes].sort((a, b) => a - b);
  for (const code of ascending) if (code < GAP * most) most = Math.max(most, code);
  // A scale from -3 to 3 has no codes.
  const isCentred = ascending[0] === -most;
  return ascending.filter((code) => (code < 0 ? least >= 0 && !isCentred : code > most));
}
