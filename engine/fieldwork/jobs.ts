import { setImmediate } from "node:timers/promises";
import { InputError } from "../errors.ts";
import { History } from "../kernel/history.ts";
import { noDecisions, type Mind } from "../kernel/question.ts";
import { lexicalRelevance } from "../kernel/self/relevance.ts";
import type { Selves } from "../kernel/self/selves.ts";
import { complete, World } from "../kernel/world.ts";
import type { LedgerEntry } from "../minds/ledger.ts";
import { ModelMind } from "../minds/model-mind.ts";
import { rulesMind } from "../minds/rules-mind.ts";
import { count } from "../wording.ts";
import { asksOf } from "../systems/survey/questionnaire.ts";
import { field } from "../systems/survey/wave.ts";
import { ask } from "./interview.ts";
import { relevanceFor, withModel, type Means } from "./means.ts";
import type { RoundOrder, RoundRows } from "./orders.ts";
import { drawSample, type SampleRequest } from "./sample.ts";

const MOST_ANSWERS = { rules: 2_000_000, model: 100_000 };
/** Answers are stored, and the window gets its turn, after this many agents. */
const AGENTS_AT_A_TIME = { rules: 500, model: 8 };

export interface Sheet {
  signal: AbortSignal;
  add<Kind extends keyof RoundRows>(this: void, kind: Kind, rows: RoundRows[Kind][]): void;
}

/** A round that has been checked, and is ready to start. */
export interface Job {
  study: string;
  order: RoundOrder;
  /** How many answers it is to get. */
  total: number;
  work: (sheet: Sheet) => Promise<void>;
}

export function refuseTooMany(answers: number, mind: keyof typeof MOST_ANSWERS): number {
  if (answers <= MOST_ANSWERS[mind]) return answers;
  const limit = count(MOST_ANSWERS[mind]);
  throw new InputError(
    "too-many-answers",
    `That is ${count(answers)} answers, and a round may have ${limit}. Ask a share of the agents.`,
  );
}

export async function inParts<Item>(
  items: Item[],
  mind: keyof typeof AGENTS_AT_A_TIME,
  { signal }: Sheet,
  work: (part: Item[]) => Promise<void>,
) {
  for (let first = 0; first < items.length; first += AGENTS_AT_A_TIME[mind]) {
    signal.throwIfAborted();
    await work(items.slice(first, first + AGENTS_AT_A_TIME[mind]));
    await setImmediate();
  }
}

export const ledgerOn = ({ add }: Sheet) => ({
  find: () => undefined,
  add: (entry: LedgerEntry) => add("decision", [entry]),
});

/** Asks as a wave at that moment would have, with the same prompts and draws. */
export function surveyJob(means: Means, request: SampleRequest & { run: string; model: string | null }): Job {
  const { run, model: reference } = request;
  using checked = means.runs.open(run);
  const { agents, society, ...order } = drawSample(means, checked, request);
  const { time, questionnaire } = order;
  const kind = reference === null ? "rules" : "model";

  const work = async (sheet: Sheet) => {
    using open = means.runs.open(run);
    const { header, narrator, cohort } = open.stage;
    const askAll = (mind: Mind, selvesOf: (part: number[]) => Selves) =>
      inParts(agents, kind, sheet, async (part) => {
        const history = new History();
        const world = new World(open.stage.setting(mind, lexicalRelevance), {
          history,
          selves: selvesOf(part),
          decisions: noDecisions(),
        });
        world.moveTo(time);
        await complete(field(world, "", questionnaire, part));
        history.sealInstant();
        const responses = history.drain()[0]!.events.map(([, , agent, , data]) => {
          const { key, code, text } = JSON.parse(data) as RoundRows["response"];
          return { agent, key, code, text };
        });
        sheet.add("response", responses);
      });
    if (reference === null) return await askAll(rulesMind, () => society.selves);

    const relevance = await relevanceFor(means, header.study);
    await withModel(means, { reference, study: header.study, signal: sheet.signal }, (model) => {
      const mind = new ModelMind({
        model,
        settings: header.study.mind,
        narrator,
        cohort,
        relevance,
        ledger: ledgerOn(sheet),
      });
      return askAll(mind, (part) => open.selvesOf(part, time));
    });
  };
  return {
    study: means.workspace.run(run).study,
    order: { kind: "survey", run, model: reference, ...order },
    total: refuseTooMany(agents.length * questionnaire.items.flatMap(asksOf).length, kind),
    work,
  };
}

/** Each question is put by itself, so that no answer sways the next. */
async function interviewAll(
  means: Means,
  run: string,
  agents: number[],
  order: { time: number; questions: string[]; model: string },
  sheet: Sheet,
) {
  const { time, questions, model: reference } = order;
  using open = means.runs.open(run);
  const { study } = open.stage.header;
  const relevance = await relevanceFor(means, study);
  await withModel(means, { reference, study, signal: sheet.signal }, (model, identity) =>
    inParts(agents, "model", sheet, async (part) => {
      const selves = open.selvesOf(part, time);
      for (const question of questions) {
        const asking = part.map((agent) =>
          ask(open, selves.of(agent, time), { run, agent, time, question }, { model, identity, relevance }),
        );
        await Promise.allSettled(asking);
        sheet.add("exchange", await Promise.all(asking));
      }
    }),
  );
}

export function interviewJob(
  means: Means,
  request: SampleRequest & { run: string; questions: string[]; model: string },
): Job {
  const { run, questions, model } = request;
  using open = means.runs.open(run);
  const { agents, time, who, share } = drawSample(means, open, request);
  const order = { kind: "interview", run, time, who, share, questions, model } as const;
  return {
    study: means.workspace.run(run).study,
    order,
    total: refuseTooMany(agents.length * questions.length, "model"),
    work: (sheet) => interviewAll(means, run, agents, order, sheet),
  };
}

/** One person of one replicate, in every arm, as of the same moment. */
export function comparisonJob(
  means: Means,
  {
    study,
    replicate,
    agent,
    time: asOf,
    questions,
    model,
  }: { study: string; replicate: number; agent: number; time?: number; questions: string[]; model: string },
): Job {
  const runs = means.workspace
    .runs(study)
    .filter((run) => run.replicate === replicate)
    .map(({ id }) => id);
  if (runs.length < 2)
    throw new InputError("nothing-to-compare", `Replicate ${replicate} has fewer than two arms.`);
  const moments = runs.map((run) => {
    using open = means.runs.open(run);
    open.requireAgent(agent);
    open.requireHistory();
    return open.moment(asOf);
  });
  const order = { kind: "comparison", runs, agent, time: Math.min(...moments), questions, model } as const;
  const work = async (sheet: Sheet) => {
    for (const run of runs) await interviewAll(means, run, [agent], order, sheet);
  };
  return { study, order, total: runs.length * questions.length, work };
}
