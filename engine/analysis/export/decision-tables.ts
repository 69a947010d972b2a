import { userMessage } from "../../minds/language-model.ts";
import type { LedgerEntry } from "../../minds/ledger.ts";
import { outcomeOf } from "../agents.ts";
import { AGENT, agentCell, RUN, TIME, type ExportedRun, type Row, type Table } from "./tables.ts";

const byOption = (options: string[], chances: readonly number[]) =>
  JSON.stringify(Object.fromEntries(options.map((option, at) => [option, chances[at]])));

/** A table of a model's decisions, each of which may bring more cells. */
export function decisionsTable(
  name: string,
  more: Table["columns"],
  entriesOf: (run: ExportedRun) => Iterable<LedgerEntry & { cells?: Row }>,
): Table {
  return {
    name,
    columns: {
      ...RUN,
      ...TIME,
      agent: `${AGENT.agent}. Empty for someone outside the population`,
      question: "Kind of question. Decisions by rules or a surrogate are counted in runs.csv, and not listed",
      source: "model, cache or failed",
      method: "How the answer was read",
      answer: "The option drawn, or the words written",
      probabilities: "JSON: the probability of each option, after the correction of position bias",
      valid_mass: "The model's probability on allowed labels",
      order_gap: "Total variation distance between the orders in which the options were shown",
      failure: "Why the answer failed",
      prompt: "The system and user messages, with the options in their first order",
      ...more,
    },
    *rows(run) {
      for (const entry of entriesOf(run)) {
        const { time, question, source, method, failure, answer, options, context } = entry;
        yield {
          ...entry.cells,
          time,
          question,
          source,
          method,
          failure,
          agent: agentCell(entry.agent),
          answer: outcomeOf(entry),
          probabilities: Array.isArray(answer) ? byOption(options, answer) : null,
          valid_mass: entry.validMass,
          order_gap: entry.orderGap,
          prompt: `${entry.instructions}\n\n${userMessage({ context, ending: entry.readings[0]!.ending })}`,
        };
      }
    },
  };
}

export const DECISIONS_TABLE = decisionsTable(
  "decisions",
  {
    referral: "Why a mixture asked the model: focal, unfamiliar, audit or drift",
    surrogate_probabilities: "JSON: for an audit, what the surrogate would have answered",
  },
  function* ({ file }) {
    for (const entry of file.view.allDecisions()) {
      const { reason, predicted } = entry.referral ?? {};
      yield {
        ...entry,
        cells: { referral: reason, surrogate_probabilities: predicted && byOption(entry.options, predicted) },
      };
    }
  },
);
