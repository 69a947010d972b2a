import { z } from "zod";
import { eventKind } from "../../kernel/system.ts";

/** It is not remembered, since asking must change nothing. */
export const answered = eventKind({
  id: "survey.answered",
  description: "The agent was asked one question of a survey.",
  shape: {
    wave: z.string().describe("The id of the timeline's entry"),
    key: z.string().describe("The question's id, with the row or option where it has several"),
    code: z.number().nullable().describe("The answer's code. Empty for open text, or if the answer failed"),
    text: z.string().nullable().describe("An open answer. Rules write none"),
  },
});
