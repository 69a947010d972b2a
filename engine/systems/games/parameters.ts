import type { z } from "zod";
import { count, group, oneOf, quantity, text, toggle } from "../../kernel/parameters.ts";

const ofRule = { readBy: "rules" } as const;
const wording = { readBy: "model" } as const;

const words = group("Wording", "How the game is put to a model. Rules cannot read it.", {
  introduction: text({
    title: "Introduction",
    description: "It comes before the rules of the game in every question.",
    limit: 2000,
    default: "You are taking part in an experiment with real money. Neither player learns who the other is.",
    ...wording,
  }),
  partner: text({
    title: "The other is called",
    description: "Such as “your partner” or “your opponent”.",
    default: "the other player",
    ...wording,
  }),
});

const rule = group("Rule of players", "Aversion to inequality (Fehr and Schmidt 1999), for the rules mind.", {
  envy: quantity({
    title: "Envy",
    description:
      "The mean dislike of each dollar less than the other has. Each player's is drawn evenly from 0 to twice this.",
    min: 0,
    max: 10,
    default: 1,
    ...ofRule,
  }),
  guilt: quantity({
    title: "Guilt",
    description: "The same, for each dollar more. Above 0.5 a player would rather share evenly.",
    min: 0,
    max: 0.5,
    default: 0.4,
    ...ofRule,
  }),
  noise: quantity({
    title: "Noise",
    description: "Of the logit choice, as a share of the sum at stake. 0 always takes the best option.",
    min: 0,
    max: 1,
    default: 0.05,
    ...ofRule,
  }),
  learning: quantity({
    title: "Pace of learning",
    description: "How far a round that is remembered moves what a first mover expects.",
    min: 0,
    max: 1,
    default: 0.4,
    ...ofRule,
  }),
});

export const parameters = group("Games", "Pairs of agents play an economic game for money.", {
  game: oneOf({
    title: "Game",
    description: "Half the agents move first, and keep that role. With an odd number, the last sits out.",
    options: { trust: "Trust", offer: "Ultimatum", gift: "Dictator" },
    default: "trust",
  }),
  stake: quantity({
    title: "Stake",
    description: "What the first mover gets in each round, and divides in tenths.",
    unit: "$",
    min: 0.1,
    max: 1_000_000,
    default: 10,
  }),
  multiplier: quantity({
    title: "Multiplier",
    description: "What is sent grows by this factor on its way.",
    min: 1,
    max: 10,
    onlyWhen: ["game", "trust"],
    default: 3,
  }),
  rounds: count({ title: "Rounds", description: "One is a one-shot game.", min: 1, max: 1000, default: 1 }),
  partners: oneOf({
    title: "Partners",
    description: "In a repeated game. Players are told which it is.",
    options: { fixed: "The same throughout", changing: "Drawn anew each round" },
    default: "fixed",
  }),
  remembers: toggle({
    title: "Memory",
    description: "Whether players remember earlier rounds.",
    default: true,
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
  words,
  rule,
});

export type Parameters = z.output<typeof parameters>;
