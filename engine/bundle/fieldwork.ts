import { z } from "zod";
import { roundOf, roundSource, type RoundOrder, type RoundRows } from "../fieldwork/orders.ts";
import { timingSettings } from "../kernel/timeline.ts";
import type { Workspace } from "../store/workspace.ts";
import { withoutPaths } from "../study/design/portable.ts";
import { questionnaires } from "../systems/survey/questionnaire.ts";

const ROW_KINDS = ["response", "decision", "exchange", "ranking", "label"] satisfies (keyof RoundRows)[];

export const NO_FIELDWORK = { rounds: [], interviews: [] };

/** A study's rounds and interviews. Why a round stopped is left out, since that can name a path. */
export function fieldworkOf(workspace: Workspace, study: string) {
  const rounds = workspace.rounds.ofStudy(study, "survey", "interview", "comparison", "coding");
  return {
    rounds: rounds.map(({ id, order, total, mind, state, createdAt }) => ({
      id,
      order: withoutPaths(order),
      total,
      mind,
      state: state === "done" ? state : "stopped",
      createdAt,
      rows: Object.fromEntries(ROW_KINDS.map((kind) => [kind, workspace.rounds.rows(id, kind)])),
    })),
    interviews: workspace.runs(study).flatMap(({ id }) => workspace.transcripts.ofRun(id)),
  };
}

/** Whatever names a run must name one of the bundle's own, so that nothing attaches to another study. */
export function fieldworkSchema(runs: Set<string>) {
  const [text, number, whole] = [z.string(), z.number(), z.int().nonnegative()];
  const run = text.refine((id) => runs.has(id), "is no run of this study");
  const asked = { run, time: number, agent: whole, question: text };
  const sample = { run, time: number, who: timingSettings.who, share: timingSettings.share };
  const questions = z.array(text);
  const scores = z.object({ recency: number, importance: number, relevance: number });
  const exchange = z.object({
    ...asked,
    answer: text,
    prompt: text,
    memories: z.array(z.object({ time: number, text, scores: scores.nullable() })),
    modelName: text,
    modelSha256: text,
    createdAt: text,
  });
  const order = z.discriminatedUnion("kind", [
    z.looseObject({
      kind: z.literal("survey"),
      ...sample,
      questionnaire: questionnaires.unwrap().element,
      model: text.nullable(),
    }),
    z.looseObject({ kind: z.literal("interview"), ...sample, questions, model: text }),
    z.looseObject({
      kind: z.literal("comparison"),
      runs: z.array(run),
      agent: whole,
      time: number,
      questions,
      model: text,
    }),
    z.looseObject({ kind: z.literal("coding"), source: text, key: text, themes: z.array(text), model: text }),
  ]);
  const rows = z.object({
    response: z.array(
      z.looseObject({ agent: whole, key: text, code: number.nullable(), text: text.nullable() }),
    ),
    decision: z.array(z.looseObject({ options: z.array(text), readings: z.array(z.looseObject({})) })),
    exchange: z.array(exchange),
    ranking: z.array(z.object({ question: text, runs: z.array(run) })),
    label: z.array(z.object({ ...asked, text, theme: text.nullable(), probability: number.nullable() })),
  });
  const state = z.enum(["done", "stopped"]);
  return z.object({
    rounds: z.array(z.object({ id: whole, order, total: whole, mind: text, state, createdAt: text, rows })),
    interviews: z.array(exchange),
  });
}

export type BundledFieldwork = z.output<ReturnType<typeof fieldworkSchema>>;

/** Rounds are numbered by workspace, so a coding must follow its round to the new number. No round has 0. */
export function adoptFieldwork(
  workspace: Workspace,
  study: string,
  { rounds, interviews }: BundledFieldwork,
) {
  const numbers = new Map<number, number>();
  const renumbered = (order: RoundOrder): RoundOrder => {
    const coded = order.kind === "coding" ? roundOf(order.source) : undefined;
    return coded === undefined
      ? order
      : ({ ...order, source: roundSource(numbers.get(coded) ?? 0) } as RoundOrder);
  };
  for (const { id, order, rows, ...round } of rounds) {
    const number = workspace.rounds.adopt({ ...round, study, order: renumbered(order) });
    numbers.set(id, number);
    for (const kind of ROW_KINDS) workspace.rounds.addRows(number, kind, rows[kind] as never);
  }
  for (const exchange of interviews) workspace.transcripts.add(exchange);
}
