import { PopulaceError } from "../../errors.ts";
import type { Crew } from "../../kernel/crew.ts";
import type { RunInputs } from "../../inputs/input.ts";
import { hoursToSeconds } from "../../kernel/calendar.ts";
import { totalDecisions, type DecisionCounts } from "../../kernel/question.ts";
import { embeddingRelevance, NO_EMBEDDER, type Embedder } from "../../minds/embeddings.ts";
import type { LanguageModel } from "../../minds/language-model.ts";
import { lexicalRelevance } from "../../kernel/self/relevance.ts";
import { hashOf } from "../../minds/mixture/frozen.ts";
import type { Simulation } from "../../kernel/simulation.ts";
import type { AnswerQuality } from "../../store/history-view.ts";
import { RunFile, type RunHeader } from "../../store/run-file.ts";
import type { PlannedRun } from "../design/arms.ts";
import type { Backing } from "./backing.ts";
import { Doorway, type Outside } from "./doorway.ts";
import { afterSharedPast, erasUntil, recordedMind } from "./eras.ts";
import { HistoryCheck } from "./history-check.ts";
import { summarize } from "./outcomes.ts";
import { rehearseProgress } from "./share-done.ts";
import { mindOf } from "./run-mind.ts";
import type { Study } from "../design/schema.ts";
import { isCompact } from "../design/size.ts";
import { endTimeOf, runUnrecorded, Stage } from "./stage.ts";
import { ThreadCrew } from "./thread-crew.ts";

const CHECKPOINT_EVERY_MILLISECONDS = 500;
/** However large the state, saving it takes at most about a fifth of a run's time. */
const WORK_PER_CHECKPOINT_TIME = 4;
/** A mixture mostly waits for answers, which the ledger keeps, so little is lost between its checkpoints. */
const MIXED_WORK_PER_CHECKPOINT_TIME = 30;
/** A computer that sleeps during a checkpoint makes that one seem to have taken hours. */
const LONGEST_UNSAVED_MILLISECONDS = 15 * 60_000;
const ALMOST_DONE = 0.99;

export interface RunOrder extends Pick<RunHeader, "model" | "embedder"> {
  path: string;
  /** With the arm's overrides applied. */
  study: Study;
  run: PlannedRun;
  inputs: RunInputs;
  /** For a branch that has not begun, the file of the run from which it parts. */
  parentPath?: string;
  /** For a mixture, the frozen surrogate, packed. */
  surrogate?: string;
  /** How many questions the model can take at once. */
  width?: number;
}

export interface RunProgress {
  /** How much of the work is done, from 0 to 1. */
  share: number;
  decisions: DecisionCounts;
  /** On the clock, over all starts and resumes. */
  seconds?: number;
  backing?: Backing;
}

export interface RunResult extends AnswerQuality {
  digest: string;
  outcomes: Record<string, number | null>;
  /** How many interventions were made by hand or from outside. With any, the run is left out of effects by default. */
  byHand: number;
  decisions: DecisionCounts;
  seconds?: number;
  backing?: Backing;
  /** The computer on which it ended. */
  hardware?: string;
  /** On a cluster, those of the workers that had answered for the study by then. */
  devices?: string[];
}

export interface RunContext {
  model: LanguageModel & Embedder;
  shouldStop: () => boolean;
  onProgress: (progress: RunProgress) => void;
  outside?: Outside;
}

function simulateFromRecord(file: RunFile, stage: Stage, crew: Crew): Simulation {
  return stage.simulate(recordedMind(stage.header, file), {
    ...circumstancesOf(file, stage, NO_EMBEDDER),
    crew,
  });
}

/** All runs of a branch ask for the same one. */
let lastShared: { key: string; digest: string } | undefined;

const mindsOf = ({ model, embedder, surrogate }: RunOrder) => ({
  model,
  embedder,
  surrogate: surrogate && hashOf(surrogate),
});

async function beginBranch(file: RunFile, order: RunOrder) {
  const { study, run, parentPath } = order;
  using parentFile = new RunFile(parentPath!, { mustExist: true });
  const parentStage = Stage.read(parentFile)!;
  const time = hoursToSeconds(study.branch!.atHour);
  const key = `${time} ${parentPath}`;
  if (lastShared?.key !== key) {
    await using crew = new ThreadCrew();
    const past = simulateFromRecord(parentFile, parentStage, crew);
    await runUnrecorded(past, () => past.nextTime > time);
    lastShared = { key, digest: past.digest };
  }
  const { digest } = lastShared;
  const parent = { run: study.branch!.run, time, digest, eras: erasUntil(parentStage.header, time) };
  const stage = parentStage.branch({ ...run, study, ...mindsOf(order), parent });
  file.beginBranch({ ...stage.header, parent }, stage.cast, parentFile, order.surrogate);
  return stage;
}

/** Runs one instant. Where that ends the past of a branch, it must have been the parent's. */
async function advance(simulation: Simulation, { parent }: RunHeader): Promise<void> {
  const wasShared = parent !== undefined && simulation.nextTime <= parent.time;
  await simulation.advance();
  if (!wasShared || simulation.nextTime <= parent.time || simulation.digest === parent.digest) return;
  throw new PopulaceError(
    "branch-differs",
    `This branch's past is not that of ${parent.run}. One of its changes takes effect before the branch.`,
  );
}

