import { EventQueue, PRIORITY, type QueuedEvent, type SavedQueue } from "./event-queue.ts";
import { History, type HistoryRows } from "./history.ts";
import { emptyMemory, type WorkingMemory } from "./memory.ts";
import { noDecisions, type DecisionCounts } from "./question.ts";
import type { Scope, Step, System } from "./system.ts";
import { occurrenceTime, targetsOf, type TimelineEntry } from "./timeline.ts";
import { World, type Setting } from "./world.ts";

const TIMELINE = "timeline";

export interface ActiveSystem {
  system: System;
  parameters: unknown;
}

export interface Plan extends Setting {
  systems: ActiveSystem[];
  timeline: TimelineEntry[];
}

/** Everything that changes during a run, between two instants. */
export interface Checkpoint {
  time: number;
  digest: string;
  queue: SavedQueue;
  memory: WorkingMemory;
  decisions: DecisionCounts;
  states: Record<string, unknown>;
}

/** Runs the systems of one plan through their shared queue of events. */
export class Simulation {
  readonly decisions: DecisionCounts;
  readonly #plan: Plan;
  readonly #queue: EventQueue;
  readonly #history: History;
  readonly #memory: WorkingMemory;
  readonly #world: World;
  readonly #running = new Map<string, { system: System; scope: Scope<unknown, unknown> }>();

  constructor(plan: Plan, saved?: Checkpoint) {
    this.#plan = plan;
    this.#queue = new EventQueue(saved?.queue);
    this.#history = new History(saved?.digest);
    this.#memory = saved?.memory ?? emptyMemory(plan.people.size);
    this.decisions = saved?.decisions ?? noDecisions();
    this.#world = new World(plan, {
      history: this.#history,
      memory: this.#memory,
      decisions: this.decisions,
    });
    this.#world.moveTo(saved?.time ?? 0);

    for (const active of plan.systems) this.#install(active, saved);
    if (saved === undefined) {
      for (const owner of this.#running.keys()) {
        this.#enqueue({ time: 0, priority: PRIORITY.start, owner, action: "start", data: null });
      }
      for (const entry of plan.timeline) this.#queueIntervention(entry, 0);
    }
  }

  get time(): number {
    return this.#world.now;
  }

  get digest(): string {
    return this.#history.digest;
  }

  get finished(): boolean {
    return this.#queue.nextTime > this.#plan.endTime;
  }

  /** Runs all events of the next instant. If this throws, go back to a checkpoint. */
  async advance(): Promise<void> {
    const time = this.#queue.nextTime;
    this.#world.moveTo(time);
    while (this.#queue.nextTime === time) {
      const step = this.#dispatch(this.#queue.pop()!);
      if (step === undefined) continue;
      let progress = step.next();
      while (!progress.done) progress = step.next(await progress.value);
    }
    this.#history.sealInstant();
  }

  drainHistory(): HistoryRows[] {
    return this.#history.drain();
  }

  /** Shares its data with the simulation, so serialize it before advancing again. */
  checkpoint(): Checkpoint {
    const states = [...this.#running].map(([id, { scope }]) => [id, scope.state] as const);
    return {
      time: this.time,
      digest: this.digest,
      queue: this.#queue.save(),
      memory: this.#memory,
      decisions: this.decisions,
      states: Object.fromEntries(states),
    };
  }

  #install({ system, parameters }: ActiveSystem, saved?: Checkpoint): void {
    const world = this.#world;
    const scope: Scope<unknown, unknown> = {
      world,
      parameters,
      state: saved === undefined ? system.initialState(world, parameters) : saved.states[system.id],
      queue: (time, action, data = null) => {
        if (!Object.hasOwn(system.actions, action))
          throw new RangeError(`${system.id} has no action ${action}`);
        this.#enqueue({ time, priority: PRIORITY.action, owner: system.id, action, data });
      },
    };
    this.#running.set(system.id, { system, scope });
    for (const reaction of system.reactions ?? []) {
      world.listen(reaction.to.id, (event) => reaction.react(scope, event));
    }
  }

  #enqueue(event: Omit<QueuedEvent, "sequence">): void {
    if (!Number.isInteger(event.time) || event.time < this.time) {
      throw new RangeError(`${event.owner} queued ${event.action} for ${event.time}, at ${this.time}`);
    }
    this.#queue.push(event);
  }

  #queueIntervention(entry: TimelineEntry, count: number): void {
    const time = occurrenceTime(entry, count);
    if (time === null) return;
    this.#enqueue({ time, priority: PRIORITY.intervention, owner: TIMELINE, action: entry.id, data: count });
  }

  #dispatch({ owner, action, data }: QueuedEvent): Step | void {
    if (owner === TIMELINE) return this.#intervene(action, data as number);
    const { system, scope } = this.#running.get(owner)!;
    return system.actions[action]!(scope, data as never);
  }

  #intervene(entryId: string, count: number): Step | void {
    const entry = this.#plan.timeline.find(({ id }) => id === entryId)!;
    const [systemId, name] = entry.action.split(".") as [string, string];
    const { system, scope } = this.#running.get(systemId)!;
    this.#queueIntervention(entry, count + 1);
    return system.interventions[name]!.apply(scope, entry.settings, targetsOf(entry, this.#world));
  }
}
