/**
 * A label may take several tokens, and may be the start of another: "1" and "10". These functions
 * find the fewest passes that give every label's probability, and work those out.
 */
type Path = readonly number[];

function startsWith(path: Path, start: Path): boolean {
  return start.length <= path.length && start.every((token, index) => token === path[index]);
}

/** The continuations to feed. The next-token probabilities are read before and after each of their tokens. */
export function continuationsFor<Token extends number>(paths: readonly Token[][]): Token[][] {
  const needed: Token[][] = [];
  for (const stem of paths.map((path) => path.slice(0, -1)).sort((a, b) => b.length - a.length)) {
    if (!needed.some((longer) => startsWith(longer, stem))) needed.push(stem);
  }
  return needed;
}

export function labelProbabilities(
  paths: readonly Path[],
  chanceOf: (token: number, after: Path) => number,
): number[] {
  const ofPath = (path: Path) =>
    path.reduce((chance, token, at) => chance * chanceOf(token, path.slice(0, at)), 1);
  return paths.map((path) => {
    const longer = paths.filter((other) => other.length > path.length && startsWith(other, path));
    const goesOnWith = new Set(longer.map((other) => other[path.length]!));
    let stops = 1;
    for (const token of goesOnWith) stops -= chanceOf(token, path);
    return ofPath(path) * Math.max(0, stops);
  });
}
