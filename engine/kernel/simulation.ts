import { EventQueue, PRIORITY, type QueuedEvent, type SavedQueue } from "./event-queue.ts";
import { History, type HistoryRows, type RecordedEvent } from "./history.ts";
import { WorkingMemory } from "./memory.ts";
import { noDecisions, type DecisionCounts } from "./question.ts";
import type { AnySystem, Scope, Step } from "./system.ts";
import { occurrenceTime, targetsOf, type TimelineEntry } from "./timeline.ts";
import { World, type Setting } from "./world.ts";

const TIMELINE = "timeline";

export interface ActiveSystem {
  system: AnySystem;
  parameters: unknown;
}

export interface Plan extends Setting {
  systems: ActiveSystem[];
  timeline: TimelineEntry[];
  memoryCapacity: number;
}

/** What changes during a run, between two instants. Memories are left out, since the history has them. */
export interface Checkpoint {
  time: number;
  digest: string;
  queue: SavedQueue;
  decisions: DecisionCounts;
  states: Record<string, unknown>;
}

export interface Past {
  checkpoint: Checkpoint;
  /** All events up to the checkpoint, in order. */
  events: Iterable<RecordedEvent>;
}

/** Runs the systems of one plan through their shared queue of events. */
export class Simulation {
  readonly decisions: DecisionCounts;
  readonly #plan: Plan;
  readonly #queue: EventQueue;
  readonly #history: History;
  readonly #world: World;
  readonly #running = new Map<string, { system: AnySystem; state: unknown; context: unknown }>();

  constructor(plan: Plan, past?: Past) {
    const saved = past?.checkpoint;
    this.#plan = plan;
    this.#queue = new EventQueue(saved?.queue);
    this.#history = new History(saved?.digest);
    const kinds = plan.systems.flatMap(({ system }) => system.events);
    const memory = new WorkingMemory(plan.people.size, plan.memoryCapacity, kinds);
    for (const event of past?.events ?? []) memory.notice(event);
    this.decisions = saved?.decisions ?? noDecisions();
    this.#world = new World(plan, {
      history: this.#history,
      memory,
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
    const states = [...this.#running].map(([id, { state }]) => [id, state] as const);
    return {
      time: this.time,
      digest: this.digest,
      queue: this.#queue.save(),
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
    const context = system.equip?.(scope) ?? scope;
    this.#running.set(system.id, { system, state: scope.state, context });
    for (const reaction of system.reactions ?? []) {
      world.listen(reaction.to.id, (event) => reaction.react(context, event));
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
    const { system, context } = this.#running.get(owner)!;
    return system.actions[action]!(context, data as never);
  }

  #intervene(entryId: string, count: number): Step | void {
    const entry = this.#plan.timeline.find(({ id }) => id === entryId)!;
    const [systemId, name] = entry.action.split(".") as [string, string];
    const { system, context } = this.#running.get(systemId)!;
    this.#queueIntervention(entry, count + 1);
    return system.interventions[name]!.apply(context, entry.settings, targetsOf(entry, this.#world));
  }
}
