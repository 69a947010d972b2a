import { InputError } from "../errors.ts";
import { occurrenceTime, type TimelineEntry } from "../kernel/timeline.ts";
import type { HistoryView } from "../store/history-view.ts";
import { RunFile } from "../store/run-file.ts";
import type { StoredRun, Workspace } from "../store/workspace.ts";
import { resolveArm } from "../study/design/arms.ts";
import type { Study } from "../study/design/schema.ts";
import { answered } from "../systems/survey/events.ts";
import { asksOf, type Ask } from "../systems/survey/questionnaire.ts";
import { questionnaireOf, WAVE, type Parameters } from "../systems/survey/system.ts";
import { roundOf, type RoundRows } from "./orders.ts";

export type Response = RoundRows["response"] & { time: number };

/** One run's answers to one wave or round. */
export interface SurveyData {
  run: StoredRun;
  asks: Ask[];
  responses: Response[];
  /** By agent. */
  respondents: ReturnType<HistoryView["respondents"]>;
}

/** The waves of one arm's study, each with its questionnaire. */
export function wavesOf(study: Study) {
  const waves = study.timeline.filter(({ action }) => action === WAVE);
  return waves.map((entry) => ({
    id: entry.id,
    entry,
    questionnaire: questionnaireOf(study.systems.survey as Parameters, entry)!,
  }));
}

/** From each time that the wave has been fielded so far. */
export function waveResponses(view: HistoryView, entry: TimelineEntry): Response[] {
  const latest = view.latestTime() ?? -1;
  const times: number[] = [];
  for (
    let time = occurrenceTime(entry, 0);
    time !== null && time <= latest;
    time = occurrenceTime(entry, times.length)
  )
    times.push(time);
  return times
    .flatMap((time) => view.eventsAt(answered, time))
    .filter(({ data }) => data.wave === entry.id)
    .map(({ time, agent, data }) => ({ time, agent, ...data }));
}

/** For a wave, of every run that has begun. */
export function* surveyData(
  { workspace }: { workspace: Workspace },
  study: string,
  source: string,
): Iterable<SurveyData> {
  const round = roundOf(source);
  if (round !== undefined) {
    const { order, study: owner } = workspace.rounds.get(round);
    if (order.kind !== "survey" || owner !== study)
      throw new InputError("no-such-round", `Round ${round} is not a survey of ${study}.`);
    const responses = workspace.rounds.rows(round, "response").map((row) => ({ ...row, time: order.time }));
    using file = new RunFile(workspace.runPath(order.run), { mustExist: true });
    return yield {
      respondents: file.view.respondents(),
      run: workspace.run(order.run),
      asks: order.questionnaire.items.flatMap(asksOf),
      responses,
    };
  }
  const { document } = workspace.study(study);
  const waves = new Map(
    document.arms.map(({ id }) => [id, wavesOf(resolveArm(document, id)).find((wave) => wave.id === source)]),
  );
  for (const run of workspace.runs(study)) {
    const wave = waves.get(run.arm);
    if (wave === undefined || (run.progress === null && run.result === null)) continue;
    using file = new RunFile(workspace.runPath(run.id), { mustExist: true });
    file.requireAgents();
    yield {
      run,
      asks: wave.questionnaire.items.flatMap(asksOf),
      responses: waveResponses(file.view, wave.entry),
      respondents: file.view.respondents(),
    };
  }
}
