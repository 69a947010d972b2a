import { InputError, messageOf, type Issue } from "../../errors.ts";
import { HOUR, hoursToSeconds } from "../../kernel/calendar.ts";
import type { TimelineEntry } from "../../kernel/timeline.ts";
import { RunFile } from "../../store/run-file.ts";
import type { Workspace } from "../../store/workspace.ts";
import { WAVE } from "../../systems/survey/system.ts";
import { LONGEST_TITLE } from "../../wording.ts";
import { resolveArm } from "../design/arms.ts";
import { SHARED_BY_ARMS } from "../design/declarations.ts";
import { differencesOf } from "../design/differences.ts";
import { valueAt } from "../design/paths.ts";
import type { Study } from "../design/schema.ts";
import { isCompact } from "../design/size.ts";
import { endTimeOf } from "../run/stage.ts";

/** All else shaped the past, which a branch shares. */
const MAY_DIFFER = [...SHARED_BY_ARMS, "mind", "salt"];

/** The study that a run has, and the last moment from which it can branch. */
export function parentOf(workspace: Workspace, run: string) {
  using file = new RunFile(workspace.begunRunPath(run), { mustExist: true });
  const { study } = file.header()!;
  const reached = workspace.run(run).result ? endTimeOf(study) : (file.view.latestTime() ?? -1);
  return { study, lastTime: Math.min(reached, endTimeOf(study) - 1) };
}

/** A study whose runs all share the past of one run. It starts with two futures that do not differ yet. */
export function branchOf(workspace: Workspace, run: string, time: number): Study {
  const { study, lastTime } = parentOf(workspace, run);
  if (time > lastTime)
    throw new InputError("bad-branch", "A branch needs a moment that the run has reached, before its end.");
  const { title } = workspace.study(workspace.run(run).study).document;
  const future = { factors: {}, overrides: {} };
  return {
    ...study,
    title: `Branch of ${title}`.slice(0, LONGEST_TITLE),
    branch: { run, atHour: time / HOUR },
    arms: [
      { id: "unchanged", title: "Unchanged", ...future },
      { id: "changed", title: "Changed", ...future },
    ],
    versus: undefined,
    frozen: undefined,
    robustnessOf: undefined,
    pauseAtHour: 0,
    guide: {},
    references: [],
    smoke: {},
  };
}

/** The part of one arm's study that has had an effect by this time. */
function pastOf(study: Study, time: number) {
  const hasBegun = ({ atHour }: TimelineEntry) => hoursToSeconds(atHour) <= time;
  const timeline = study.timeline.filter(hasBegun).map((entry) => ({
    ...entry,
    untilHour: Math.min(entry.untilHour || Infinity, time / HOUR),
  }));
  const questionnaires = timeline
    .filter(({ action }) => action === WAVE)
    .map(({ settings }) => valueAt(study, `systems.survey.questionnaires.${String(settings.questionnaire)}`));
  const fixed = Object.entries(study).filter(([key]) => !MAY_DIFFER.includes(key));
  return {
    ...Object.fromEntries(fixed),
    // A crowd's profiles give all their answers at the start, so another mind would change nothing.
    ...(isCompact(study) && { mind: study.mind }),
    systems: { ...study.systems, survey: { questionnaires } },
    timeline,
  };
}

/** What keeps a study that is otherwise valid from sharing its parent's past. */
export function branchIssues(study: Study, workspace: Workspace): Issue[] {
  if (study.branch === undefined) return [];
  const { run, atHour } = study.branch;
  const time = hoursToSeconds(atHour);
  let parent;
  try {
    parent = parentOf(workspace, run);
  } catch (error) {
    return [{ path: "branch", message: `needs its parent run. ${messageOf(error).replace(/\.$/, "")}` }];
  }
  if (time > parent.lastTime)
    return [{ path: "branch.atHour", message: "must be a moment that the run has reached, before its end" }];

  const hour = Number(atHour.toFixed(2));
  const issuesOf = (own: Study, prefix = "") =>
    differencesOf(pastOf(parent.study, time), pastOf(own, time)).map(({ path, was }) =>
      was === null && /^timeline\.[^.]+$/.test(path)
        ? { path: `${prefix}${path}.atHour`, message: `must be after hour ${hour}, where the branch parts` }
        : { path: prefix + path, message: `shaped the shared past up to hour ${hour}, and cannot change` },
    );
  const ofStudy = issuesOf(study);
  if (ofStudy.length > 0) return ofStudy;
  return study.arms.flatMap(({ id }, index) => issuesOf(resolveArm(study, id), `arms.${index}.overrides.`));
}

/** The runs of a branch that have not begun still need their parent's file. */
export function requireNoWaitingBranch(workspace: Workspace, study: string): void {
  const own = new Set(workspace.runs(study).map(({ id }) => id));
  const waiting = workspace
    .studies()
    .find(
      ({ state, document }) => own.has(document.branch?.run ?? "") && ["active", "paused"].includes(state),
    );
  if (waiting === undefined) return;
  throw new InputError(
    "study-in-use",
    `The unfinished study “${waiting.document.title}” branches from it. Finish or cancel that first.`,
  );
}
