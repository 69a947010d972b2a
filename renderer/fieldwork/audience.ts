import type { Study } from "../../engine/api/shared.ts";
import { percent } from "../app/format.ts";

const TESTS = { equal: "is", unequal: "is not", atLeast: "is at least", atMost: "is at most" };
const MOST_NAMED = 12;

/** For example "50% of those whose age is at least 50". */
export function audienceInWords({
  who: { agents, where },
  share,
}: Pick<Study["timeline"][number], "who" | "share">): string {
  const named =
    agents.length > MOST_NAMED
      ? `${agents.length} named agents`
      : `${agents.length === 1 ? "agent" : "agents"} ${agents.join(", ")}`;
  const conditions = where.map(({ subject, is, value }) => `${subject} ${TESTS[is]} ${value}`).join(" and ");
  const group = agents.length > 0 ? named : conditions ? "those" : "everyone";
  return `${share < 1 ? `${percent(share)} of ` : ""}${group}${conditions && ` whose ${conditions}`}`;
}
