import type { PromptOwner } from "../language-model.ts";
import type { Job } from "./job-queue.ts";
import type { Lane } from "./lane.ts";

/** The jobs that one lane does in a wave: all of one agent's readings, or one piece of writing. */
export interface Assignment<Kind extends Job> {
  lane: Lane;
  jobs: Kind[];
}

/**
 * The lanes of one llama.cpp context. The threads of a pass wait for each other after every operation,
 * so two readers with half of the threads each get through more than one with all of them.
 */
export class Reader {
  readonly lanes: Lane[];
  #nextLane = 0;

  constructor(lanes: Lane[]) {
    this.lanes = lanes;
  }

  holds(owner: PromptOwner | undefined): boolean {
    return this.lanes.some((lane) => lane.holds(owner));
  }

  /** Puts an agent's prefix where another reader can take it up. */
  async release(owner: PromptOwner | undefined): Promise<void> {
    await this.lanes.find((lane) => lane.holds(owner) && lane.canMove)?.handTo(undefined);
  }

  /** An agent goes back to the lane that holds their prefix. The others take the free lanes in turn. */
  assign<Kind extends Job>(groups: Kind[][], free = this.lanes): Assignment<Kind>[] {
    const taken = new Map<Lane, Kind[]>();
    const homeless = groups.filter((jobs) => {
      const home = free.find((lane) => !taken.has(lane) && lane.holds(jobs[0]!.request.owner));
      if (home !== undefined) taken.set(home, jobs);
      return home === undefined;
    });
    while (homeless.length > 0) {
      const lane = this.lanes[this.#nextLane]!;
      this.#nextLane = (this.#nextLane + 1) % this.lanes.length;
      if (free.includes(lane) && !taken.has(lane)) taken.set(lane, homeless.shift()!);
    }
    return free.filter((lane) => taken.has(lane)).map((lane) => ({ lane, jobs: taken.get(lane)! }));
  }
}
