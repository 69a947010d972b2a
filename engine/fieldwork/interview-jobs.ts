import { InputError } from "../errors.ts";
import { ask } from "./interview.ts";
import { relevanceFor, selvesAt, withModel, type Facilities } from "./facilities.ts";
import type { Order } from "./orders.ts";
import { drawSample, type SampleRequest } from "./sample.ts";
import { inParts, refuseTooMany, type Job, type Sheet } from "./job.ts";

/** Each question is put by itself, so that no answer sways the next. */
async function interviewAll(
  facilities: Facilities,
  run: string,
  agents: number[],
  order: { time: number; questions: string[]; model: string },
  sheet: Sheet,
) {
  const { time, questions, model: reference } = order;
  using open = facilities.runs.open(run);
  const { study } = open.stage.header;
  const relevance = await relevanceFor(facilities, study);
  await withModel(facilities, { reference, study, signal: sheet.signal }, (model, identity) =>
    inParts(agents, "model", sheet, async (part) => {
      const selves = await selvesAt(facilities, open, part, time);
      for (const question of questions) {
        const asking = part.map((agent, index) =>
          ask(open, selves[index]!, { run, agent, time, question }, { model, identity, relevance }),
        );
        await Promise.allSettled(asking);
        sheet.add("exchange", await Promise.all(asking));
      }
    }),
  );
}

export function interviewJob(
  facilities: Facilities,
  request: SampleRequest & { run: string; questions: string[]; model: string },
): Job {
  const { run, questions, model } = request;
  using open = facilities.runs.open(run);
  const { agents, time, who, share } = drawSample(facilities, open, request);
  const order = { kind: "interview", run, time, who, share, questions, model } as const;
  return {
    study: facilities.workspace.run(run).study,
    order,
    total: refuseTooMany(agents.length * questions.length, "model"),
    work: (sheet) => interviewAll(facilities, run, agents, order, sheet),
  };
}

type ComparisonRequest = Pick<Order<"comparison">, "agent" | "questions" | "model"> & {
  study: string;
  replicate: number;
  time?: number;
};

/** One person of one replicate, in every arm, as of the same moment. */
export function comparisonJob(facilities: Facilities, request: ComparisonRequest): Job {
  const { study, replicate, agent, time: asOf, questions, model } = request;
  const runs = facilities.workspace
    .runs(study)
    .filter((run) => run.replicate === replicate)
    .map(({ id }) => id);
  if (runs.length < 2)
    throw new InputError("nothing-to-compare", `Replicate ${replicate} has fewer than two arms.`);
  const moments = runs.map((run) => {
    using open = facilities.runs.open(run);
    open.requireAgent(agent);
    open.requireHistory();
    return open.moment(asOf);
  });
  const order = { kind: "comparison", runs, agent, time: Math.min(...moments), questions, model } as const;
  const work = async (sheet: Sheet) => {
    for (const run of runs) await interviewAll(facilities, run, [agent], order, sheet);
  };
  return { study, order, total: runs.length * questions.length, work };
}
