import { auditOf, noAudits, pooled, showsDrift, type Audits } from "./audit.ts";
import { newSchedule, type AuditSchedule } from "./audit-schedule.ts";
import { answersOf, FEWEST_SIGHTINGS, type Coding } from "./coding.ts";
import type { Taught } from "./frozen.ts";
import { familyOf, type Inputs, type Lesson, type Situation } from "./inputs.ts";
import { select, type Selection } from "./selection.ts";
import { perTreatment, type Allowance } from "./settings.ts";
import { fit, predict, type Surrogate } from "./surrogate.ts";

const FEWEST_AUDITS_FOR_DRIFT = 10;
/** Of the training answers, for each time that drift is found. */
const SHARE_AFTER_DRIFT = 0.25;
const MOST_GROUPING_FACTS = 2;
/** As a share of the lessons. */
const LARGEST_GROUP = 0.9;
const ANY = "any";

/** What one run has learnt about one kind of question. Checkpoints keep it. */
export interface Learning {
  lessons: Lesson[];
  /** How many of those the present surrogate was fitted on, and when. */
  fittedOn: number;
  fittedAt: number;
  /** The recipe in use, and on how many lessons of all it was selected. */
  selection: (Selection & { among: number }) | null;
  /** By need, the lessons that have met it since the last fit. */
  pending: Map<string, number>;
  spareUsed: number;
  schedule: AuditSchedule;
  audits: Audits;
  sinceDrift: Audits;
  retrainings: number;
  drifts: number;
}

export function newLearning({ selection, lessons }: Taught): Learning {
  return {
    lessons: [],
    fittedOn: 0,
    fittedAt: 0,
    selection: selection && { ...selection, among: lessons.length },
    pending: new Map(),
    spareUsed: 0,
    schedule: newSchedule(),
    audits: noAudits(),
    sinceDrift: noAudits(),
    retrainings: 0,
    drifts: 0,
  };
}

/** How many more lessons of some sort it takes before the surrogate may answer. */
interface Need {
  name: string;
  missing: number;
}

/** Values of which the lessons have none or one, and numbers further from the range of the lessons than that range is wide. */
function noveltiesIn(
  { situations, options, closed }: Coding,
  { facts, options: offered }: Situation,
): Need[] {
  const needs: Need[] = [];
  const check = (flag: string, sightings = 0) => {
    if (sightings >= FEWEST_SIGHTINGS) return;
    const family = familyOf(flag);
    if (closed.has(family) || family === "remembers")
      needs.push({ name: flag, missing: FEWEST_SIGHTINGS - sightings });
  };
  for (const flag of facts.flags) check(flag, situations.flags.get(flag)?.sightings);
  for (const { flags } of offered) check(flags[0]!, options.flags.get(flags[0]!)?.sightings);
  for (const [name, value] of facts.numbers) {
    const { low = Infinity, high = -Infinity } = situations.numbers.get(name) ?? {};
    if (low > high || value < 2 * low - high || value > 2 * high - low)
      needs.push({ name, missing: FEWEST_SIGHTINGS });
  }
  return needs;
}

/** One run's own surrogate for one kind of question. It starts as the frozen one, and knows what it has not been taught. */
export class Pupil {
  readonly learning: Learning;
  readonly #taught: Taught;
  readonly #allowance: Allowance;
  readonly #tolerance: number;
  #surrogate: Surrogate | null;

