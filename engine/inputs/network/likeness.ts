import { standardDeviation } from "simple-statistics";
import { groupsBy } from "../../kernel/network-measures.ts";
import type { People } from "../../kernel/people.ts";
import type { Random } from "../../kernel/random.ts";
import type { NetworkSettings } from "./settings.ts";

const PEOPLE_COMPARED = 20;

/** Proposes another member of the agent's community. */
export function fellowMember(people: People, { groupBy, groups }: NetworkSettings, random: Random) {
  const column = people.column(groupBy);
  const keys = column
    ? groupsBy(people, column)
    : random.sample(people.size, people.size).map((lot) => lot % groups);
  const members = Map.groupBy(keys.keys(), (agent) => keys[agent]);
  return (agent: number) => {
    const community = members.get(keys[agent])!;
    return community[random.below(community.length)]!;
  };
}

/**
 * Proposes the most similar of a few people. Each trait of the persona adds to their distance the gap in standard deviations if it is
 * ordered, or 1 if it is not and they differ. A missing value adds 1.
 */
export function similarPerson(people: People, random: Random) {
  const traits = people.columns
    .filter(({ role = "age", use }) => role === "age" && use === undefined)
    .map(({ id, middle }) => {
      const values = people.members.map((_, agent) => people.attribute(agent, id));
      const numbers = middle === undefined ? [] : values.filter((value) => typeof value === "number");
      return { values, spread: numbers.length > 0 ? standardDeviation(numbers) : 0 };
    });
  const distance = (agent: number, other: number) => {
    let sum = 0;
    for (const { values, spread } of traits) {
      const [own, theirs] = [values[agent]!, values[other]!];
      if (own === null || theirs === null) sum += 1;
      else sum += spread > 0 ? Math.abs(Number(own) - Number(theirs)) / spread : Number(own !== theirs);
    }
    return sum;
  };
  return (agent: number) => {
    let [nearest, least] = [agent, Infinity];
    for (let compared = 0; compared < PEOPLE_COMPARED; compared++) {
      const other = random.below(people.size);
      const gap = other === agent ? Infinity : distance(agent, other);
      if (gap < least) [nearest, least] = [other, gap];
    }
    return nearest;
  };
}
