import { hash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { RunInputs } from "../../inputs/input.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import type { Answer, AskedCase, Batch, Mind } from "../../kernel/question.ts";
import { Random } from "../../kernel/random.ts";
import { lexicalRelevance } from "../../kernel/self/relevance.ts";
import type { LanguageModel } from "../../minds/language-model.ts";
import { keyOf, type Ledger, type LedgerEntry, type LedgerKey } from "../../minds/ledger.ts";
import { STRETCHES, stretchOf } from "../../minds/mixture/audit-schedule.ts";
import { SURROGATE_VERSION, type Frozen, type Taught } from "../../minds/mixture/frozen.ts";
import type { Lesson, Situation } from "../../minds/mixture/inputs.ts";
import { Observer } from "../../minds/mixture/observer.ts";
import { select } from "../../minds/mixture/selection.ts";
import { perTreatment, toleranceOf, type Allowance } from "../../minds/mixture/settings.ts";
import { fit } from "../../minds/mixture/surrogate.ts";
import { inFlight, ModelMind } from "../../minds/model-mind.ts";
import type { Study } from "../design/schema.ts";
import { endTimeOf, Stage } from "../run/stage.ts";
import { textsOf, type SurrogatePlan } from "./surrogate-plan.ts";

/** A model may well decide otherwise than the rules, so in a rehearsal this share of decisions is made at random. */
const EXPLORATION = 0.5;

export interface DistilOrder extends SurrogatePlan {
  /** One for each rehearsal. */
  inputs: RunInputs[];
  /** The hash of the model's file. */
  model: string;
  /** How many questions it can take at once. */
  width?: number;
}

/** A decision of a rehearsal that the model is to answer. Its prompt is written, and not yet sent. */
export interface Exercise {
  question: string;
  agent: number;
  situation: Situation;
  ask: () => Promise<LedgerEntry>;
}

interface Candidate {
  rehearsal: number;
  name: string;
  lot: number;
}

const nameOf = ({ question, agent, time, occurrence }: LedgerKey) =>
  `${question} ${agent} ${time} ${occurrence}`;

/** Only leads a rehearsal through likely situations. Nothing is learnt from it. */
function explore({ question, parameters }: Batch, { features, draw }: AskedCase<unknown>): Answer {
  if (question.form === "speech" || draw >= EXPLORATION) return question.rule(features, parameters);
  const scale = question.form === "rating" ? question.scale(parameters, features) : undefined;
  const options =
    question.form === "choice" ? question.options(features, parameters).length : scale!.max - scale!.min + 1;
  const chosen = Math.floor((options * draw) / EXPLORATION);
  return Array.from({ length: options }, (_, option) => Number(option === chosen));
}

/** A small run that goes the same way each time. The model writes for its outsiders, whose words are treatments. */
class Rehearsal {
  readonly stage: Stage;
  readonly observer: Observer;
  readonly mind: ModelMind;
  readonly written = new Map<string, LedgerEntry>();
  readonly #signal: AbortSignal | undefined;

  constructor(study: Study, inputs: RunInputs, model: LanguageModel, signal?: AbortSignal) {
    this.#signal = signal;
    this.stage = Stage.draw(study, { arm: "rehearsal", replicate: 0, seed: study.seed }, inputs);
    const { narrator, cohort } = this.stage;
    const ledger: Ledger = {
      find: (key) => this.written.get(nameOf(key)),
      add: (entry) => void this.written.set(nameOf(entry), entry),
    };
    this.observer = new Observer(narrator, textsOf(study));
    this.mind = new ModelMind({
      model,
      settings: study.mind,
      narrator,
      cohort,
      ledger,
      relevance: lexicalRelevance,
    });
  }

  /** Shows each choice and rating of an agent who is no character, and each batch. */
  async play(see: (batch: Batch, cases: AskedCase<unknown>[]) => void | Promise<void>): Promise<void> {
    const { members } = this.stage.cast.people;
    const watcher: Mind = {
      answer: async (batch, counts) => {
        if (batch.cases.some(({ agent }) => agent === OUTSIDER)) return this.mind.answer(batch, counts);
        await see(
          batch,
          batch.cases.filter(({ agent }) => members[agent]!.character === undefined),
        );
        return batch.cases.map((asked) => explore(batch, asked));
      },
    };
    const simulation = this.stage.simulate(watcher);
    while (!simulation.finished) {
      await simulation.advance();
      simulation.drainHistory();
      // An estimate rehearses on the thread that answers the window, and a pause arrives as a message.
      await setImmediate(undefined, { signal: this.#signal });
    }
  }
}

/** Takes from each condition in turn, until there are enough in all and enough of each. */
function choose(byCondition: Candidate[][], allowance: Allowance): Candidate[] {
  const chosen: Candidate[] = [];
  for (let turn = 0; turn < perTreatment(allowance) || chosen.length < allowance.training; turn++) {
    const ofTurn = byCondition.flatMap((candidates) => candidates[turn] ?? []);
    if (ofTurn.length === 0) break;
    chosen.push(...ofTurn);
  }
  return chosen;
}

/** The first pass: how often each question comes, and a random sample of it under each condition. */
async function survey(rehearsals: Rehearsal[], allowance: Allowance) {
  const forecasts = new Map<string, number[]>();
  const found = new Map<string, Map<string, Map<string, Candidate>>>();
  const lowest = (candidates: Map<string, Candidate>) =>
    [...candidates.values()].sort((a, b) => a.lot - b.lot).slice(0, allowance.training);
  for (const [rehearsal, { stage, observer }] of rehearsals.entries()) {
    const share = 1 / stage.cast.people.size / rehearsals.length;
    await rehearsals[rehearsal]!.play((batch, cases) => {
      const { id, form } = batch.question;
      if (!forecasts.has(id))
        forecasts.set(
          id,
          Array.from({ length: STRETCHES }, () => 0),
        );
      forecasts.get(id)![stretchOf(batch.time, endTimeOf(stage.header.study))]! += share * cases.length;
      if (form === "speech") return;
      const conditions = found.get(id) ?? found.set(id, new Map()).get(id)!;
      for (const asked of cases) {
        const condition = observer.conditionOf(batch, asked);
        const candidates = conditions.get(condition) ?? conditions.set(condition, new Map()).get(condition)!;
        const name = nameOf(keyOf(batch, asked));
        // Before their treatments, rehearsals ask the same, and it counts once.
        const luck = new Random(0, id, asked.agent, batch.time, asked.occurrence + 1).next();
        // A model reads less if the same people come up in all kinds of question, so the others are a reserve.
        candidates.set(name, { rehearsal, name, lot: luck + Number(asked.agent >= allowance.training) });
        if (candidates.size > 2 * allowance.training)
          conditions.set(condition, new Map(lowest(candidates).map((each) => [each.name, each])));
      }
    });
  }
  const chosen = [...found.values()].flatMap((conditions) =>
    choose(Array.from(conditions.values(), lowest), allowance),
  );
  return { forecasts, chosen };
}

/** Rehearses twice: to draw the decisions that the model will answer, and to write their prompts. */
export async function setExercises(
  order: Omit<DistilOrder, "model">,
  model: LanguageModel,
  signal?: AbortSignal,
) {
  const rehearsals = order.rehearsals.map(
    (study, index) => new Rehearsal(study, order.inputs[index]!, model, signal),
  );
  const { forecasts, chosen } = await survey(rehearsals, order.allowance);
  const exercises: Exercise[] = [];
  for (const [index, rehearsal] of rehearsals.entries()) {
    const names = new Set(chosen.filter((each) => each.rehearsal === index).map(({ name }) => name));
    await rehearsal.play(async (batch, cases) => {
      for (const asked of cases.filter((each) => names.has(nameOf(keyOf(batch, each))))) {
        const situation = rehearsal.observer.observe(batch, [asked])[0]!;
        exercises.push({
          question: batch.question.id,
          agent: asked.agent,
          situation,
          ask: await rehearsal.mind.prepare(batch, asked),
        });
      }
    });
  }
  // One person's prompts start alike, so the model reads them together.
  exercises.sort((a, b) => a.agent - b.agent);
  return { forecasts, exercises, written: rehearsals.flatMap(({ written }) => [...written.values()]) };
}

/** Teaches a surrogate for each choice and rating that the rehearsals ask. */
export async function distil(
  order: DistilOrder,
  model: LanguageModel,
  onProgress: (answered: number, total: number) => void,
  signal: AbortSignal,
): Promise<Frozen> {
  const { forecasts, exercises, written } = await setExercises(order, model, signal);
  let answered = 0;
  onProgress(answered, exercises.length);
  const entries = await inFlight(
    exercises,
    ({ ask }) => ask().finally(() => onProgress(++answered, exercises.length)),
    order.width,
  );

  const tolerance = toleranceOf(order.rehearsals[0]!.mind.mixture);
  const questions = new Map<string, Taught>();
  for (const [id, forecast] of forecasts) {
    const lessons = exercises.flatMap(({ question, agent, situation }, index): Lesson[] => {
      const answer = entries[index]!.answer as number[] | null;
      return question === id && answer !== null ? [{ agent, situation, answer }] : [];
    });
    const selection = lessons.length >= order.allowance.training ? select(lessons, tolerance) : null;
    questions.set(id, {
      lessons,
      selection,
      surrogate: selection && fit(lessons, selection.recipe),
      forecast,
    });
  }
  const modelCalls = [...entries, ...written].reduce((sum, { readings }) => sum + readings.length, 0);
  const prompts = entries.map(({ instructions, context, readings }) => [
    instructions,
    context,
    readings.map(({ ending }) => ending),
  ]);
  const key = { model: order.model, prompts: hash("sha256", JSON.stringify(prompts)) };
  return { version: SURROGATE_VERSION, key, questions, modelCalls };
}
