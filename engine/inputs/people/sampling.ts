import type { z } from "zod";
import { conditionTest } from "../../kernel/audience.ts";
import { entries, oneOf, quantity, text } from "../../kernel/parameters.ts";

const MOST_CONDITIONS = 20;
const MOST_TARGETS = 200;

const column = text({ title: "Column", description: "Of the population.", names: "trait", default: "age" });

/** The settings that decide who stands for a population, and how agents are drawn from them. */
export const samplingSettings = {
  draw: oneOf({
    title: "Sampling",
    description:
      "Weights apply once: either in the chance of being drawn, or in what an agent's answers count for.",
    options: { sample: "A sample, drawn by weight", each: "One agent per respondent" },
    default: "sample",
  }),
  filter: entries(
    {
      title: "Filter",
      description: "Only respondents who pass all of these become agents.",
      noun: "filter",
      most: MOST_CONDITIONS,
    },
    {
      column,
      is: conditionTest,
      value: text({
        title: "Value",
        description: "A number, or an answer.",
        labelOf: "column",
        default: "18",
      }),
    },
  ),
  targets: entries(
    {
      title: "Target margins",
      description:
        "The weights are raked until these shares hold among those who answered. A column's other answers share what is left.",
      noun: "target",
      most: MOST_TARGETS,
    },
    {
      column,
      value: text({
        title: "Answer",
        description: "Or a range of numbers, such as 18-29 or 65+.",
        labelOf: "column",
        takesRange: true,
        default: "65+",
      }),
      percent: quantity({
        title: "Target",
        description: "Its share.",
        unit: "%",
        min: 0.001,
        max: 100,
        default: 20,
      }),
    },
  ),
};

export type Sampling = z.output<z.ZodObject<typeof samplingSettings>>;

const NUMBER = String.raw`(-?\d+(?:\.\d+)?)`;
const RANGE = new RegExp(String.raw`^${NUMBER}\s*(?:\+|(?:-|–|to)\s*${NUMBER})$`);

/** Both ends belong to it. */
export function rangeOf(typed: string): [low: number, high: number] | undefined {
  const [, low, high = Infinity] = RANGE.exec(typed) ?? [];
  return low === undefined ? undefined : [Number(low), Number(high)];
}
