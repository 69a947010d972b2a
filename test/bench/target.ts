/** Prints a measured figure beside its target, and says whether it is met. */
export function judge(what: string, measured: number, atMost: number, unit: string): boolean {
  const isMet = measured <= atMost;
  console.log(
    `${what}: ${Number(measured.toPrecision(3))} ${unit}. Target, at most ${atMost}: ${isMet ? "met" : "MISSED"}`,
  );
  return isMet;
}
