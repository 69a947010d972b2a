import type { z } from "zod";
import { entries, group, oneOf, text, words } from "./parameters.ts";
import type { Attribute, Column, People } from "./people.ts";

const MOST_CONDITIONS = 20;
const MOST_NAMED = 1000;

/** Conditions can test this as if it were a column of every population. */
export const OCCUPATION: Column = {
  id: "occupation.modelled",
  title: "Occupation",
  labels: { worker: "worker", student: "student", none: "no job or school" },
};

export const conditionTest = oneOf({
  title: "Test",
  description: "Someone with no value passes none.",
  options: { equal: "is", unequal: "is not", atLeast: "is at least", atMost: "is at most" },
  default: "atLeast",
});

export const audienceSettings = group("Who", "Everyone, unless narrowed here.", {
  agents: words({
    title: "Only these agents",
    description:
      "Their numbers as on the Agents tab, or the ids of characters, with commas between. Empty means everyone.",
    most: MOST_NAMED,
  }),
  where: entries(
    {
      title: "Conditions",
      description: "All must hold at that moment.",
      noun: "condition",
      most: MOST_CONDITIONS,
    },
    {
      subject: text({
        title: "Trait or state",
        description: "What is tested.",
        names: "subject",
        default: "age",
      }),
      is: conditionTest,
      value: text({
        title: "Value",
        description: "A number, or an answer.",
        labelOf: "subject",
        default: "50",
      }),
    },
  ),
});

export type Audience = z.output<typeof audienceSettings>;
export type Condition = Audience["where"][number];

const isSameText = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** What a column holds for a value that the user typed, which may be its label in any letter case. */
export function codeOf(column: Column | undefined, typed: string): Attribute {
  const labelled = Object.entries(column?.labels ?? {}).find(([, label]) => isSameText(label, typed));
  const code = labelled?.[0] ?? typed;
  const isNumeric = column === undefined || column.middle !== undefined || column.role === "age";
  return isNumeric && code !== "" && Number.isFinite(Number(code)) ? Number(code) : code;
}

export function passes(own: Attribute, is: Condition["is"], wanted: Attribute): boolean {
  if (own === null) return false;
  if (is === "atLeast") return Number(own) >= Number(wanted);
  if (is === "atMost") return Number(own) <= Number(wanted);
  return isSameText(String(own), String(wanted)) === (is === "equal");
}

/** What an audience is chosen from. */
interface Society {
  people: People;
  level(variable: { id: string }, agent: number): number | undefined;
}

export function subjectColumn(people: Pick<People, "column">, subject: string): Column | undefined {
  return subject === OCCUPATION.id ? OCCUPATION : people.column(subject);
}

export function subjectValue(society: Society, agent: number, subject: string): Attribute {
  const { people } = society;
  if (subject === OCCUPATION.id) return people.members[agent]!.occupation;
  return people.column(subject)
    ? people.attribute(agent, subject)
    : (society.level({ id: subject }, agent) ?? null);
}

/** In the order of their numbers. A number beyond the population names nobody. */
export function membersOf({ agents, where }: Audience, society: Society): number[] {
  const { people } = society;
  const named = new Set(agents.map((name) => people.find(name)));
  const tests = where.map(({ subject, is, value }) => {
    const wanted = codeOf(subjectColumn(people, subject), value);
    return (agent: number) => passes(subjectValue(society, agent, subject), is, wanted);
  });
  return [...people.members.keys()].filter(
    (agent) => (agents.length === 0 || named.has(agent)) && tests.every((test) => test(agent)),
  );
}
