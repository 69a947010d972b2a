import { variablesOf } from "../kernel/system.ts";
import { activeSystems } from "../study/design/declarations.ts";
import { measurables } from "../study/design/nameables.ts";
import type { Study } from "../study/design/schema.ts";
import { answered } from "../systems/survey/events.ts";
import { meanAnswer, share } from "../systems/survey/wave.ts";
import type { OpenRun } from "./open-run.ts";

/** After a state's id, it stands for the end minus the start. */
const CHANGE = ":change";

/** The question behind a survey's metric. A share also has the code of its answer. */
export function askedIn(metric: string) {
  const [id, part = ""] = metric.split(":");
  const [wave, key, code] = part.split("/");
  if (id !== share.id && id !== meanAnswer.id) return undefined;
  return { wave, key, code: code === undefined ? undefined : Number(code) };
}

/** What one arm's study knows of each agent: states, and answers to surveys. */
export function agentMeasuresIn(study: Study) {
  return [
    ...variablesOf(activeSystems(study)).flatMap(({ variable: { id, title, unit } }) => [
      { id, title, unit },
      { id: id + CHANGE, title: `${title} (change)`, unit },
    ]),
    ...measurables(study).flatMap(([id, title]) => {
      const asked = askedIn(id);
      return asked ? { id, title, unit: asked.code === undefined ? meanAnswer.unit : share.unit } : [];
    }),
  ];
}

/** By agent, the code of each valid answer to the question behind a survey's metric, at one of its moments. */
export function codesBehind(run: OpenRun, metric: string, time: number): Map<number, number> {
  const { wave, key } = askedIn(metric)!;
  const events = run.view.eventsAt(answered, time);
  return new Map(
    events.flatMap(({ agent, data }) =>
      data.wave === wave && data.key === key && data.code !== null ? [[agent, data.code] as const] : [],
    ),
  );
}

/** By agent, a state at the end or an answer in the last wave. For a share it is 1 or 0. */
export function finalValues(run: OpenRun, measure: string): Map<number, number> {
  const asked = askedIn(measure);
  if (asked !== undefined) {
    const last = run.view.metrics().get(measure)?.at(-1);
    const codes = last ? [...codesBehind(run, measure, last.time)] : [];
    return new Map(
      codes.map(([agent, code]) => [agent, asked.code === undefined ? code : Number(code === asked.code)]),
    );
  }
  const id = measure.replace(CHANGE, "");
  const atStart = measure.endsWith(CHANGE) ? run.societyAt(0).level : () => 0;
  const { people, level } = run.societyAt(run.latestTime);
  return new Map(
    [...people.members.keys()].flatMap((agent) => {
      const value = people.isPerson(agent) ? level({ id }, agent) : undefined;
      const start = atStart({ id }, agent);
      return value === undefined || start === undefined ? [] : [[agent, value - start] as const];
    }),
  );
}
