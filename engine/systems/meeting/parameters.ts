import type { z } from "zod";
import { count, entries, entryId, group, lines, oneOf, quantity, text } from "../../kernel/parameters.ts";

const MOST_OPTIONS = 12;
const PROSE = 4000;
const wording = { readBy: "model" } as const;
const ofRule = { readBy: "rules" } as const;

const optionNumber = (title: string, description: string) =>
  count({
    title,
    description: `${description} Answers count from 1, and 0 means none.`,
    min: 0,
    max: MOST_OPTIONS,
    default: 0,
  });

const roles = entries(
  {
    title: "Roles",
    description:
      "Together they make one group. The population is divided into as many groups as it can fill.",
    noun: "role",
    most: 12,
    default: [{ id: "member" }],
  },
  {
    id: entryId("Names it in the transcript and in facts."),
    kind: oneOf({
      title: "Kind",
      description:
        "An expert's view counts double with rules. A moderator opens each round by calling on the quietest, and a summariser closes it by repeating the facts. Those two have no vote.",
      options: {
        participant: "Participant",
        expert: "Expert",
        moderator: "Moderator",
        summariser: "Summariser",
      },
      default: "participant",
    }),
    seats: count({ title: "Seats", description: "In each group.", min: 0, max: 30, default: 4 }),
    favours: optionNumber("Gains from answer", "It counts only where goals are opposed."),
    brief: text({
      title: "Private brief",
      description: "Only they read it.",
      limit: PROSE,
      default: "",
      ...wording,
    }),
  },
);

const facts = entries(
  {
    title: "Facts",
    description: "Information that members have at the start, and may bring up.",
    noun: "fact",
    most: 100,
  },
  {
    id: entryId("Names it in the transcript."),
    text: text({
      title: "Fact",
      description: "As a member knows it.",
      limit: 500,
      default: "The first answer costs less.",
      ...wording,
    }),
    knownTo: oneOf({
      title: "Known to",
      description: "Facts for one member are dealt out in turn among those who vote.",
      options: { all: "Everyone", one: "One member", role: "One role" },
      default: "one",
    }),
    role: text({
      title: "Role",
      description: "All who have it know the fact.",
      names: "role",
      onlyWhen: ["knownTo", "role"],
      default: "member",
    }),
    supports: optionNumber("Bears on answer", "Rules go by this, since they cannot read."),
    weight: quantity({
      title: "Weight",
      description: "Below 0 it speaks against that answer.",
      min: -10,
      max: 10,
      default: 1,
      ...ofRule,
    }),
  },
);

const stages = entries(
  {
    title: "Stages",
    description: "Members give their view in private before the first, and after each round.",
    noun: "stage",
    most: 20,
    default: [{ id: "discussion" }],
  },
  {
    id: entryId("Names it in the transcript."),
    instruction: text({
      title: "Instruction",
      description: "What the group is to do now.",
      limit: PROSE,
      default: "Discuss the question.",
      ...wording,
    }),
    rounds: count({
      title: "Rounds",
      description: "Each has as many turns as the group has voters.",
      min: 1,
      max: 50,
      default: 2,
    }),
  },
);

const rule = group("Rule of members", "Weighing facts and others' views, for the rules mind.", {
  conformity: quantity({
    title: "Conformity",
    description: "The weight of all the others favouring an answer, where a usual fact has 1.",
    min: 0,
    max: 20,
    default: 1,
    ...ofRule,
  }),
  selfInterest: quantity({
    title: "Self-interest",
    description: "The weight of gaining from an answer.",
    min: 0,
    max: 20,
    default: 2,
    ...ofRule,
  }),
  advocacy: quantity({
    title: "Advocacy",
    description: "How many times likelier a fact is to be raised if it suits the speaker's view.",
    min: 1,
    max: 100,
    default: 2,
    ...ofRule,
  }),
  noise: quantity({
    title: "Noise",
    description: "Of the logit choice of a view.",
    min: 0,
    max: 10,
    default: 0.5,
    ...ofRule,
  }),
});

export const parameters = group(
  "Meetings",
  "Small groups discuss a question or work on a task, and decide.",
  {
    task: text({
      title: "Question or task",
      description: "Every member reads it.",
      limit: PROSE,
      default: "Should the town close its main street to cars?",
      ...wording,
    }),
    options: lines({
      title: "Answers",
      description:
        "One to a line. With none the task is open: nobody votes, and the result is the closing statement.",
      most: MOST_OPTIONS,
      default: ["Yes", "No"],
      ...wording,
    }),
    correct: optionNumber("Right answer", "No member is told it."),
    structure: oneOf({
      title: "Structure",
      description:
        "Centralised, only the chair hears everyone, and reports back after each round. Layered, each role is heard by itself and the next, and the last by the first.",
      options: { peers: "Peer to peer", central: "Centralised", layered: "Layered" },
      default: "peers",
    }),
    goals: oneOf({
      title: "Goals",
      description:
        "Opposed, each voter gains from one answer: their role's, or else each of the answers in turn.",
      options: { cooperative: "Cooperative", opposed: "Opposed" },
      default: "cooperative",
    }),
    turnOrder: oneOf({
      title: "Turn order",
      description: "With an open floor, the talkative may take several turns and others none.",
      options: { seats: "Around the table", shuffled: "Shuffled each round", floor: "Open floor" },
      default: "seats",
    }),
    memory: count({
      title: "Remarks remembered",
      description: "The latest that a member has heard. They never forget the facts that they came with.",
      min: 0,
      max: 200,
      default: 12,
    }),
    decision: oneOf({
      title: "Decision rule",
      description: "The chair is the moderator, or else the first seat. A tie decides nothing.",
      options: {
        plurality: "Most votes",
        majority: "More than half",
        twoThirds: "Two thirds",
        unanimity: "Unanimity",
        chair: "The chair decides",
      },
      default: "majority",
    }),
    roundMinutes: quantity({
      title: "Length of a round",
      description: "The first ends this long after the start.",
      unit: "minutes",
      min: 1,
      max: 100_000,
      advanced: true,
      default: 10,
    }),
    remarkTokens: count({
      title: "Longest remark",
      description: "The closing statement may be three times as long.",
      unit: "tokens",
      min: 8,
      max: 400,
      advanced: true,
      default: 60,
      ...wording,
    }),
    roles,
    facts,
    stages,
    rule,
  },
);

export type Parameters = z.output<typeof parameters>;
export type Role = Parameters["roles"][number];

export const hasVote = ({ kind }: Role) => kind === "participant" || kind === "expert";

/** The role of each seat in a group. */
export const seatsOf = ({ roles: all }: Parameters) =>
  all.flatMap((role) => Array.from({ length: role.seats }, () => role));

/** The stage of each round. */
export const agendaOf = ({ stages: all }: Parameters) =>
  all.flatMap((stage) => Array.from({ length: stage.rounds }, () => stage));
