import { hoursToSeconds } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import type { Answer, AskedCase, Batch, DecisionCounts, Mind } from "../../kernel/question.ts";
import { Random, SEED_RANGE } from "../../kernel/random.ts";
import { keyOf, type Referral } from "../ledger.ts";
import type { ModelMind } from "../model-mind.ts";
import { rulesMind } from "../rules-mind.ts";
import { drawAudits, stretchOf } from "./audit-schedule.ts";
import type { Frozen, Taught } from "./frozen.ts";
import type { Lesson, Situation } from "./inputs.ts";
import type { Observer } from "./observer.ts";
import { inParts, PageWriter } from "./pages.ts";
import { newLearning, Pupil, type Learning } from "./pupil.ts";
import { noAnswers, type Answered, type MixtureRecord } from "./record.ts";
import { toleranceOf, type Allowance, type MixtureSettings } from "./settings.ts";

const UNTAUGHT: Taught = { lessons: [], selection: null, surrogate: null, forecast: [] };

export interface MixtureParts {
  model: ModelMind;
  frozen: Frozen;
  observer: Observer;
  settings: MixtureSettings;
  allowance: Allowance;
  focal: Set<number>;
  /** The size of the run's cast, and the times at which this mind takes over and at which the run ends. */
  people: number;
  startTime: number;
  endTime: number;
}

export interface SavedMixture {
  learning: Map<string, Learning>;
  answered: Map<string, Answered>;
}

interface Observed {
  asked: AskedCase<unknown>;
  situation: Situation;
}

/** One batch while it is being answered. */
interface Errand {
  batch: Batch;
  counts: DecisionCounts;
  answers: Map<AskedCase<unknown>, Answer>;
  answered: Answered;
}

/** The model answers what is focal or unfamiliar, and a random share as an audit. A surrogate answers the rest. */
export class MixtureMind implements Mind {
  readonly pages = new PageWriter();
  readonly saved: SavedMixture;
  readonly #parts: MixtureParts;
  readonly #pupils = new Map<string, Pupil>();

  constructor(parts: MixtureParts, saved: SavedMixture = { learning: new Map(), answered: new Map() }) {
    this.#parts = parts;
    this.saved = saved;
  }

