import type { z } from "zod";
import { count, group, quantity, text } from "../../kernel/parameters.ts";

export const parameters = group("Adoption", "An innovation spreads over the network.", {
  innovation: text({
    title: "The innovation",
    description: "As in “a heat pump”.",
    readBy: "model",
    default: "a heat pump",
  }),
  stepDays: count({
    title: "Step",
    description: "How often those who do not have it think it over.",
    unit: "days",
    min: 1,
    max: 365,
    default: 7,
  }),
  curiosity: quantity({
    title: "Curiosity",
    description: "The chance of adopting in a step, when no contact has.",
    readBy: "rules",
    min: 0,
    max: 1,
    default: 0.02,
  }),
  imitation: quantity({
    title: "Imitation",
    description: "What is added to that chance when all contacts have.",
    readBy: "rules",
    min: 0,
    max: 1,
    default: 0.4,
  }),
});

export type Parameters = z.output<typeof parameters>;