  constructor(taught: Taught, learning: Learning, allowance: Allowance, tolerance: number) {
    this.learning = learning;
    this.#taught = taught;
    this.#allowance = allowance;
    this.#tolerance = tolerance;
    this.#surrogate =
      learning.fittedOn === 0 ? taught.surrogate : fit(this.#fittedLessons(), learning.selection!.recipe);
  }

  #fittedLessons(): Lesson[] {
    return [...this.#taught.lessons, ...this.learning.lessons.slice(0, this.learning.fittedOn)];
  }

  /** The first two sorts of need are always met, and novelties as long as there are spare answers. */
  #needsOf(
    situation: Situation,
    noveltiesOf: (situation: Situation) => Need[],
  ): { needs: Need[]; isSpare: boolean } {
    if (this.#surrogate === null)
      return {
        needs: [{ name: ANY, missing: this.#allowance.training - this.#taught.lessons.length }],
        isSpare: false,
      };
    const { coding } = this.#surrogate;
    const missing =
      perTreatment(this.#allowance) - (coding.situations.flags.get(situation.condition)?.sightings ?? 0);
    if (missing > 0) return { needs: [{ name: situation.condition, missing }], isSpare: false };
    return {
      needs: this.learning.spareUsed < this.#allowance.spare ? noveltiesOf(situation) : [],
      isSpare: true,
    };
  }

  /**
   * Sorts cases, which come in random order, into those that the surrogate can answer, those that the model must, each with
   * the needs that it meets, and those that can wait for what the surrogate learns from these.
   */
  sort<Case extends { situation: Situation }>(cases: Case[]) {
    const { learning } = this;
    // Situations that share their facts share their options too.
    const byFacts = new Map<Inputs, Need[]>();
    const noveltiesOf = (situation: Situation) =>
      byFacts.get(situation.facts) ??
      byFacts.set(situation.facts, noveltiesIn(this.#surrogate!.coding, situation)).get(situation.facts)!;
    const planned = new Map(learning.pending);
    const sorted = { routine: [] as Case[], lessons: new Map<Case, string[]>(), waiting: [] as Case[] };
    for (const each of cases) {
      const { needs, isSpare } = this.#needsOf(each.situation, noveltiesOf);
      if (needs.length === 0) sorted.routine.push(each);
      else if (needs.every(({ name, missing }) => (planned.get(name) ?? 0) >= missing))
        sorted.waiting.push(each);
      else {
        for (const { name } of needs) planned.set(name, (planned.get(name) ?? 0) + 1);
        sorted.lessons.set(
          each,
          needs.map(({ name }) => name),
        );
        learning.spareUsed += Number(isSpare);
      }
    }
    return sorted;
  }

  learn(lesson: Lesson, needsMet: string[] = []): void {
    const { lessons, pending } = this.learning;
    lessons.push(lesson);
    for (const name of needsMet) pending.set(name, (pending.get(name) ?? 0) + 1);
  }

  /** The recipe is selected again whenever the lessons have doubled. */
  retrain(time: number): void {
    const { learning } = this;
    const isEnough = this.#taught.lessons.length + learning.lessons.length >= this.#allowance.training;
    if (!isEnough || learning.fittedOn === learning.lessons.length) return;
    learning.fittedOn = learning.lessons.length;
    learning.fittedAt = time;
    learning.pending.clear();
    learning.retrainings += 1;
    const lessons = this.#fittedLessons();
    if (lessons.length >= 2 * (learning.selection?.among ?? 0))
      learning.selection = { ...select(lessons, this.#tolerance), among: lessons.length };
    this.#surrogate = fit(lessons, learning.selection!.recipe);
  }

  predict(situations: Situation[]): number[][] {
    return predict(this.#surrogate!, situations);
  }

  /** Its condition and its first few facts, as far as they part the lessons into sizeable groups. */
  #groupsOf({ facts, condition }: Situation): string[] {
    const { situations, closed } = this.#surrogate!.coding;
    const lessons = this.#taught.lessons.length + this.learning.fittedOn;
    const isPart = (flag: string) => (situations.flags.get(flag)?.sightings ?? 0) < LARGEST_GROUP * lessons;
    const ofFacts = facts.flags
      .filter((flag) => closed.has(familyOf(flag)) && isPart(flag))
      .slice(0, MOST_GROUPING_FACTS);
    return isPart(condition) ? [...ofFacts, condition] : ofFacts;
  }

  /** An audit is scored before it is learnt from. */
  score(lesson: Lesson, predicted: readonly number[], chance: number): void {
    const audit = auditOf(
      answersOf(this.#surrogate!.coding, lesson.situation),
      predicted,
      lesson.answer,
      chance,
      this.#groupsOf(lesson.situation),
    );
    this.learning.audits = pooled(this.learning.audits, audit);
    this.learning.sinceDrift = pooled(this.learning.sinceDrift, audit);
    this.learn(lesson);
  }

  /** If the audits since the last drift show one, how many more answers the model is to give before retraining. */
  takeDrift(): number | null {
    const { learning } = this;
    if (
      learning.sinceDrift.count < FEWEST_AUDITS_FOR_DRIFT ||
      !showsDrift(learning.sinceDrift, this.#tolerance)
    )
      return null;
    const { training, spare } = this.#allowance;
    const answers = Math.min(
      Math.ceil(SHARE_AFTER_DRIFT * training),
      Math.max(0, spare - learning.spareUsed),
    );
    learning.sinceDrift = noAudits();
    learning.drifts += 1;
    learning.spareUsed += answers;
    return answers;
  }
}
