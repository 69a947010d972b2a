import type { Parameters } from "./parameters.ts";

/** The answer with the most votes, unless several tie, and how many it has. */
export function tally(votes: (number | null)[]): { leader: number | null; most: number } {
  const counts = [
    ...Map.groupBy(
      votes.filter((vote) => vote !== null),
      (vote) => vote,
    ),
  ].sort(([, a], [, b]) => b.length - a.length);
  const most = counts[0]?.[1].length ?? 0;
  return { leader: most === 0 || counts[1]?.[1].length === most ? null : counts[0]![0], most };
}

/** A failed answer is an abstention, which counts against any quorum. */
export function decide(
  rule: Parameters["decision"],
  votes: (number | null)[],
  chairsView: number | null,
): number | null {
  if (rule === "chair") return chairsView;
  const { leader, most } = tally(votes);
  const isCarried = {
    plurality: true,
    majority: 2 * most > votes.length,
    twoThirds: 3 * most >= 2 * votes.length,
    unanimity: most === votes.length,
  }[rule];
  return isCarried ? leader : null;
}
