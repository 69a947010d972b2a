import { totalmem } from "node:os";
import { isDeepStrictEqual } from "node:util";
import { InputError, type Issue } from "../../errors.ts";
import { MOST_PEOPLE } from "../../inputs/population.ts";
import { count } from "../../wording.ts";
import { resolveArm } from "./arms.ts";
import { activeSystems, fieldsIn } from "./declarations.ts";
import { isIgnored } from "./fields.ts";
import { valueAt } from "./paths.ts";
import type { Study } from "./schema.ts";
import { handsHere } from "../run/thread-crew.ts";

const MEGABYTE = 1e6;
/** From the peaks of runs with 10,000 profiles. A hand has a thread, the answers and the letters of a wave. */
const BYTES_BESIDE_AGENTS = { run: 550 * MEGABYTE, hand: 120 * MEGABYTE };
/** From the peak of a mixture with 100,000. Rules take less. */
const MORE_PROFILES = { beyond: 10_000, bytesEach: 7000 };
/** The rest is for the system, the window and a model. */
const SHARE_OF_MEMORY = 0.6;

/** The system that keeps the study's agents itself, if there is one, with its parameters. */
function compactIn(study: Study) {
  const active = activeSystems(study).find(({ system }) => system.compact !== undefined);
  return active && { ...active.system.compact!, id: active.system.id, parameters: active.parameters };
}

export const isCompact = (study: Study) => compactIn(study) !== undefined;

/** How a study uses a model once it is given one. No model could answer for every profile of a crowd. */
export const modelKindFor = (study: Study) =>
  isCompact(study) || study.mind.kind === "mixture" ? "mixture" : "model";

/** How many people a run draws: its agents, or else the profiles that they share. */
export function castSize(study: Study): number {
  const compact = compactIn(study);
  return Math.min(study.population.agents, compact?.profiles(compact.parameters) ?? Infinity);
}

/** Agents who share profiles all count alike, so any weights must apply in the draw. */
export function castSettings(study: Study): Study["population"] {
  return isCompact(study)
    ? { ...study.population, agents: castSize(study), draw: "sample" }
    : study.population;
}

/** `what` completes “A crowd …”. */
export function refuseCrowd(study: Study, what: string): void {
  if (isCompact(study)) throw new InputError("not-for-a-crowd", `A crowd ${what}`);
}

/** One run of it takes all the cores. */
export const fillsTheMachine = (study: Study) =>
  study.population.agents >= (compactIn(study)?.sharedFromAgents ?? Infinity);

const fixedBytes = (study: Study) =>
  BYTES_BESIDE_AGENTS.run +
  handsHere() * BYTES_BESIDE_AGENTS.hand +
  Math.max(0, castSize(study) - MORE_PROFILES.beyond) * MORE_PROFILES.bytesEach;

/** For one run of a compact system. Others hold too few agents for it to matter. */
export function bytesNeeded(study: Study): number | null {
  const compact = compactIn(study);
  return compact
    ? fixedBytes(study) + study.population.agents * compact.bytesPerAgent(compact.parameters)
    : null;
}

/** A container may have less than the computer. */
const memoryHere = () => Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** Why one arm's study does not fit into so much memory, if it does not. */
export function memoryProblem(study: Study, memory = memoryHere()): string | undefined {
  const [compact, needed, usable] = [compactIn(study), bytesNeeded(study) ?? 0, SHARE_OF_MEMORY * memory];
  if (compact === undefined || needed <= usable) return undefined;
  const largest = Math.max(
    0,
    Math.floor((usable - fixedBytes(study)) / compact.bytesPerAgent(compact.parameters)),
  );
  const gigabytes = (bytes: number) => `${(bytes / 1e9).toFixed(1)} GB`;
  return (
    `must be at most ${count(largest)} on this computer: ${count(study.population.agents)} agents need ` +
    `${gigabytes(needed)}, and a run may use ${gigabytes(usable)} of its ${gigabytes(memory)}`
  );
}

/** What this computer cannot hold, of a study that is otherwise valid. */
export function memoryIssues(study: Study, memory = memoryHere()): Issue[] {
  const issues = study.arms.flatMap(({ id, overrides }, index) => {
    const message = memoryProblem(resolveArm(study, id), memory);
    const within = "population.agents" in overrides ? `arms.${index}.overrides.` : "";
    return message === undefined ? [] : [{ path: `${within}population.agents`, message }];
  });
  return [...new Map(issues.map((issue) => [issue.path, issue])).values()];
}

/** Only a compact system holds more agents than are drawn as people, and it knows nothing of single people. */
export function* sizeIssues(study: Study): Iterable<Issue> {
  const compact = compactIn(study);
  if (compact === undefined) {
    if (study.population.agents > MOST_PEOPLE)
      yield {
        path: "population.agents",
        message: `must be at most ${count(MOST_PEOPLE)}. Only a crowd holds more`,
      };
    return;
  }
  const reason = `since the agents of a ${compact.id} share their profiles`;
  for (const [id, parameters] of Object.entries(study.systems)) {
    if (id !== compact.id && parameters !== undefined)
      yield { path: `systems.${id}`, message: `must be off, ${reason}` };
  }
  if (study.timeline.length > 0) yield { path: "timeline", message: `must be empty, ${reason}` };
  if (study.population.characters.length > 0)
    yield { path: "population.characters", message: `must be empty, ${reason}` };
  const unshared = study.mind.mixture.focal.find((name) => Number(name) >= castSize(study));
  if (study.mind.kind === "mixture" && unshared !== undefined)
    yield {
      path: "mind.mixture.focal",
      message: `has “${unshared}”, and must name profiles from 0 to ${castSize(study) - 1}, ${reason}`,
    };
  if (study.network.shape === "imported")
    yield {
      path: "network.shape",
      message: `cannot be imported, since a ${compact.id} computes its own network`,
    };
}

/** Names the settings that have been changed, though a compact system does not read them. */
export function ignoredSettings(study: Study): string[] {
  const changed = fieldsIn(study).filter(
    (field) => isIgnored(field, study) && !isDeepStrictEqual(valueAt(study, field.path), field.default),
  );
  if (changed.length === 0) return [];
  return [`A ${compactIn(study)!.id} does not use ${changed.map(({ path }) => path).join(", ")}.`];
}

/** A step of a run ends with its last answer, so a wide model needs several times its width in agents to stay busy. */
const AGENTS_PER_WIDTH = 4;
const MOST_RUNS_ON_A_MODEL = 8;

/** How many runs go side by side on a model. One fills a model on this computer, which has no `width`. */
export function runsToFill(width: number | undefined, studies: Study[]): number {
  if (width === undefined) return 1;
  const agents = Math.max(1, Math.min(...studies.map(castSize)));
  return Math.min(MOST_RUNS_ON_A_MODEL, Math.ceil((AGENTS_PER_WIDTH * width) / agents));
}
