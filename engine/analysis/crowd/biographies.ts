import { InputError, PopulaceError } from "../../errors.ts";
import { SINGLE_HANDED } from "../../kernel/crew.ts";
import { RunThread } from "../../study/queue/run-thread.ts";
import { fillsTheMachine, memoryProblem } from "../../study/design/size.ts";
import { biographyOf, type Biography, type Played } from "../../systems/crowd/biography.ts";
import { canCascade } from "../../systems/crowd/society.ts";
import type { OpenRun } from "../open-run.ts";
import { playedOf, roundsBy } from "./played.ts";

const MOST_KEPT = 32;

/** Works out the lives of a crowd's agents. Runs are played again one at a time, on a thread, and what that gave is kept. */
export class Biographies {
  readonly #kept = new Map<string, { rounds: number; biography: Promise<Biography> }>();
  readonly #stop = new AbortController();
  #lastReplay: Promise<unknown> = Promise.resolve();

  /** It reaches to the moment at least. */
  async of(run: OpenRun, node: number, time: number): Promise<Biography> {
    run.requireAgent(node);
    const key = `${node} ${run.id}`;
    const kept = this.#kept.get(key);
    if (kept !== undefined && kept.rounds >= roundsBy(time)) return kept.biography;

    const played = playedOf(run);
    const biography = canCascade(played.blueprint.parameters)
      ? this.#replay(run, played, node)
      : biographyOf(played, node, SINGLE_HANDED);
    this.#kept.delete(key);
    this.#kept.set(key, { rounds: played.roundSeeds.length, biography });
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value!);
    biography.catch(() => this.#kept.delete(key));
    return biography;
  }

  #replay({ stage: { header } }: OpenRun, played: Played, node: number): Promise<Biography> {
    const problem = memoryProblem(header.study);
    if (problem !== undefined)
      throw new InputError("too-large", `This needs the run to be played again, and its agents ${problem}.`);
    const { signal } = this.#stop;
    const replay = this.#lastReplay.then(async () => {
      signal.throwIfAborted();
      const thread = RunThread.take();
      try {
        return await thread.biography(played, node, signal);
      } finally {
        // Only the end of its thread is sure to free a large crowd's memory.
        if (fillsTheMachine(header.study)) await thread[Symbol.asyncDispose]();
        else thread.rest();
      }
    });
    this.#lastReplay = replay.catch(() => undefined);
    return replay;
  }

  async close(): Promise<void> {
    this.#stop.abort(new PopulaceError("cancelled", "Populace closed while it played a run again."));
    await this.#lastReplay;
  }
}
