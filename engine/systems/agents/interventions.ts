import { codeOf } from "../../kernel/audience.ts";
import { hoursToSeconds, LAST_HOUR } from "../../kernel/calendar.ts";
import { count, group, oneOf, quantity, text } from "../../kernel/parameters.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import { MOST_IMPORTANT } from "../../kernel/self/impact.ts";
import { intervention, type Scope } from "../../kernel/system.ts";
import { aimed, AIMS, factArose, planted, stateSet, told, traitChanged, type Fact } from "./events.ts";

type Context = Scope<unknown, null>;

const LONGEST_TEXT = 2000;
/** Guests neither sleep nor work until it ends. */
const LONGEST_GATHERING_HOURS = 12;
const LARGEST_VALUE = 1e12;
/** As notable as news can be without being personal. */
const IMPORTANCE_OF_AN_INVITATION = 7;

const wording = (title: string, description: string, initial: string) =>
  text({ title, description, limit: LONGEST_TEXT, readBy: "model", default: initial });

const strike = {
  importance: count({
    title: "Importance",
    description:
      "From 1 for a routine to 10. What is important is kept longer, and comes to mind more readily.",
    min: 1,
    max: MOST_IMPORTANT,
    default: 6,
  }),
  emotion: oneOf({
    title: "Stirs",
    description: "The emotion that rules make of it. A model judges what is notable for itself.",
    options: {
      none: "Nothing",
      sadness: "Sadness",
      joy: "Joy",
      fear: "Fear",
      disgust: "Disgust",
      anger: "Anger",
      surprise: "Surprise",
    },
    default: "surprise",
  }),
};

const tell = intervention(
  group(
    "Tell them something",
    "They remember it. With cognition on it is traced, and with the city on too they may pass it on in conversation.",
    {
      text: wording("What they are told", "In full sentences.", "The town council will meet next week."),
      title: text({
        title: "In a few words",
        description: "How agents refer to it.",
        readBy: "model",
        default: "the news",
      }),
      from: text({
        title: "Told by",
        description: "One of the study's characters.",
        names: "character",
        whenEmpty: "Nobody in particular",
        default: "",
      }),
      ...strike,
      topic: text({
        title: "Bears on",
        description: "One of cognition's topics, on which hearers then reconsider their attitude.",
        names: "topic",
        whenEmpty: "No topic",
        default: "",
        advanced: true,
      }),
      stance: quantity({
        title: "Stance",
        description: "What it argues on that topic, from 0 against to 10 for.",
        unit: "points",
        min: 0,
        max: 10,
        default: 10,
        advanced: true,
      }),
    },
  ),
  ({ world }: Context, { from, topic, stance, ...news }, targets, { id }) => {
    const teller = world.people.find(from) ?? OUTSIDER;
    world.signal(factArose, teller, {
      id,
      ...news,
      source: teller,
      ...(topic !== "" && { argues: { topic, stance } }),
    });
    if (teller !== OUTSIDER)
      world.record(told, teller, OUTSIDER, { fact: id, ...news, emotion: "none", isSource: true });
    for (const agent of targets)
      if (agent !== teller) world.record(told, agent, teller, { fact: id, ...news, isSource: false });
  },
);

const plantMemory = intervention(
  group("Plant a memory", "They remember it as their own, and keep it to themselves.", {
    text: wording(
      "The memory",
      "Addressed to the agent.",
      "Last year a neighbour helped you when you were ill.",
    ),
    ...strike,
  }),
  ({ world }: Context, memory, targets) => {
    for (const agent of targets) world.record(planted, agent, OUTSIDER, memory);
  },
);

const ofAGathering = { onlyWhen: ["aim", "gathering"] as [string, string] };
const hours = { unit: "hours", max: LAST_HOUR, ...ofAGathering };

const plantGoal = intervention(
  group(
    "Plant a goal",
    "It stays in every later prompt. With cognition and the city on, it also enters plans.",
    {
      text: wording("The goal", "Addressed to the agent.", "You want to get to know your neighbours."),
      aim: oneOf({
        title: "What it asks for",
        description:
          "Rules cannot read, so they follow this. A gathering's host is the first agent named, and the others come as guests.",
        options: AIMS,
        default: "meet",
      }),
      title: text({
        title: "The gathering is",
        description: "As in “a birthday dinner”.",
        readBy: "model",
        default: "a get-together",
        ...ofAGathering,
      }),
      startsHour: quantity({
        title: "It starts at",
        description: "Hours after the start of the run. 42 is 18:00 on the second day.",
        min: 0,
        default: 42,
        ...hours,
      }),
      lastsHours: quantity({
        title: "It lasts",
        description: "Guests stay to the end.",
        min: 0.5,
        default: 3,
        ...hours,
        max: LONGEST_GATHERING_HOURS,
      }),
    },
  ),
  ({ world }: Context, { text: goal, aim, title, startsHour, lastsHours }, targets, { id, who }) => {
    if (aim !== "gathering") {
      for (const agent of targets)
        world.record(aimed, agent, OUTSIDER, { text: goal, aim, fact: null, title: null });
      return;
    }
    const named = who.agents.map((name) => world.people.find(name)!);
    const host = [...named, ...targets].find((agent) => targets.includes(agent)) ?? OUTSIDER;
    const [starts, ends] = [hoursToSeconds(startsHour), hoursToSeconds(startsHour + lastsHours)];
    const name = host === OUTSIDER ? "Nobody" : world.people.name(host);
    const fact: Fact = {
      id,
      title,
      text: `${name} is holding ${title} at home on ${world.calendar.describe(starts)}, and all are welcome.`,
      importance: IMPORTANCE_OF_AN_INVITATION,
      emotion: "joy",
      gathering: { host, starts, ends },
    };
    world.signal(factArose, host, fact);
    const words = `${goal} (${fact.text})`;
    for (const agent of targets) world.record(aimed, agent, OUTSIDER, { text: words, aim, fact: id, title });
  },
);

const changeTrait = intervention(
  group(
    "Change a trait",
    "Their persona changes from then on. Homes, jobs and starting views stay as drawn.",
    {
      column: text({
        title: "Trait",
        description: "A column of the population.",
        names: "trait",
        default: "age",
      }),
      value: text({
        title: "New value",
        description: "A number, or an answer.",
        labelOf: "column",
        default: "40",
      }),
    },
  ),
  ({ world }: Context, { column, value }, targets) => {
    const change = { column, value: codeOf(world.people.column(column), value)! };
    for (const agent of targets) world.record(traitChanged, agent, OUTSIDER, change);
  },
);

const setState = intervention(
  group("Change a state", "A need, an emotion or an attitude is set, and goes on changing from there.", {
    variable: text({
      title: "State",
      description: "Of any system that is on.",
      names: "variable",
      default: "",
    }),
    value: quantity({
      title: "New value",
      description: "Within the state's own range.",
      min: -LARGEST_VALUE,
      max: LARGEST_VALUE,
      default: 0,
    }),
  }),
  ({ world }: Context, change, targets) => {
    for (const agent of targets) world.record(stateSet, agent, OUTSIDER, change);
  },
);

export const interventions = { tell, plantMemory, plantGoal, changeTrait, setState };
