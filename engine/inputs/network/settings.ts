import type { z } from "zod";
import { count, group, oneOf, quantity, text, toggle } from "../../kernel/parameters.ts";

const when = (...shapes: string[]) => ({ onlyWhen: ["shape", ...shapes] as [string, ...string[]] });

export const networkSettings = group(
  "Network",
  "Who knows whom: friends in a chosen shape, and on top of them any family, colleagues and followers.",
  {
    shape: oneOf({
      title: "Shape",
      description: "How friends are found.",
      options: {
        "small-world": "Small world",
        "scale-free": "Scale-free, with hubs",
        random: "Random",
        communities: "Communities",
        similarity: "By similarity",
        imported: "From a file",
      },
      default: "small-world",
    }),
    contacts: count({
      title: "Friends per agent",
      description: "The mean number, as far as there are enough agents.",
      min: 0,
      max: 200,
      default: 6,
      ...when("small-world", "scale-free", "random", "communities", "similarity"),
    }),
    rewiring: quantity({
      title: "Share of random ties",
      description: "0 gives a ring of close-knit neighbours, and 1 a random network.",
      min: 0,
      max: 1,
      default: 0.1,
      ...when("small-world"),
    }),
    homophily: quantity({
      title: "Homophily",
      description: "The share of friends sought among one's like. The rest are drawn from everyone.",
      min: 0,
      max: 1,
      default: 0.8,
      ...when("communities", "similarity"),
    }),
    groupBy: text({
      title: "Communities by",
      description: "An ordered trait gives a low, a middle and a high community.",
      names: "trait",
      whenEmpty: "Chance",
      default: "",
      ...when("communities"),
    }),
    groups: count({
      title: "Communities",
      description: "How many there are, if chance forms them.",
      min: 1,
      max: 10_000,
      default: 4,
      ...when("communities"),
    }),
    source: text({
      title: "Network",
      description: "One that you have imported.",
      names: "network",
      default: "",
      ...when("imported"),
    }),
    matchIds: toggle({
      title: "Match nodes to people by id",
      description:
        "With an imported population that has the nodes' ids. Otherwise people are placed at random.",
      default: true,
      ...when("imported"),
    }),
    family: toggle({
      title: "Family ties",
      description: "Between all members of a household.",
      default: false,
    }),
    colleagues: count({
      title: "Colleagues per worker",
      description: "At most, from the same workplace or school. With the city on, these are its real places.",
      min: 0,
      max: 50,
      default: 0,
    }),
    follows: count({
      title: "Accounts followed",
      description: "By each agent, one way. Those with followers attract more.",
      min: 0,
      max: 200,
      default: 0,
    }),
    fixed: toggle({
      title: "Same network in every replicate",
      description: "Off, each replicate draws a new network.",
      default: false,
    }),
  },
);

export type NetworkSettings = z.output<typeof networkSettings>;
