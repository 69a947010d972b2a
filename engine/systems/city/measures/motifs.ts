/** Common rounds of a day, with H for home and letters for other places. */
const ROUNDS = [
  "H",
  "HAH",
  "HABH",
  "HAHBH",
  "HABAH",
  "HABCH",
  "HABHCH",
  "HABAHCH",
  "HABCAH",
  "HAHBHCH",
  "HABCDH",
  "HABCHDH",
  "HABCDEH",
];
const MOST_PLACES = 6;
const OTHER = "Other";

function* orderings(items: number[]): Iterable<number[]> {
  if (items.length === 0) yield [];
  for (const [index, item] of items.entries()) {
    for (const rest of orderings(items.toSpliced(index, 1))) yield [item, ...rest];
  }
}

/** The same for any two rounds whose directed graphs are alike, with home as home. */
function shapeOf(round: number[]): string {
  const others = [...new Set(round)].slice(1);
  const labellings = [...orderings(others)].map((order) => {
    const labels = round.map((place) => order.indexOf(place) + 1);
    const trips = labels.slice(1).map((to, at) => `${labels[at]}${to}`);
    return [...new Set(trips)].sort().join(" ");
  });
  return labellings.sort()[0]!;
}

const titleOf = (round: string) => round.split("").join("-");
const TITLES = new Map(
  ROUNDS.map((round) => [shapeOf(round.split("").map((letter) => letter.charCodeAt(0))), titleOf(round)]),
);
const known = new Map<string, string>();

export const MOTIFS = [...ROUNDS.map(titleOf), OTHER];

/** The motif (Schneider et al. 2013) of a day's sites. The day is taken to begin and end at home. */
export function motifOf(home: number, visited: number[]): string {
  const round = [home, ...visited, home].filter((site, at, all) => site !== all[at - 1]);
  const places = [...new Set(round)];
  if (places.length > MOST_PLACES) return OTHER;
  const numbered = round.map((site) => places.indexOf(site));
  const key = numbered.join("");
  if (!known.has(key)) known.set(key, TITLES.get(shapeOf(numbered)) ?? OTHER);
  return known.get(key)!;
}
