import { z } from "zod";
import type { ChoiceQuestion } from "../../kernel/question.ts";
import { clamp } from "../../kernel/shares.ts";
import type { Parameters } from "./parameters.ts";

/** The place of “Get one” among the options. */
export const ADOPT = 0;

const circle = z.object({
  contacts: z.int().describe("The agent's family, friends and colleagues"),
  adopters: z.int().describe("Those of them who have adopted"),
});

export const adoptOrWait: ChoiceQuestion<z.output<typeof circle>, Parameters> = {
  id: "adoption.decide",
  title: "Adopt or wait?",
  form: "choice",
  features: circle,
  prompt: "Of the {{contacts}} people close to you, {{adopters}} now have {{innovation}}. What do you do?",
  words: ({ contacts, adopters }, { innovation }) => ({
    contacts: String(contacts),
    adopters: String(adopters),
    innovation,
  }),
  options: () => ["Get one", "Not now"],
  ruleInWords: "Adopt with the chance curiosity + imitation × the share of contacts who have.",
  rule({ contacts, adopters }, { curiosity, imitation }) {
    const chance = clamp(curiosity + (imitation * adopters) / Math.max(1, contacts));
    return [chance, 1 - chance];
  },
};
