import { sum } from "simple-statistics";
import { errorOf, noAudits, pooled, showsDrift } from "../minds/mixture/audit.ts";
import { noAnswers, type Answered, type QuestionRecord } from "../minds/mixture/record.ts";
import { toleranceOf } from "../minds/mixture/settings.ts";
import type { StoredRun } from "../store/workspace.ts";
import { backingsIn } from "../study/run/backing.ts";
import { activeSystems } from "../study/design/declarations.ts";
import type { Study } from "../study/design/schema.ts";
import { RUN, type ExportedRun, type Table } from "./export/tables.ts";

const groupInWords = (group: string) =>
  group.startsWith("condition=") ? "under one of the treatments" : `where ${group.replace("=", " is ")}`;

function summaryOf(records: QuestionRecord[], tolerance: number) {
  const total = (part: (record: QuestionRecord) => number) => sum(records.map(part));
  const answered = noAnswers();
  for (const source of Object.keys(answered) as (keyof Answered)[])
    answered[source] = total((record) => record.answered[source]);
  const audits = records.reduce((all, record) => pooled(all, record.audits ?? noAudits()), noAudits());
  const kinds = records.flatMap(({ selection }) =>
    selection ? [selection.recipe.hidden > 0 ? "network" : "regression"] : [],
  );
  const error = errorOf(audits, tolerance);
  return {
    answered,
    byModel: answered.focal + answered.unfamiliar + answered.audit + answered.drift,
    /** All runs of an arm start from the same lessons. */
    training: records[0]!.training,
    kinds: [...new Set(kinds)],
    audits: audits.count,
    error: error && {
      ...error,
      gap: { ...error.gap, within: error.gap.within && groupInWords(error.gap.within) },
    },
    /** The audits show, beyond chance, that the share of some answer is off by more than the tolerance. */
    isOff: showsDrift(audits, tolerance),
    retrainings: total(({ retrainings }) => retrainings),
    drifts: total(({ drifts }) => drifts),
  };
}

/** Who answered each kind of question in some runs of one arm, and how far off the surrogate was. */
export function mixtureOf(study: Study, runs: StoredRun[]) {
  const records = backingsIn(runs).flatMap(({ mixture }) => mixture ?? []);
  if (records.length === 0) return null;
  const declared = activeSystems(study).flatMap(({ system }) => system.questions);
  const { tolerance } = study.mind.mixture;
  const questions = declared.flatMap(({ id, title, form }) => {
    const own = records.flatMap((record) => record.questions[id] ?? []);
    return own.length === 0 ? [] : [{ id, title, form, ...summaryOf(own, toleranceOf(study.mind.mixture)) }];
  });
  const { surrogate, trainingCalls } = records[0]!;
  return { surrogate, trainingCalls, tolerance, questions };
}

function* rowsOf(run: ExportedRun) {
  const record = run.result!.backing?.mixture;
  for (const { id, answered, error, kinds, ...rest } of mixtureOf(run.header.study, [run])?.questions ?? []) {
    yield {
      question: id,
      ...Object.fromEntries(Object.entries(answered).map(([source, amount]) => [`by_${source}`, amount])),
      training: rest.training,
      kind: kinds[0],
      held_out_error: record!.questions[id]!.selection?.error,
      retrainings: rest.retrainings,
      drifts: rest.drifts,
      worst_answer: error?.gap.answer,
      within: error?.gap.within,
      gap: error?.gap.estimate,
      gap_low: error?.gap.low,
      gap_high: error?.gap.high,
      distance: error?.distance.estimate,
      distance_low: error?.distance.low,
      distance_high: error?.distance.high,
    };
  }
}

export const MIXTURE_TABLE: Table = {
  name: "mixture",
  columns: {
    ...RUN,
    question: "Kind of question",
    by_surrogate: "Decisions by the surrogate",
    by_focal: "Decisions by the model, for focal agents, characters and outsiders",
    by_unfamiliar: "Decisions by the model, in situations that the surrogate had not been taught",
    by_audit: "Decisions by the model, drawn at random to check the surrogate",
    by_drift: "Decisions by the model, after audits had shown drift",
    by_stock: "Messages in a rule's stock words",
    training: "The model's answers behind the frozen surrogate",
    kind: "The surrogate at the end of the run: regression or network",
    held_out_error: "Its aggregate error on held-out people, when it was selected",
    retrainings: "How often this run retrained it",
    drifts: "How often audits showed drift",
    worst_answer: "The answer whose share the audits find furthest off",
    within: "The group of decisions for which the gap holds. Empty for all of them",
    gap: "That answer's share under the surrogate minus its share under the model",
    gap_low: "Lower end of its 95% interval, which holds for all answers at once",
    gap_high: "Upper end of that interval",
    distance: "Mean total variation distance between the two on a single decision",
    distance_low: "Lower end of its 95% interval",
    distance_high: "Upper end of that interval",
  },
  rows: rowsOf,
};
