import type { z } from "zod";
import { codeOf } from "../kernel/audience.ts";
import { Network } from "../kernel/network.ts";
import { count, entries, entryId, oneOf, text } from "../kernel/parameters.ts";
import { People, type Person } from "../kernel/people.ts";
import { Random } from "../kernel/random.ts";
import { withStrength } from "./network/draw.ts";

const LONGEST_DESCRIPTION = 4000;

export const characterSettings = entries(
  {
    title: "Characters",
    description:
      "Agents whom you write yourself. They are added after those drawn, each in a household of their own.",
    noun: "character",
    most: 200,
  },
  {
    id: entryId("Names them in the timeline."),
    name: text({ title: "Name", description: "As others know them.", default: "Mayor Ruiz" }),
    kind: oneOf({
      title: "Kind",
      description:
        "An organisation does not go about the city. With cognition on, it passes what it is told to its contacts.",
      options: {
        worker: "A person with a job",
        student: "A student",
        none: "A person with neither",
        organisation: "An organisation",
      },
      default: "worker",
    }),
    contacts: count({
      title: "Contacts",
      description: "How many others know them, drawn at random.",
      min: 0,
      max: 100_000,
      default: 10,
    }),
    description: text({
      title: "Who they are",
      description: "Addressed to them. It follows “You are” and the name in every prompt.",
      limit: LONGEST_DESCRIPTION,
      readBy: "model",
      default: "You have run the town for six years, and hope to be elected again.",
    }),
    traits: entries(
      {
        title: "Traits",
        description: "Rules and subgroups use these. The others are left empty.",
        noun: "trait",
        most: 100,
      },
      {
        column: text({
          title: "Trait",
          description: "A column of the population.",
          names: "trait",
          default: "age",
        }),
        value: text({
          title: "Value",
          description: "A number, or an answer.",
          labelOf: "column",
          default: "50",
        }),
      },
    ),
  },
);

export type Character = z.output<typeof characterSettings>[number];

/** Nobody who was drawn changes their number, household or other ties, so arms with and without a character stay paired. */
export function withCharacters(people: People, network: Network, characters: Character[], seed: number) {
  if (characters.length === 0) return { people, network };
  const wider = new Network(people.size + characters.length, network.ties);
  const added = characters.map(({ id, name, kind, description, traits, contacts: wanted }, index): Person => {
    const agent = people.size + index;
    const contacts = new Random(seed, `character.${id}`).sample(people.size, wanted).sort((a, b) => a - b);
    for (const other of contacts) wider.add(withStrength({ a: other, b: agent, kind: "friend" }, seed));
    return {
      sourceId: id,
      name,
      household: people.households.length + index,
      occupation: kind === "organisation" ? "none" : kind,
      attributes: people.columns.map((column) => {
        const trait = traits.findLast((each) => each.column === column.id);
        return trait ? codeOf(column, trait.value) : null;
      }),
      character: { persona: description, isOrganisation: kind === "organisation" },
    };
  });
  return { people: new People(people.columns, [...people.members, ...added]), network: wider };
}
