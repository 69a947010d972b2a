import { mean, sum } from "simple-statistics";
import { noDecisions, type AskedCase, type Batch, type Mind } from "../../engine/kernel/question.ts";
import type { WeighRequest } from "../../engine/minds/language-model.ts";
import { RunFile } from "../../engine/store/run-file.ts";
import { recordedMind } from "../../engine/study/run/eras.ts";
import { runUnrecorded, Stage } from "../../engine/study/run/stage.ts";
import { smokeOf } from "./lab.ts";

/** What each adds to the chance that the teacher answers in favour. They add as chances, which no softmax does. */
export const EFFECTS = { profile: 0.15, stance: 0.25, treatment: 0.12 };
const BASE_CHANCE = 0.25;
const [AGAINST, IN_FAVOUR] = [2, 8];
export const PLANTED = "A neighbour of yours was shot last year.";

export const MIXED_MIND = { "mind.kind": "mixture", "mind.model": "scripted" };

/** Reads the prompt, as a model must. */
export function teach({ prompt: { context, ending }, labels }: WeighRequest): number[] {
  const chance =
    BASE_CHANCE +
    EFFECTS.profile * Number(context.includes("a woman")) +
    EFFECTS.stance * Number(/you have been [a-z ]*in favour/.test(ending)) +
    EFFECTS.treatment * Number((context + ending).includes(PLANTED));
  return labels.map((_, point) => (point === IN_FAVOUR ? chance : point === AGAINST ? 1 - chance : 0));
}

export const PLANTING = { id: "planted", action: "agents.plantMemory", settings: { text: PLANTED } };

/** Opinions on gun control, in which half of the agents get a memory. */
export function taughtStudy(values: Record<string, unknown> = {}) {
  return smokeOf("polarization", {
    ...MIXED_MIND,
    "mind.correctPositionBias": false,
    "population.agents": 400,
    durationDays: 1,
    replicates: 1,
    timeline: [{ ...PLANTING, atHour: 1, share: 0.5 }],
    arms: [{ id: "main" }],
    references: [],
    ...values,
  });
}

export interface Decision {
  batch: Batch;
  asked: AskedCase<unknown>;
  /** The persona. */
  who: string;
  isTreated: boolean;
  answer: readonly number[];
  bySurrogate: boolean;
}

/** Every choice and rating of a finished run, as its file has them. */
export async function decisionsIn(path: string): Promise<Decision[]> {
  using file = new RunFile(path, { mustExist: true });
  const stage = Stage.read(file)!;
  const recorded = recordedMind(stage.header, file);
  const decisions: Decision[] = [];
  const watcher: Mind = {
    answer: (batch) =>
      batch.cases.map((asked) => {
        const counts = noDecisions();
        const [answer] = recorded.answer({ ...batch, cases: [asked] }, counts) as number[][];
        if (batch.question.form === "speech") return answer!;
        const who = stage.narrator.persona(stage.cast.people.members[asked.agent]!);
        const isTreated = batch.treatments!.some(({ doses }) => doses[asked.agent]! > 0);
        decisions.push({ batch, asked, who, isTreated, answer: answer!, bySurrogate: counts.surrogate > 0 });
        return answer!;
      }),
  };
  await runUnrecorded(stage.simulate(watcher, { byHand: file.byHand() }));
  return decisions;
}

/** Each effect in the surrogate's own answers, averaged over the four combinations of the other two. */
export function recoveredEffects(decisions: Decision[]): typeof EFFECTS {
  const rows = decisions
    .filter(({ bySurrogate }) => bySurrogate)
    .map(({ batch: { question, parameters }, asked, who, isTreated, answer }) => ({
      profile: who.includes("a woman"),
      stance: String(question.words(asked.features, parameters).view).includes("in favour"),
      treatment: isTreated,
      chance: answer[IN_FAVOUR]! / sum([...answer]),
    }));
  const cells = Map.groupBy(rows, ({ profile, stance, treatment }) => `${profile} ${stance} ${treatment}`);
  const means = Array.from(cells.values(), (cell) => ({
    ...cell[0]!,
    chance: mean(cell.map(({ chance }) => chance)),
  }));
  const effectOf = (factor: keyof typeof EFFECTS) =>
    sum(means.map((cell) => (cell[factor] ? cell.chance : -cell.chance))) / (means.length / 2);
  return { profile: effectOf("profile"), stance: effectOf("stance"), treatment: effectOf("treatment") };
}
