import type { Engine } from "../api/engine.ts";
import { toFailure, type Failure } from "../errors.ts";
import type { StudyState } from "../store/workspace.ts";
import type { Sitting } from "../study/queue/sitting.ts";

const REPORT_MILLISECONDS = 1000;

export interface StudyAtWork {
  id: string;
  title: string;
  share: number;
  /** It waits for its turn, and so uses nothing yet. */
  isQueued: boolean;
}

export interface EndedStudy {
  id: string;
  title: string;
  state: StudyState;
  cause: Failure | null;
}

export interface StudyWatcher {
  /** All that this engine runs or has queued, and that nobody has told to stop. */
  studiesAtWork(studies: StudyAtWork[]): void;
  studyEnded(study: EndedStudy): void;
}

/** Keeps the watcher up to date, since an engine that has died cannot be asked what it was doing. */
export function watchStudies({ queue, workspace }: Engine, watcher: StudyWatcher): void {
  const watched = new Map<Sitting, { id: string; title: string }>();
  let timer: NodeJS.Timeout | undefined;

  function report(): void {
    const going = [...watched].filter(([{ signal }]) => !signal.aborted);
    watcher.studiesAtWork(
      going.map(([{ share, phase }, study]) => ({ ...study, share, isQueued: phase === "queued" })),
    );
    clearTimeout(timer);
    if (going.length > 0) timer = setTimeout(report, REPORT_MILLISECONDS).unref();
  }

  /** A study whose turn has come leaves the queue a moment later. */
  function reportChange(): void {
    report();
    setImmediate(report);
  }

  async function watch(id: string, title: string): Promise<void> {
    const sitting = queue.sittingOf(id)!;
    watched.set(sitting, { id, title });
    sitting.signal.addEventListener("abort", report);
    reportChange();
    const ending = await queue.ended(id).then(
      () => sitting.ending,
      (error: unknown) => ({ state: "paused" as const, cause: toFailure(error) }),
    );
    watched.delete(sitting);
    watcher.studyEnded({ id, title, ...ending });
    reportChange();
  }

  queue.onEnqueued = (id) => void watch(id, workspace.study(id).document.title);
}
