import { z } from "zod";
import { eventKind, type Variable } from "../../kernel/system.ts";
import type { Parameters } from "./parameters.ts";

export const adopted = eventKind({
  id: "adoption.adopted",
  description: "The agent took up the innovation.",
  shape: {
    innovation: z.string().describe("What they took up"),
    wasGift: z.boolean().describe("Whether it was given to them"),
  },
  memory: ({ data }) => `You got ${data.innovation}.`,
});

export const ownership: Variable<Parameters> = {
  id: "adoption.ownership",
  title: "Has adopted",
  description: "1 from the moment of adopting.",
  unit: "0 or 1",
  range: [0, 1],
  isDerived: true,
  words: (value, { innovation }) => (value === 1 ? `You own ${innovation}.` : ""),
};
