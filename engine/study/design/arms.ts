import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../errors.ts";
import { Random, SEED_RANGE } from "../../kernel/random.ts";
import { embedderOf, fieldsIn } from "./declarations.ts";
import { measurables } from "./nameables.ts";
import { valueAt, withValues } from "./paths.ts";
import { studySchema, type Arm, type Study } from "./schema.ts";

export interface PlannedRun {
  arm: string;
  replicate: number;
  seed: number;
}

function armOf(study: Study, id: string): Arm {
  const arm = study.arms.find((candidate) => candidate.id === id);
  if (arm !== undefined) return arm;
  const known = study.arms.map((other) => other.id).join(", ");
  throw new InputError("no-such-arm", `There is no arm “${id}”. The arms are ${known}.`);
}

/** A part of a metric may be named by its place, as a survey's answer is. Where an arm moves it, the outcome goes with it. */
function followingTitles(study: Study, arm: Study): Study["outcomes"] {
  if (isDeepStrictEqual(study.systems, arm.systems)) return arm.outcomes;
  const [titles, ofArm] = [new Map(measurables(study)), measurables(arm)];
  return arm.outcomes.map((outcome) => {
    const namesakes = ofArm.filter(([, title]) => title === titles.get(outcome.metric));
    return namesakes.length === 1 ? { ...outcome, metric: namesakes[0]![0] } : outcome;
  });
}

/** The study as one arm runs it. */
export function resolveArm(study: Study, id: string): Study {
  const resolved = studySchema.parse(withValues(study, armOf(study, id).overrides));
  return { ...resolved, outcomes: followingTitles(study, resolved) };
}

export function versusOf(study: Study): string {
  return study.versus ?? study.arms[0]!.id;
}

/** The model that an arm's study needs, or `null` under rules. */
export function modelOf({ mind }: Study): string | null {
  return mind.kind === "rules" ? null : mind.model;
}

export const usesMixture = (study: Study) =>
  study.arms.some(({ id }) => resolveArm(study, id).mind.kind === "mixture");

export function modelsOf(study: Study): string[] {
  const models = study.arms.map(({ id }) => modelOf(resolveArm(study, id)));
  return [...new Set(models)].filter((model) => model !== null);
}

export function embeddersOf(study: Study): string[] {
  return [...new Set(study.arms.flatMap(({ id }) => embedderOf(resolveArm(study, id)) ?? []))];
}

/** Hashed, so that studies with neighbouring seeds share no replicate. */
export function replicateSeed(study: Study, replicate: number): number {
  return new Random(study.seed, "replicate", replicate).below(SEED_RANGE);
}

/**
 * Arms are interleaved, so that a study stopped early still has pairs. Runs on one model stay
 * together, since loading another takes time.
 */
export function planRuns(study: Study): PlannedRun[] {
  const armsByModel = Map.groupBy(study.arms, ({ id }) => modelOf(resolveArm(study, id)));
  return [...armsByModel.values()].flatMap((arms) =>
    Array.from({ length: study.replicates }, (_, replicate) =>
      arms.map(({ id }) => ({ arm: id, replicate, seed: replicateSeed(study, replicate) })),
    ).flat(),
  );
}

/** Keeps some arms, in the study's order. */
export function withOnlyArms(study: Study, ids: string[]): Study {
  for (const id of ids) armOf(study, id);
  const versus = ids.find((id) => id === study.versus);
  return { ...study, versus, arms: study.arms.filter(({ id }) => ids.includes(id)) };
}

/** Rules cannot read, so two such arms would show no effect whatever the words said. */
export function rulesCannotTellApart(a: Study, b: Study): boolean {
  if (a.mind.kind !== "rules" || b.mind.kind !== "rules" || isDeepStrictEqual(a, b)) return false;
  const withoutWording = (study: Study) => {
    const wording = fieldsIn(study).filter((field) => field.readBy !== undefined && field.readBy !== "rules");
    // A list that is all wording goes whole, with its entries.
    const lists = wording.filter(({ members }) => members !== undefined);
    const unread = wording.filter(({ path }) => !lists.some((list) => path.startsWith(`${list.path}.`)));
    // Rules can count the answers to a question, though they cannot read them.
    const blanked = unread.map(({ path, type }) => [
      path,
      type === "lines" ? (valueAt(study, path) as string[]).length : null,
    ]);
    return { ...withValues(study, Object.fromEntries(blanked)), outcomes: [] };
  };
  return isDeepStrictEqual(withoutWording(a), withoutWording(b));
}
