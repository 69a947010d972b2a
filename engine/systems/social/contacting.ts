import { z } from "zod";
import type { ChoiceQuestion } from "../../kernel/question.ts";
import type { Step } from "../../kernel/system.ts";
import type { Parameters } from "./parameters.ts";
import { areTogether, canMeet } from "./presence.ts";
import type { Social } from "./state.ts";
import { relation, relationTo, tieInWords } from "./ties.ts";

const CONTACTS_IN_MIND = 5;
/** Someone at the same place is this many times as likely to be turned to. */
const PULL_OF_PRESENCE = 3;
const IN_PERSON_WHEN_TOGETHER = 0.9;
/** Keeps the faintest tie possible. */
const LEAST_WEIGHT = 0.01;

const person = z.object({ ...relation, isHere: z.boolean().describe("Whether they are at the same place") });
const about = z.string().describe("What the agent has to say");
const shortlist = z.object({ about, people: z.array(person) });

export const whomToTurnTo: ChoiceQuestion<z.output<typeof shortlist>, Parameters> = {
  id: "social.whom",
  title: "Whom do you turn to?",
  form: "choice",
  features: shortlist,
  prompt: "You want to talk about {{about}}. Whom do you turn to?",
  words: (features) => ({ about: features.about }),
  options: ({ people }) =>
    people.map(
      ({ name, kind, strength, isHere }) =>
        `${name}, ${tieInWords(kind, strength)}${isHere ? ", who is here" : ""}`,
    ),
  ruleInWords:
    "Turn to a contact in proportion to the strength of the tie and the pull of its kind, and more to someone at the same place.",
  rule: ({ people }, { contact }) =>
    people.map(
      ({ kind, strength, isHere }) =>
        LEAST_WEIGHT + contact[kind as "friend"] * strength * (isHere ? PULL_OF_PRESENCE : 1),
    ),
};

const approach = person.extend({ about });

export const onlineOrInPerson: ChoiceQuestion<z.output<typeof approach>, Parameters> = {
  id: "social.channel",
  title: "Online or in person?",
  form: "choice",
  features: approach,
  prompt:
    "You want to talk about {{about}} with {{name}}, {{tie}}.{{#isHere}} They are here.{{/isHere}} How?",
  words: ({ kind, strength, ...rest }) => ({ ...rest, tie: tieInWords(kind, strength) }),
  options: () => ["Send a message", "Talk in person"],
  ruleInWords: "Talk in person with the stated chance, and nearly always at the same place.",
  rule({ isHere }, { contact }) {
    const chance = isHere ? IN_PERSON_WHEN_TOGETHER : contact.inPersonShare;
    return [1 - chance, chance];
  },
};

export interface Wish {
  agent: number;
  about: string;
  except?: number[];
}

/** A few of the contacts whom the agent can reach, and first those who are at the same place. */
function inMind(social: Social, { agent, except = [] }: Wish): number[] {
  const { world, state } = social;
  const contacts = world.network.contactsOf(agent);
  const isOpen = (other: number) =>
    !except.includes(other) &&
    (canMeet(social, agent, other) || !(state.isSuspended[agent] || state.isSuspended[other]));
  const open = contacts.filter(isOpen);
  const drawn = world.random("social.inMind", agent).sample(open.length, CONTACTS_IN_MIND);
  const here = open.filter((other) => areTogether(social, agent, other)).slice(0, 2);
  return [...new Set([...here, ...drawn.map((index) => open[index]!)])].slice(0, CONTACTS_IN_MIND);
}

/** Whom each agent contacts, and how. Nothing, where there is nobody to reach or an answer fails. */
export function* getInTouch(
  social: Social,
  wishes: Wish[],
): Step<({ to: number; form: "direct" | "talk" } | undefined)[]> {
  const { world, parameters, state } = social;
  const describe = (agent: number, other: number) => ({
    ...relationTo(social, agent, other),
    isHere: areTogether(social, agent, other),
  });
  const chosen = yield* world.chooseAmong(
    whomToTurnTo,
    parameters,
    wishes.map((wish) => {
      const options = inMind(social, wish);
      const people = options.map((other) => describe(wish.agent, other));
      return { agent: wish.agent, options, features: { about: wish.about, people } };
    }),
  );
  const ways = wishes.flatMap((wish, index) => {
    const [agent, to] = [wish.agent, chosen[index]];
    if (to === undefined) return [];
    const options: ("direct" | "talk")[] =
      state.isSuspended[agent] || state.isSuspended[to] ? [] : ["direct"];
    if (canMeet(social, agent, to)) options.push("talk");
    return [{ agent, options, features: { ...describe(agent, to), about: wish.about } }];
  });
  const forms = (yield* world.chooseAmong(onlineOrInPerson, parameters, ways)).values();
  return chosen.map((to) => {
    const form = to === undefined ? undefined : forms.next().value;
    return form && { to: to!, form };
  });
}