async function setStage(file: RunFile, order: RunOrder): Promise<Stage> {
  const { study, run, inputs } = order;
  const models = mindsOf(order);
  const begun = Stage.read(file);
  if (begun === undefined && study.branch) return beginBranch(file, order);
  if (begun === undefined) {
    const stage = Stage.draw(study, run, inputs, models);
    file.begin(stage.header, stage.cast, order.surrogate);
    return stage;
  }
  for (const kind of ["model", "embedder"] as const) {
    if (begun.header[kind]?.sha256 === models[kind]?.sha256) continue;
    throw new PopulaceError(
      "model-changed",
      `The file of ${models[kind]?.name} has changed since this run began. Put the earlier file back to resume.`,
    );
  }
  return begun;
}

function circumstancesOf(file: RunFile, { header }: Stage, embedder: Embedder) {
  const relevance = header.embedder ? embeddingRelevance(embedder, file.vectors()) : lexicalRelevance;
  return { relevance, byHand: file.byHand() };
}

/** Runs from the last checkpoint to the end. Returns `null` if it was told to stop first, or came to the study's pause. */
export async function executeRun(order: RunOrder, context: RunContext): Promise<RunResult | null> {
  using file = new RunFile(order.path, { mustExist: false });
  const stage = await setStage(file, order);
  const { study } = stage.header;
  const isAllModel = study.mind.kind === "model";

  const shareDone =
    isAllModel && !isCompact(study)
      ? await rehearseProgress(stage, context.shouldStop)
      : (time: number) => time / endTimeOf(study);
  let decidedBeforeInstant = 0;
  const report = () => {
    const { decisions, time } = simulation;
    const share = shareDone(time, totalDecisions(decisions) - decidedBeforeInstant);
    context.onProgress({ share: Math.min(ALMOST_DONE, share || 0), decisions, backing });
  };
  const circumstances = { ...circumstancesOf(file, stage, context.model), past: file.past() };
  const { mind, mixture } = mindOf(stage, file, {
    model: context.model,
    width: order.width,
    relevance: circumstances.relevance,
    onAnswer: report,
    saved: circumstances.past?.checkpoint.mind,
  });
  const profiles = stage.distinctProfiles();
  const countCalls = file.view.callCounter();
  const backingNow = (): Backing => ({
    profiles,
    ...countCalls(),
    mixture: mixture?.record(stage.header.surrogate!),
  });
  let backing = backingNow();
  await using crew = new ThreadCrew();
  const simulation = stage.simulate(afterSharedPast(stage.header, file, mind), { ...circumstances, crew });
  const doorway = context.outside && new Doorway(context.outside, file, simulation);
  const pauseTime = hoursToSeconds(study.pauseAtHour);
  const isBeforePause = () => pauseTime > 0 && simulation.nextTime <= pauseTime;

  const workPerSave = mixture ? MIXED_WORK_PER_CHECKPOINT_TIME : WORK_PER_CHECKPOINT_TIME;
  let nextCheckpointAt = performance.now() + CHECKPOINT_EVERY_MILLISECONDS;
  while (!simulation.finished) {
    const mayGoOn = !doorway?.needsAttention || (await doorway.attend(context.shouldStop));
    decidedBeforeInstant = totalDecisions(simulation.decisions);
    const wasBeforePause = isBeforePause();
    if (mayGoOn) await advance(simulation, stage.header);
    // The start is saved too, so that agents can be opened while a model's first step goes on.
    const isWorthSaving =
      simulation.time === 0
        ? study.mind.kind !== "rules"
        : isAllModel && totalDecisions(simulation.decisions) > decidedBeforeInstant;
    const isAtPause = wasBeforePause && !isBeforePause() && !simulation.finished;
    if (isAtPause) simulation.idleUntil(pauseTime);
    const mustStop = context.shouldStop() || isAtPause;
    const now = performance.now();
    const isDue = now >= nextCheckpointAt || doorway?.wantsCommit(nextCheckpointAt - now);
    if (!(isWorthSaving || mustStop || simulation.finished || isDue)) continue;
    file.commit(
      simulation.drainHistory(),
      { ...simulation.checkpoint(), mind: mixture?.saved },
      mixture?.pages.drain(),
    );
    backing = backingNow();
    const saved = performance.now();
    const worthIt = Math.min(LONGEST_UNSAVED_MILLISECONDS, workPerSave * (saved - now));
    nextCheckpointAt = saved + Math.max(CHECKPOINT_EVERY_MILLISECONDS, worthIt);
    report();
    doorway?.noteCommit();
    if (mustStop && !simulation.finished) return null;
  }

  const { digest, decisions } = simulation;
  return {
    digest,
    decisions,
    backing,
    byHand: file.ownByHand(),
    outcomes: summarize(study.outcomes, file.view.metrics()),
    ...file.view.answerQuality(),
  };
}

/** Runs again from the start, from the run file alone, and writes nothing. */
export async function replayRun(
  path: string,
): Promise<Omit<RunResult, keyof AnswerQuality> & { alteredHistory: string | null }> {
  using file = new RunFile(path, { mustExist: true });
  const stage = Stage.read(file)!;
  const { study } = stage.header;
  await using crew = new ThreadCrew();
  const simulation = simulateFromRecord(file, stage, crew);
  const check = new HistoryCheck();
  const measured: { metric: string; value: number }[] = [];
  while (!simulation.finished) {
    await advance(simulation, stage.header);
    for (const [, metric, value] of check.see(simulation.drainHistory()).flatMap(({ metrics }) => metrics)) {
      measured.push({ metric, value });
    }
  }
  const outcomes = summarize(
    study.outcomes,
    Map.groupBy(measured, ({ metric }) => metric),
  );
  return {
    digest: simulation.digest,
    alteredHistory: check.alteredIn(file.view),
    decisions: simulation.decisions,
    outcomes,
    byHand: file.ownByHand(),
  };
}
