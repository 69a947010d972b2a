import { AGENT, RUN, TIME, type ExportedRun, type Row, type Table } from "../analysis/export/tables.ts";
import { mindName } from "../analysis/effects.ts";
import { decisionsTable } from "../analysis/export/decision-tables.ts";
import { labelOf, type Column, type People } from "../kernel/people.ts";
import type { Exchange } from "../store/transcripts.ts";
import type { Workspace } from "../store/workspace.ts";
import { resolveArm } from "../study/design/arms.ts";
import { asksOf, type Questionnaire } from "../systems/survey/questionnaire.ts";
import { roundSource, type RoundRows } from "./orders.ts";
import { rankingsOf } from "./ranking.ts";
import { waveResponses, wavesOf, type Response } from "./responses.ts";

const ROUND = { round: "Id of the round in which it was asked. Empty for a single interview" };

const ANSWER_COLUMNS = {
  ...RUN,
  ...TIME,
  ...AGENT,
  source: "The id of the wave, or round:N for a survey fielded afterwards",
  mind: "What answered",
  item: "Id of the question",
  part: "The row of a matrix, or the option of a multiple choice",
  question: "Its wording in this arm",
  code: "The point of a scale, 1 or 0 for yes or no, and else the answer's place from 1. Empty for open text",
  answer: "The answer in words. Empty if it failed, and for open text under rules",
  failed: "Whether the model gave no usable answer",
};

function answerRows(source: string, mind: string, { items }: Questionnaire, responses: Response[]): Row[] {
  const asks = new Map(items.flatMap(asksOf).map((ask) => [ask.key, ask]));
  return responses.map(({ time, agent, key, code, text }) => {
    const { item, part, codes, labels } = asks.get(key)!;
    const answer = text ?? labels[codes.indexOf(code!)];
    return {
      time,
      agent,
      source,
      mind,
      item: item.id,
      part,
      question: item.text,
      code,
      answer,
      failed: answer === undefined,
    };
  });
}

/** Of the run's waves and rounds, or of one of them. */
function* answersOf(
  workspace: Workspace,
  { id, study, file, header }: ExportedRun,
  only?: string,
): Iterable<Row> {
  const waves = wavesOf(header.study).filter((wave) => (only ?? wave.id) === wave.id);
  for (const wave of waves)
    yield* answerRows(
      wave.id,
      mindName(header.study, () => header.model!.name),
      wave.questionnaire,
      waveResponses(file.view, wave.entry),
    );
  for (const { id: round, order, mind } of workspace.rounds.ofStudy(study, "survey")) {
    const source = roundSource(round);
    if (order.run !== id || (only ?? source) !== source) continue;
    const rows = workspace.rounds.rows(round, "response").map((row) => ({ ...row, time: order.time }));
    yield* answerRows(source, mind, order.questionnaire, rows);
  }
}

/** Each answer has its respondent's traits beside it, so that the file can be analysed alone. */
function answersTable(workspace: Workspace, columns: Column[], only?: string): Table {
  const traits = columns.map(
    ({ id, title }) => [`trait.${id}`, `${title}, at the start of the run`] as const,
  );
  return {
    name: "answers",
    columns: { ...ANSWER_COLUMNS, ...Object.fromEntries(traits) },
    *rows(run) {
      let people: People | undefined;
      for (const row of answersOf(workspace, run, only)) {
        people ??= run.file.cast(run.header).people;
        for (const column of people.columns) {
          const value = people.attribute(row.agent as number, column.id);
          row[`trait.${column.id}`] = column.labels ? labelOf(column, value) : value;
        }
        yield row;
      }
    },
  };
}

function exchangeRow({ time, agent, question, answer, modelName, memories }: Exchange): Row {
  const retrieved = memories.filter(({ scores }) => scores !== null).map(({ text }) => text);
  return { time, agent, question, answer, model: modelName, retrieved: JSON.stringify(retrieved) };
}

/** The export's tables of what was asked of the agents. Those with no rows are left out, but for the interviews. `only` names one wave or round. */
export function fieldworkTables(
  workspace: Workspace,
  study: string,
  columns: Column[],
  only?: string,
): Table[] {
  const { rounds } = workspace;
  const { document } = workspace.study(study);
  const hasWaves = document.arms.some(({ id }) => wavesOf(resolveArm(document, id)).length > 0);
  const isWanted = (round: number) => only === undefined || only === roundSource(round);
  const ofRounds = <Kind extends keyof RoundRows>(
    kind: Kind,
    ...kinds: Parameters<typeof rounds.ofStudy>[1][]
  ) =>
    rounds
      .ofStudy(study, ...kinds)
      .filter(({ id }) => isWanted(id))
      .flatMap((round) => rounds.rows(round.id, kind).map((row) => ({ round, row })));
  // An export names the arms, so it waits until a compared question has been ranked or shown.
  const shown = new Set(
    ofRounds("ranking", "comparison").map(({ round, row }) => `${round.id} ${row.question}`),
  );
  const exchanges = ofRounds("exchange", "interview", "comparison").filter(
    ({ round, row }) => round.order.kind === "interview" || shown.has(`${round.id} ${row.question}`),
  );
  const labels = ofRounds("label", "coding");
  const surveys = rounds.ofStudy(study, "survey");
  const rankings = rankingsOf(workspace, study);
  const tables: (Table | false)[] = [
    {
      name: "interviews",
      columns: {
        ...RUN,
        time: "The simulated second as of which the agent answered",
        ...AGENT,
        question: "What the researcher asked",
        answer: "The model's account after the fact. It is not the cause of any decision",
        model: "The model that wrote the answer",
        ...ROUND,
        retrieved: "JSON: the memories that were retrieved for the question",
      },
      rows: ({ id }) => [
        ...(only === undefined ? workspace.transcripts.ofRun(id) : []).map(exchangeRow),
        ...exchanges
          .filter(({ row }) => row.run === id)
          .map(({ round, row }) => ({ ...exchangeRow(row), round: round.id })),
      ],
    },
    (hasWaves || surveys.length > 0) && answersTable(workspace, columns, only),
    surveys.some(({ order }) => order.model !== null) &&
      decisionsTable("round-decisions", { round: "Id of the survey's round" }, ({ id }) =>
        surveys
          .filter(({ order }) => order.run === id)
          .flatMap((round) =>
            rounds.rows(round.id, "decision").map((entry) => ({ ...entry, cells: { round: round.id } })),
          ),
      ),
    labels.length > 0 && {
      name: "codes",
      columns: {
        ...RUN,
        ...TIME,
        ...AGENT,
        round: "Id of the coding",
        question: "What was asked",
        text: "The open answer",
        theme: "Model-labelled: the likeliest of the researcher's themes. Empty if the model failed",
        probability: "The model's probability for that theme",
        labelled_by: "The model that coded it",
      },
      rows: ({ id }) =>
        labels
          .filter(({ row }) => row.run === id)
          .map(({ round, row }) => ({ ...row, round: round.id, labelled_by: round.mind })),
    },
    rankings.length > 0 && {
      name: "rankings",
      columns: {
        ...RUN,
        ...TIME,
        ...AGENT,
        round: "Id of the comparison",
        question: "What was asked",
        rank: "The user's blind rank of this arm's answer. 1 is the most believable",
      },
      rows: ({ id }) => rankings.filter(({ run }) => run === id),
    },
  ];
  return tables.filter((table) => table !== false);
}
