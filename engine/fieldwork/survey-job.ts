import { History } from "../kernel/history.ts";
import { noDecisions, type Mind } from "../kernel/question.ts";
import { lexicalRelevance } from "../kernel/self/relevance.ts";
import type { Selves } from "../kernel/self/selves.ts";
import { complete, World } from "../kernel/world.ts";
import { ModelMind } from "../minds/model-mind.ts";
import { rulesMind } from "../minds/rules-mind.ts";
import { asksOf } from "../systems/survey/questionnaire.ts";
import { field } from "../systems/survey/wave.ts";
import { relevanceFor, withModel, type Facilities } from "./facilities.ts";
import type { RoundRows } from "./orders.ts";
import { drawSample, type SampleRequest } from "./sample.ts";
import { inParts, refuseTooMany, type Job, type Sheet } from "./job.ts";

/** Asks as a wave at that moment would have, with the same prompts and draws. */
export function surveyJob(
  facilities: Facilities,
  request: SampleRequest & { run: string; model: string | null },
): Job {
  const { run, model: reference } = request;
  using checked = facilities.runs.open(run);
  const { agents, society, ...order } = drawSample(facilities, checked, request);
  const { time, questionnaire } = order;
  const kind = reference === null ? "rules" : "model";

  const work = async (sheet: Sheet) => {
    using open = facilities.runs.open(run);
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
        history.sealInstant(time);
        const responses = history.drain()[0]!.events.map(([, , agent, , data]) => {
          const { key, code, text } = JSON.parse(data) as RoundRows["response"];
          return { agent, key, code, text };
        });
        sheet.add("response", responses);
      });
    if (reference === null) return await askAll(rulesMind, () => society.selves);

    const relevance = await relevanceFor(facilities, header.study);
    await withModel(facilities, { reference, study: header.study, signal: sheet.signal }, (model) => {
      const mind = new ModelMind({
        model,
        settings: header.study.mind,
        narrator,
        cohort,
        relevance,
        ledger: { find: () => undefined, add: (entry) => sheet.add("decision", [entry]) },
      });
      return askAll(mind, (part) => open.selvesOf(part, time));
    });
  };
  return {
    study: facilities.workspace.run(run).study,
    order: { kind: "survey", run, model: reference, ...order },
    total: refuseTooMany(agents.length * questionnaire.items.flatMap(asksOf).length, kind),
    work,
  };
}
