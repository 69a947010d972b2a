import type { z } from "zod";
import { count, group, oneOf, quantity, text, toggle } from "../../kernel/parameters.ts";

const share = { min: 0, max: 1 };

const network = group("Crowd's network", "Who is tied to whom. The study's own network is not used.", {
  shape: oneOf({
    title: "Topology",
    description:
      "A few hubs and many with few ties, ties at random, the same number for all, or a rewired ring.",
    options: {
      "scale-free": "Scale-free",
      random: "Random",
      regular: "Regular",
      "small-world": "Small world",
    },
    default: "scale-free",
  }),
  ties: count({
    title: "Ties made by each agent",
    description: "Each also receives ties, so the mean degree is twice this.",
    min: 1,
    max: 20,
    default: 3,
  }),
  rewiring: quantity({
    title: "Share rewired",
    description: "Of the ties on the ring.",
    onlyWhen: ["shape", "small-world"],
    ...share,
    default: 0.1,
  }),
});

const spread = group("Spread", "Who speaks in a round, and to whom.", {
  influencers: quantity({
    title: "Share of influencers",
    description: "The best-connected agents are influencers, and all others are listeners.",
    min: 0.0001,
    max: 1,
    default: 0.2,
  }),
  speaking: quantity({
    title: "Share speaking in a round",
    description: "So many of the influencers are drawn, and each addresses all their listeners.",
    min: 0.0001,
    max: 1,
    default: 0.01,
  }),
  relaying: quantity({
    title: "Chance of relaying",
    description:
      "That a listener whose stance changed tells the listeners among their contacts in the next round.",
    ...share,
    default: 0,
  }),
  influencersListen: toggle({
    title: "Ties among influencers",
    description: "Influencers hear each other, and can change their stances too.",
    default: false,
  }),
});

const seeding = group("Seeding", "Where agents stand at the start.", {
  side: oneOf({
    title: "Influencers start",
    description: "On one side, or drawn as listeners are.",
    options: { random: "At random", agree: "In agreement", disagree: "In disagreement" },
    default: "random",
  }),
  share: quantity({
    title: "Share seeded",
    description: "Of the influencers. The rest are drawn as listeners are.",
    onlyWhen: ["side", "agree", "disagree"],
    ...share,
    default: 1,
  }),
  among: oneOf({
    title: "Those seeded are",
    description: "This matters where only a share is seeded.",
    onlyWhen: ["side", "agree", "disagree"],
    options: { hubs: "The best connected", any: "Drawn at random" },
    default: "hubs",
  }),
  agreeing: quantity({
    title: "Share who agree",
    description: "Of those whose stance is drawn.",
    ...share,
    default: 0.33,
  }),
  disagreeing: quantity({
    title: "Share who disagree",
    description: "Of those whose stance is drawn. The rest are neutral.",
    ...share,
    default: 0.33,
  }),
});

const rule = group("Rule of persuasion", "What the rules mind follows. Its numbers are assumptions.", {
  persuasion: quantity({
    title: "Chance of giving way",
    description: "That a message of another stance moves a listener one step toward it.",
    ...share,
    default: 0.3,
    readBy: "rules",
  }),
  prestige: quantity({
    title: "Weight of the speaker's standing",
    description: "High education and income raise that chance by this share of it, and low ones lower it.",
    min: -1,
    max: 1,
    default: 0.3,
    readBy: "rules",
  }),
  assurance: quantity({
    title: "Weight of the listener's standing",
    description: "High education and income lower that chance by this share of it, and low ones raise it.",
    min: -1,
    max: 1,
    default: 0.3,
    readBy: "rules",
  }),
});

export const parameters = group(
  "Crowd",
  "Influencers address up to two billion agents, who share a set of profiles. A round is a day. It runs alone.",
  {
    statement: text({
      title: "Topic",
      description: "A statement with which one can agree or disagree.",
      default: "AI will cause mass unemployment.",
      readBy: "model",
    }),
    framing: oneOf({
      title: "Framing",
      description:
        "Agents are shown the statement or its denial. Stances are always reported toward the statement.",
      options: { positive: "Positive: the statement", negative: "Negative: its denial" },
      default: "positive",
      readBy: "model",
    }),
    denial: text({
      title: "Denial",
      description: "The opposite of the topic's statement.",
      onlyWhen: ["framing", "negative"],
      default: "AI will not cause mass unemployment.",
      readBy: "model",
    }),
    profiles: count({
      title: "Profiles",
      description: "So many people are drawn from the population, and the agents take turns at playing them.",
      min: 2,
      max: 100_000,
      default: 10_000,
    }),
    education: text({
      title: "Column of education",
      description: "A listener knows how a speaker stands in this, from low to high.",
      names: "column",
      whenEmpty: "None",
      default: "",
    }),
    income: text({
      title: "Column of income",
      description: "A listener knows this of a speaker too.",
      names: "column",
      whenEmpty: "None",
      default: "",
    }),
    network,
    spread,
    seeding,
    rule,
  },
);

export type Parameters = z.output<typeof parameters>;
