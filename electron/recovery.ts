import type { StudyAtWork } from "../engine/hosts/study-watch.ts";

const FIRST_WAIT_MILLISECONDS = 500;
/** An engine that lasts this long has started well. */
const STEADY_MILLISECONDS = 30_000;
const MOST_RESTARTS_IN_A_ROW = 5;
const DEATHS_TO_ABANDON = 3;
const BLAME_MILLISECONDS = 30 * 60_000;

interface Death {
  startedAt: number;
  diedAt: number;
  atWork: StudyAtWork[];
}

/** Decides what follows a death of the engine. */
export class Recovery {
  #deathsInARow = 0;
  readonly #blamedAt = new Map<string, number[]>();

  /** `waitMilliseconds` is `null` when restarting is no use. The `abandoned` are not to be resumed. */
  after(death: Death): { waitMilliseconds: number | null; abandoned: StudyAtWork[] } {
    if (death.diedAt - death.startedAt >= STEADY_MILLISECONDS) this.#deathsInARow = 0;
    const earlier = this.#deathsInARow++;
    const abandoned = this.#blame(death);
    // With the likely cause gone, the engine has a fresh chance.
    if (abandoned.length > 0) this.#deathsInARow = 0;
    const isHopeless = this.#deathsInARow > MOST_RESTARTS_IN_A_ROW;
    if (isHopeless) this.#deathsInARow = 0;
    return { waitMilliseconds: isHopeless ? null : FIRST_WAIT_MILLISECONDS * 2 ** earlier, abandoned };
  }

  #blame({ diedAt, atWork }: Death): StudyAtWork[] {
    const working = atWork.filter(({ isQueued }) => !isQueued);
    const abandoned: StudyAtWork[] = [];
    for (const study of working.length > 0 ? working : atWork) {
      const lately = (this.#blamedAt.get(study.id) ?? []).filter((at) => diedAt - at < BLAME_MILLISECONDS);
      this.#blamedAt.set(study.id, [...lately, diedAt]);
      if (lately.length + 1 >= DEATHS_TO_ABANDON) abandoned.push(study);
    }
    return abandoned;
  }
}