  async answer(batch: Batch, counts: DecisionCounts): Promise<Answer[]> {
    const { question, cases } = batch;
    const { focal, settings, observer } = this.#parts;
    if (!this.saved.answered.has(question.id)) this.saved.answered.set(question.id, noAnswers());
    const errand: Errand = {
      batch,
      counts,
      answers: new Map(),
      answered: this.saved.answered.get(question.id)!,
    };
    const isSpeech = question.form === "speech";
    const isFocal = ({ agent }: AskedCase<unknown>) =>
      agent === OUTSIDER || focal.has(agent) || (isSpeech && settings.speech === "everyone");
    await this.#refer(errand, cases.filter(isFocal), "focal");

    const others = cases.filter((asked) => !isFocal(asked));
    if (isSpeech) {
      const texts = rulesMind.answer({ ...batch, cases: others }, counts) as Answer[];
      for (const [index, asked] of others.entries()) errand.answers.set(asked, texts[index]!);
      errand.answered.stock += others.length;
    } else if (others.length > 0) {
      const situations = observer.observe(batch, others);
      await this.#decide(
        errand,
        others.map((asked, index) => ({ asked, situation: situations[index]! })),
      );
    }
    return cases.map((asked) => errand.answers.get(asked) as Answer);
  }

  #taught(question: string): Taught {
    return this.#parts.frozen.questions.get(question) ?? UNTAUGHT;
  }

  #pupilFor(question: string): Pupil {
    let pupil = this.#pupils.get(question);
    if (pupil !== undefined) return pupil;
    const { allowance, settings } = this.#parts;
    const learning = this.saved.learning.get(question) ?? newLearning(this.#taught(question));
    this.saved.learning.set(question, learning);
    this.#pupils.set(
      question,
      (pupil = new Pupil(this.#taught(question), learning, allowance, toleranceOf(settings))),
    );
    return pupil;
  }

  async #refer(
    errand: Errand,
    cases: AskedCase<unknown>[],
    reason: Referral["reason"],
    predictions?: number[][],
  ) {
    if (cases.length === 0) return;
    const referred = cases.map((asked, index) => ({
      ...asked,
      referral: { reason, predicted: predictions?.[index] },
    }));
    const answers = await this.#parts.model.answer({ ...errand.batch, cases: referred }, errand.counts);
    for (const [index, asked] of cases.entries()) errand.answers.set(asked, answers[index]!);
    errand.answered[reason] += cases.length;
  }

  /** The model's answers apply, and those that did not fail are lessons. */
  async #teach(errand: Errand, cases: Observed[], reason: Referral["reason"], predictions?: number[][]) {
    await this.#refer(
      errand,
      cases.map(({ asked }) => asked),
      reason,
      predictions,
    );
    return cases.flatMap(({ asked, situation }, index): [index: number, Lesson][] => {
      const answer = errand.answers.get(asked) as number[] | null;
      return answer === null ? [] : [[index, { agent: asked.agent, situation, answer }]];
    });
  }

  /** Has the model answer until the surrogate knows all that is left, and returns those cases. */
  async #familiarize(errand: Errand, pupil: Pupil, cases: Observed[]): Promise<Observed[]> {
    const familiar: Observed[][] = [];
    for (let open = cases; open.length > 0;) {
      const { routine, lessons, waiting } = pupil.sort(open);
      const needsMet = [...lessons.values()];
      for (const [index, lesson] of await this.#teach(errand, [...lessons.keys()], "unfamiliar"))
        pupil.learn(lesson, needsMet[index]);
      if (waiting.length > 0) pupil.retrain(errand.batch.time);
      familiar.push(routine);
      open = waiting;
    }
    return familiar.flat();
  }

  /** Returns the cases that are left for the surrogate. */
  async #audit(errand: Errand, pupil: Pupil, routine: Observed[], random: Random): Promise<Observed[]> {
    const { allowance, people, startTime, endTime } = this.#parts;
    const { question, time } = errand.batch;
    const forecast = this.#taught(question.id).forecast.map((each, stretch) =>
      stretch < stretchOf(startTime, endTime) ? 0 : each * people,
    );
    const plan = { wanted: allowance.audits, forecast, stretch: stretchOf(time, endTime) };
    const { chosen, chance } = drawAudits(pupil.learning.schedule, plan, routine.length, random);
    if (chosen.length === 0) return routine;
    const audited = chosen.map((index) => routine[index]!);
    const predictions = pupil.predict(audited.map(({ situation }) => situation));
    for (const [index, lesson] of await this.#teach(errand, audited, "audit", predictions))
      pupil.score(lesson, predictions[index]!, chance);

    const left = routine.filter(({ asked }) => !errand.answers.has(asked));
    const afterDrift = pupil.takeDrift();
    if (afterDrift === null) return left;
    for (const [, lesson] of await this.#teach(errand, left.splice(0, afterDrift), "drift"))
      pupil.learn(lesson);
    pupil.retrain(time);
    return left;
  }

  async #decide(errand: Errand, cases: Observed[]): Promise<void> {
    const { batch, counts, answers } = errand;
    const pupil = this.#pupilFor(batch.question.id);
    const period = (time: number) => Math.floor(time / hoursToSeconds(this.#parts.settings.retrainHours));
    if (period(batch.time) > period(pupil.learning.fittedAt)) pupil.retrain(batch.time);

    // A hash of a draw is as keyed as the draw, and tells nothing of the answer that it will settle.
    const random = new Random(Math.floor(cases[0]!.asked.draw * SEED_RANGE), "mixture");
    const shuffled = random.sample(cases.length, cases.length).map((index) => cases[index]!);
    const routine = await this.#familiarize(errand, pupil, shuffled);
    if (routine.length === 0) return;
    await this.#audit(errand, pupil, routine, random);

    const left = cases.filter(({ asked }) => !answers.has(asked));
    for (const [index, predicted] of pupil.predict(left.map(({ situation }) => situation)).entries()) {
      const [{ asked }, weights] = [left[index]!, inParts(predicted)];
      answers.set(asked, weights);
      this.pages.add(keyOf(batch, asked), weights);
    }
    counts.surrogate += left.length;
    errand.answered.surrogate += left.length;
  }

  /** `surrogate` is the hash of the frozen one. */
  record(surrogate: string): MixtureRecord {
    const entries = Array.from(this.saved.answered, ([question, answered]) => {
      const {
        selection = null,
        audits = null,
        retrainings = 0,
        drifts = 0,
      } = this.saved.learning.get(question) ?? {};
      const training = this.#taught(question).lessons.length;
      return [
        question,
        { answered: { ...answered }, training, selection, audits, retrainings, drifts },
      ] as const;
    });
    return {
      surrogate,
      trainingCalls: this.#parts.frozen.modelCalls,
      questions: Object.fromEntries(entries),
    };
  }
}
