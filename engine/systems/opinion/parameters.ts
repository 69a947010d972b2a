import type { z } from "zod";
import { count, group, oneOf, quantity, text } from "../../kernel/parameters.ts";
import { SCALE_MAX } from "./scale.ts";

const onScale = { unit: "points", min: 0, max: SCALE_MAX };

const start = group("Starting views", "Where agents stand before the baseline is measured.", {
  from: oneOf({
    title: "Starting views",
    description: "Two camps, split by a column or by a coin, or views spread evenly over the scale.",
    options: { column: "Two camps, by a column", coin: "Two camps, at random", spread: "Spread evenly" },
    default: "column",
  }),
  column: text({
    title: "Split by",
    description: "Agents in the middle of this column, or with no value in it, join a camp at random.",
    names: "column",
    onlyWhen: ["from", "column"],
    default: "ideo",
  }),
  whenLow: quantity({
    title: "View of the low side",
    description: "Where agents who are low in the column start. For ideology, these are the liberals.",
    ...onScale,
    default: 7,
  }),
  whenHigh: quantity({
    title: "View of the high side",
    description: "Where agents who are high in the column start. For ideology, the conservatives.",
    ...onScale,
    default: 3,
  }),
});

const rule = group("Rule", "Bounded confidence, which the rules mind follows.", {
  update: oneOf({
    title: "Update",
    description: "Move toward each message in turn, or to the mean of one's own view and all credible ones.",
    options: { pairwise: "Pairwise (Deffuant)", average: "Average (Hegselmann–Krause)" },
    default: "pairwise",
    readBy: "rules",
  }),
  bound: quantity({
    title: "Confidence bound",
    description: "An agent is moved only by views at most this far from their own.",
    ...onScale,
    default: 4,
    readBy: "rules",
  }),
  boundSpread: quantity({
    title: "Spread of the bound",
    description: "Each agent's bound is drawn evenly from this far below to this far above.",
    ...onScale,
    default: 3,
    readBy: "rules",
  }),
  rate: quantity({
    title: "Assimilation rate",
    description: "In the pairwise update, the share of the gap that one credible message closes.",
    min: 0,
    max: 1,
    default: 0.2,
    readBy: "rules",
  }),
  repulsionBeyond: quantity({
    title: "Repulsion beyond",
    description: "A view that is not credible, and further away than this, pushes the agent the other way.",
    ...onScale,
    default: 5,
    readBy: "rules",
  }),
  repulsionRate: quantity({
    title: "Repulsion rate",
    description: "The push, as a share of the gap. 0 switches repulsion off.",
    min: 0,
    max: 1,
    default: 0,
    readBy: "rules",
  }),
});

export const parameters = group("Opinion", "Agents hold a view on one topic, hear others and reconsider.", {
  topic: text({
    title: "Topic",
    description: "Anything that one can be for or against. It completes “Where do you stand on …?”",
    default: "stricter gun control",
    readBy: "model",
  }),
  lowLabel: text({
    title: "Label of the low end",
    description: "0 on the scale reads “completely” and then this.",
    default: "against",
    readBy: "model",
  }),
  highLabel: text({
    title: "Label of the high end",
    description: "10 on the scale reads “completely” and then this.",
    default: "in favour",
    readBy: "model",
  }),
  tickHours: quantity({
    title: "Time between turns",
    description: "On each turn an agent hears from others and reconsiders.",
    unit: "hours",
    min: 0.1,
    max: 8760,
    default: 8,
  }),
  exposure: oneOf({
    title: "Who can be heard",
    description: "The agents from whom each turn's voices are drawn at random.",
    options: { contacts: "Those tied to them", everyone: "Anyone" },
    default: "contacts",
  }),
  voices: count({
    title: "Voices per turn",
    description: "How many other agents one hears from on a turn, as far as there are that many.",
    min: 0,
    max: 100,
    default: 1,
  }),
  messageTokens: count({
    title: "Longest message",
    description: "A message that reaches this length is cut back to its last full sentence.",
    unit: "tokens",
    min: 8,
    max: 400,
    default: 50,
    readBy: "model",
  }),
  record: oneOf({
    title: "Record of each agent",
    description:
      "Without their turns, a large study under rules runs many times as fast, to the same metrics. Agents then have no memories of messages.",
    options: { turns: "Every turn", ends: "First and last view only" },
    advanced: true,
    default: "turns",
  }),
  start,
  rule,
});

export type Parameters = z.output<typeof parameters>;
export type Rule = Parameters["rule"];

export const persuaderSettings = group("Persuader", "", {
  side: oneOf({
    title: "The persuader argues",
    description: "Relative to the side on which each listener stood at the baseline.",
    options: {
      same: "For the listener's side",
      opposite: "For the other side",
      "off-topic": "About something else",
    },
    default: "same",
  }),
  lowPosition: quantity({
    title: "Low persuader's view",
    description: "The view argued by the persuader on the low side.",
    unit: "points",
    min: 0,
    max: SCALE_MAX / 2,
    default: 1,
  }),
  highPosition: quantity({
    title: "High persuader's view",
    description: "The view argued by the persuader on the high side.",
    unit: "points",
    min: SCALE_MAX / 2,
    max: SCALE_MAX,
    default: 9,
  }),
  otherTopic: text({
    title: "Unrelated subject",
    description: "What an off-topic persuader writes about.",
    default: "cooking at home",
    readBy: "model",
  }),
});

export type PersuaderSettings = z.output<typeof persuaderSettings>;
