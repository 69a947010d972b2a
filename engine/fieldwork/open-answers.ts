import type { Facilities } from "./facilities.ts";
import { roundOf, type AnswerSource, type OpenAnswer } from "./orders.ts";
import { surveyData } from "./responses.ts";

/** In an interview round, a question's key is its wording. */
export function openAnswers(
  facilities: Facilities,
  study: string,
  { source, key }: AnswerSource,
): OpenAnswer[] {
  const { rounds } = facilities.workspace;
  const round = roundOf(source);
  if (round !== undefined && rounds.get(round).order.kind === "interview") {
    const exchanges = rounds
      .rows(round, "exchange")
      .filter(({ question, answer }) => question === key && answer !== "");
    return exchanges.map(({ run, time, agent, question, answer }) => ({
      run,
      time,
      agent,
      question,
      text: answer,
    }));
  }
  return Array.from(surveyData(facilities, study, source)).flatMap(({ run, asks, responses }) =>
    responses.flatMap(({ time, agent, key: own, text }) =>
      own === key && text
        ? [{ run: run.id, time, agent, question: asks.find((ask) => ask.key === key)!.wording, text }]
        : [],
    ),
  );
}

type PageQuery = AnswerSource & { study: string; offset: number; limit: number; coding?: number };

/** A page of the written answers to one question, with their themes under a coding. */
export function answerPage(facilities: Facilities, { study, offset, limit, coding, ...question }: PageQuery) {
  const { rounds } = facilities.workspace;
  const keyOf = (answer: { run: string; time: number; agent: number }) =>
    `${answer.run} ${answer.time} ${answer.agent}`;
  const all = openAnswers(facilities, study, question);
  const labels = coding === undefined ? [] : rounds.rows(coding, "label");
  const themes = new Map(labels.map((label) => [keyOf(label), label]));
  const id = roundOf(question.source);
  const exchanges =
    id === undefined ? [] : rounds.rows(id, "exchange").filter((each) => each.question === question.key);
  const answers = all.slice(offset, offset + limit).map((answer) => {
    using open = facilities.runs.open(answer.run);
    const { theme = null, probability = null } = themes.get(keyOf(answer)) ?? {};
    const memories = exchanges.find(({ agent }) => agent === answer.agent)?.memories ?? null;
    return {
      ...answer,
      name: open.nameOf(answer.agent),
      arm: open.stage.header.arm,
      theme,
      probability,
      memories,
    };
  });
  const byTheme = Map.groupBy(labels, ({ theme }) => theme);
  return {
    total: all.length,
    answers,
    counts: Array.from(byTheme, ([theme, own]) => ({ theme, count: own.length })),
  };
}
