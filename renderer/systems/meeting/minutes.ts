import type { Output } from "../../../engine/api/shared.ts";

export type Transcript = NonNullable<Output<"minutes">>;
export type Remark = Transcript["remarks"][number];

/** What a remark did, whatever its wording. */
export function deedOf({ act, view, calledOn }: Remark): string {
  const deed = {
    view: "gives a view",
    fact: "raises a fact",
    call: `calls on ${calledOn}`,
    summary: "sums up",
    closing: "closes the meeting",
  }[act];
  return view === null ? deed : `${deed}, and favours “${view}”`;
}

/** Nothing, if everyone heard it. */
export function audienceOf({ members }: Transcript, { hearers }: Remark): string | undefined {
  if (hearers.length === members.length - 1) return undefined;
  const names = members.filter(({ agent }) => hearers.includes(agent)).map(({ name }) => name);
  return `heard only by ${names.join(", ")}`;
}

export function verdictOf({ isOver, hasAnswers, decision, rightAnswer }: Transcript): string {
  if (!isOver) return "The meeting has not ended.";
  if (!hasAnswers) return "The task is open, so its result is the closing statement.";
  const outcome = decision === null ? "The group reached no decision." : `The group chose “${decision}”.`;
  if (rightAnswer === null) return outcome;
  return `${outcome} ${decision === rightAnswer ? "That is the right answer." : `The right answer is “${rightAnswer}”.`}`;
}

export const byRound = ({ remarks }: Transcript) => [...Map.groupBy(remarks, ({ round }) => round)];

export function asText(transcript: Transcript, source: string): string {
  const lines = byRound(transcript).flatMap(([round, remarks]) => [
    "",
    `Round ${round}: ${transcript.instructions[round - 1]}`,
    ...remarks.flatMap((remark) => [
      `${remark.name} (${remark.role}) ${[deedOf(remark), audienceOf(transcript, remark)].filter(Boolean).join(", ")}`,
      ...remark.facts.map(({ text }) => `  Fact: ${text}`),
      ...(remark.text === "" ? [] : [`  “${remark.text}”`]),
    ]),
  ]);
  return [transcript.task, source, ...lines, "", verdictOf(transcript), ""].join("\n");
}

export function asRows({ remarks }: Transcript, run: string) {
  return remarks.map((remark) => ({
    run,
    ...remark,
    facts: remark.facts.map(({ id }) => id).join(" "),
    hearers: remark.hearers.join(" "),
  }));
}
