import { wavesOf } from "../fieldwork/responses.ts";
import type { RecordedEvent } from "../kernel/history.ts";
import { variablesOf } from "../kernel/system.ts";
import { asksOf } from "../systems/survey/questionnaire.ts";
import { askedIn, codesBehind } from "./agent-measures.ts";
import type { OpenRun } from "./open-run.ts";

export interface BehindQuery {
  metric: string;
  /** The point's moment, and that of the point before it. */
  time: number;
  since: number;
  offset: number;
  limit: number;
}

type Levels = Map<number, number>;

function respondentsBehind(run: OpenRun, { metric, time }: BehindQuery) {
  const { wave, key, code: wanted } = askedIn(metric)!;
  const { questionnaire } = wavesOf(run.stage.header.study).find(({ id }) => id === wave) ?? {};
  const ask = questionnaire?.items.flatMap(asksOf).find((each) => each.key === key);
  return [...codesBehind(run, metric, time)]
    .filter(([, code]) => wanted === undefined || code === wanted)
    .map(([agent, code]) => ({ agent, did: ask!.labels[ask!.codes.indexOf(code)] }));
}

/**
 * The agents behind one run's value of a metric. For a survey they are those who gave that answer. Otherwise they are
 * all who count in it, led by those whose state moved most, and who did most in the metric's system, since the point before.
 */
export function agentsBehind(run: OpenRun, query: BehindQuery) {
  const { metric, time, since, offset, limit } = query;
  const system = metric.split(".")[0]!;
  const own = run.systems.filter((each) => each.system.id === system);
  const { people } = run.stage.cast;
  const { kinds } = run.stage.narrator;
  const declared = own[0]?.system.behind?.[metric];
  const variables = variablesOf(own).map((each) => each.variable);
  const variable =
    variables.find(({ id }) => id === (declared?.variable ?? metric)) ??
    variables.find(({ partOf }) => partOf === undefined);
  const [first, before, after] = [0, since, time].map(
    (moment) =>
      new Map(run.view.everyonesState(variable?.id ?? "", moment).map(([agent, , value]) => [agent, value])),
  ) as [Levels, Levels, Levels];
  const activity = run.view.activity(system, since, time);
  const decisions = run.view.decisionCounts(system, since, time);
  const moved = (agent: number) => Math.abs(after.get(agent)! - before.get(agent)!) || 0;
  const acts = (agent: number) => (activity.get(agent)?.events ?? 0) + (decisions.get(agent) ?? 0);
  const inWords = (event: RecordedEvent) =>
    kinds.find(event.type)
      ? kinds.words(event)
      : own[0]!.system.events.find(({ id }) => id === event.type)!.description;

  const agents: { agent: number; did?: string }[] = askedIn(metric)
    ? respondentsBehind(run, query)
    : [...people.members.keys()]
        .filter((agent) => declared?.counts?.(first.get(agent)!, after.get(agent)!) ?? true)
        .sort((a, b) => moved(b) - moved(a) || acts(b) - acts(a))
        .map((agent) => ({ agent }));
  return {
    total: agents.length,
    isShare: declared?.counts !== undefined,
    isSurvey: askedIn(metric) !== undefined,
    variable: variable ? { title: variable.title, unit: variable.unit } : null,
    byModel: run.stage.header.model !== null,
    rows: agents.slice(offset, offset + limit).map(({ agent, did }) => {
      const last = activity.get(agent)?.last;
      return {
        agent,
        name: people.name(agent),
        before: before.get(agent) ?? null,
        after: after.get(agent) ?? null,
        decisions: decisions.get(agent) ?? 0,
        did: did ?? (last ? inWords(last) : null),
      };
    }),
  };
}
