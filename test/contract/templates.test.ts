import { parse, stringify } from "devalue";
import { describe, expect, test } from "vitest";
import type { RecordedEvent, StateRow } from "../../engine/kernel/history.ts";
import { metricOf } from "../../engine/kernel/metric.ts";
import type { Mind } from "../../engine/kernel/question.ts";
import { scheduleSettings } from "../../engine/kernel/schedule.ts";
import { fieldsOf } from "../../engine/kernel/parameters.ts";
import { variablesOf } from "../../engine/kernel/system.ts";
import { memoized } from "../../engine/minds/mixture/memoized.ts";
import { rulesMind } from "../../engine/minds/rules-mind.ts";
import { activeSystems, metricsOf } from "../../engine/study/design/declarations.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import type { Study } from "../../engine/study/design/schema.ts";
import { runUnrecorded } from "../../engine/study/run/stage.ts";
import { readTemplate, templateIds } from "../../engine/study/design/study-file.ts";
import { SYSTEMS } from "../../engine/systems/registry.ts";
import { historyOf, smokeOf, stageOf } from "../support/lab.ts";
import { STORM } from "../support/platform.ts";

const ORDERS = Object.keys(fieldsOf(scheduleSettings).find(({ path }) => path === "order")!.options!);

const MOST_AGENT_DAYS = 300;
const MOST_RESTORES = 30;

/** The template itself where that is quick, and else its smoke version with more agents. */
function quickVersion(id: string, values: Record<string, unknown>): Study {
  const study = readTemplate(id);
  const isQuick = study.population.agents * study.durationDays <= MOST_AGENT_DAYS;
  return isQuick ? withValues(study, values) : smokeOf(id, { "population.agents": 40, ...values });
}

/** Runs every arm under rules. Returns what was asked and recorded, having checked it against the declarations. */
async function recordedBy(study: Study) {
  const systems = activeSystems(study).map(({ system }) => system);
  const kinds = new Map(
    systems.flatMap((system) => system.events.map((kind) => [kind.id, kind.data.strict()])),
  );
  const found = {
    questions: new Set<string>(),
    metrics: new Set<string | undefined>(),
    variables: new Set<string>(),
  };
  const checking: Mind = {
    answer(batch, counts) {
      found.questions.add(batch.question.id);
      for (const { features } of batch.cases) batch.question.features.parse(features);
      return rulesMind.answer(batch, counts);
    },
  };
  for (const { id } of study.arms) {
    const { events, metrics, states } = await historyOf(stageOf(study, id).simulate(checking));
    for (const [, type, , , data] of events) kinds.get(type)!.parse(JSON.parse(data));
    for (const [, metric] of metrics) found.metrics.add(metricOf(metricsOf(study), metric)?.id);
    for (const [, variable] of states) found.variables.add(variable);
  }
  return found;
}

const recordedInTemplate = memoized((id: string) => recordedBy(quickVersion(id, {})));

describe.each(templateIds())("template %s", (id) => {
  test.each(ORDERS)(
    "under the %s schedule, saving and restoring again and again changes nothing",
    async (order) => {
      const study = quickVersion(id, { "schedule.order": order, "schedule.activeShare": 0.7 });
      const stage = stageOf(study, study.arms[ORDERS.indexOf(order) % study.arms.length]!.id);
      let instants = 0;
      const { digest } = await runUnrecorded(stage.simulate(rulesMind), () => ++instants < 0);

      const lived = { events: [] as RecordedEvent[], states: [] as StateRow[] };
      let simulation = stage.simulate(rulesMind);
      for (let instant = 0; !simulation.finished; instant++) {
        await simulation.advance();
        if (instant % Math.ceil(instants / MOST_RESTORES) > 0) continue;
        for (const { events, states } of simulation.drainHistory()) {
          lived.states.push(...states);
          for (const [time, type, agent, other, data] of events)
            lived.events.push({ time, type, agent, other, data: JSON.parse(data) });
        }
        simulation = stage.simulate(rulesMind, {
          past: { ...lived, checkpoint: parse(stringify(simulation.checkpoint())) },
        });
      }
      expect(simulation.digest).toBe(digest);
    },
  );

  test("its smoke size reaches every question that a larger study does", async () => {
    expect((await recordedBy(smokeOf(id))).questions).toEqual((await recordedInTemplate(id)).questions);
  });

  test("it explains itself", () => {
    expect(Object.keys(readTemplate(id).guide)).toEqual(["notice", "try", "limits", "sources"]);
  });
});

test("between them, the templates and the manual's example ask and record all that is declared, and nothing else", async () => {
  const example = withValues(STORM, { "population.agents": 30, "systems.economy": {} });
  const studies = [...templateIds().map((id) => quickVersion(id, {})), example];
  const found = await Promise.all([
    ...templateIds().map((id) => recordedInTemplate(id)),
    recordedBy(example),
  ]);
  const all = (part: keyof (typeof found)[number]) => new Set(found.flatMap((each) => [...each[part]]));
  for (const part of ["questions", "metrics"] as const)
    expect(all(part)).toEqual(new Set(SYSTEMS.flatMap((system) => system[part].map(({ id }) => id))));
  const variables = studies.flatMap((study) => variablesOf(activeSystems(study)));
  expect(all("variables")).toEqual(new Set(variables.map(({ variable }) => variable.id)));
});
