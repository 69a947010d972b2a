import { exitsOf, linkEnd, reverseOf } from "../../geo/streets.ts";

/** The nodes in the order in which a depth-first search leaves them. */
function finishingOrder(
  nodes: number,
  linkStart: Uint32Array,
  isAllowed: (link: number) => boolean,
): number[] {
  const { first, links } = exitsOf(nodes, linkStart, isAllowed);
  const nextExit = first.slice();
  const isSeen = new Uint8Array(nodes);
  const order: number[] = [];
  for (let root = 0; root < nodes; root++) {
    const path = isSeen[root] ? [] : [root];
    while (path.length > 0) {
      const node = path.at(-1)!;
      isSeen[node] = 1;
      if (nextExit[node] === first[node + 1]) {
        order.push(path.pop()!);
        continue;
      }
      const next = linkEnd({ linkStart }, links[nextExit[node]!++]!);
      if (!isSeen[next]) path.push(next);
    }
  }
  return order;
}

/** The largest set of nodes that can all reach each other, by Kosaraju's two searches. */
export function largestConnected(
  nodes: number,
  linkStart: Uint32Array,
  isAllowed: (link: number) => boolean,
) {
  const { first, links } = exitsOf(nodes, linkStart, (link) => isAllowed(reverseOf(link)));
  const isTaken = new Uint8Array(nodes);
  let largest: number[] = [];
  for (const root of finishingOrder(nodes, linkStart, isAllowed).reverse()) {
    if (isTaken[root]) continue;
    const members = [root];
    isTaken[root] = 1;
    for (const node of members) {
      for (const link of links.subarray(first[node], first[node + 1])) {
        const earlier = linkEnd({ linkStart }, link);
        if (!isTaken[earlier]) members.push(earlier);
        isTaken[earlier] = 1;
      }
    }
    if (members.length > largest.length) largest = members;
  }
  return new Set(largest);
}
