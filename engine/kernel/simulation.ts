import { EventQueue, PRIORITY, type QueuedEvent, type SavedQueue } from "./event-queue.ts";
import { History, type HistoryRows } from "./history.ts";
import { Network, type SavedNetwork } from "./network.ts";
import type { People } from "./people.ts";
import { noDecisions, type DecisionCounts } from "./question.ts";
import { Selves, type Lived } from "./self/selves.ts";
import type { ActiveSystem, AnySystem, Scope, Step } from "./system.ts";
import { occurrenceTime, targetsOf, type TimelineEntry } from "./timeline.ts";
import { noteTreatment, type Treatment } from "./treatments.ts";
import { complete, World, type Setting } from "./world.ts";

const TIMELINE = "timeline";

export interface Plan extends Setting {
  systems: ActiveSystem[];
  people: People;
  timeline: TimelineEntry[];
  /** Interventions made by hand or from outside, in order. Each happens once. */
  byHand: TimelineEntry[];
  memoryCapacity: number;
}

/** What changes during a run, between two instants. Memories, traits and levels are left out, since the history has them. */
export interface Checkpoint {
  time: number;
  digest: string;
  queue: SavedQueue;
  decisions: DecisionCounts;
  states: Record<string, unknown>;
  /** Only once a tie has changed. */
  network?: SavedNetwork;
  treatments?: Treatment[];
  /** What a mind that learns has learnt. */
  mind?: unknown;
}

export interface Past extends Lived {
  checkpoint: Checkpoint;
}

/** Runs the systems of one plan through their shared queue of events. */
export class Simulation {
  readonly decisions: DecisionCounts;
  readonly #plan: Plan;
  readonly #queue: EventQueue;
  readonly #history: History;
  readonly #world: World;
  readonly #treatments: Treatment[];
  readonly #running = new Map<string, { system: AnySystem; state: unknown; context: unknown }>();

  constructor(plan: Plan, past?: Past) {
    const saved = past?.checkpoint;
    this.#plan = { ...plan, byHand: [...plan.byHand] };
    this.#queue = new EventQueue(saved?.queue);
    this.#history = new History(saved?.digest);
    this.decisions = saved?.decisions ?? noDecisions();
    this.#treatments = saved?.treatments ?? [];
    const { size, ties } = plan.network;
    const network = saved?.network ? Network.restore(size, saved.network) : new Network(size, ties);
    this.#world = new World(
      { ...plan, network },
      {
        history: this.#history,
        selves: new Selves(plan.people, plan.systems, plan.memoryCapacity, past),
        decisions: this.decisions,
        treatments: this.#treatments,
      },
    );
    this.#world.moveTo(saved?.time ?? 0);

    for (const active of plan.systems) this.#install(active, saved);
    if (saved === undefined) {
      for (const owner of this.#running.keys()) {
        this.#enqueue({ time: 0, priority: PRIORITY.start, owner, action: "start", data: null });
      }
      for (const entry of plan.timeline) this.#queueIntervention(entry, 0);
    }
    const queued = new Set(
      saved?.queue.events.filter(({ owner }) => owner === TIMELINE).map(({ action }) => action),
    );
    for (const entry of plan.byHand) {
      if (occurrenceTime(entry, 0)! > this.time && !queued.has(entry.id)) this.#queueIntervention(entry, 0);
    }
  }

  get nextTime(): number {
    return this.#queue.nextTime;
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
      if (step !== undefined) await complete(step);
    }
    this.#history.sealInstant(time);
  }

  /**
   * Takes one more between two instants. They have a priority of their own, so it falls where it would have, had the
   * plan held it from the start.
   */
  addByHand(entry: TimelineEntry): void {
    if (occurrenceTime(entry, 0)! <= this.time) throw new RangeError(`${entry.id} is not after ${this.time}`);
    this.#plan.byHand.push(entry);
    this.#queueIntervention(entry, 0);
  }

  /** Lets time pass up to a moment before the next event, which changes nothing. */
  idleUntil(time: number): void {
    if (this.time <= time && time < this.nextTime) this.#world.moveTo(time);
  }

  drainHistory(): HistoryRows[] {
    return this.#history.drain();
  }

  /** Shares its data with the simulation, so serialize it before advancing again. */
  checkpoint(): Checkpoint {
    const states = [...this.#running].map(
      ([id, { system, state }]) => [id, system.packing?.pack(state) ?? state] as const,
    );
    return {
      time: this.time,
      digest: this.digest,
      queue: this.#queue.save(),
      decisions: this.decisions,
      states: Object.fromEntries(states),
      network: this.#world.network.save(),
      treatments: this.#treatments,
    };
  }

  #install({ system, parameters }: ActiveSystem, saved?: Checkpoint): void {
    const world = this.#world;
    const restored = (state: unknown) => system.packing?.unpack(state as never) ?? state;
    const scope: Scope<unknown, unknown> = {
      world,
      parameters,
      state: saved === undefined ? system.initialState(world, parameters) : restored(saved.states[system.id]),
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
    const usual = this.#interventionOf(entry).intervention.isMeasurement ? "measurement" : "intervention";
    const priority = PRIORITY[this.#plan.byHand.includes(entry) ? "byHand" : usual];
    this.#enqueue({ time, priority, owner: TIMELINE, action: entry.id, data: count });
  }

  #interventionOf({ action }: TimelineEntry) {
    const [systemId, name] = action.split(".") as [string, string];
    const { system, context } = this.#running.get(systemId)!;
    return { intervention: system.interventions[name]!, context };
  }

  #dispatch({ owner, action, data }: QueuedEvent): Step | void {
    if (owner === TIMELINE) return this.#intervene(action, data as number);
    const { system, context } = this.#running.get(owner)!;
    return system.actions[action]!(context, data as never);
  }

  #intervene(entryId: string, count: number): Step | void {
    const entry = [...this.#plan.timeline, ...this.#plan.byHand].find(({ id }) => id === entryId)!;
    const { intervention, context } = this.#interventionOf(entry);
    this.#queueIntervention(entry, count + 1);
    const targets = targetsOf(entry, this.#world, intervention);
    if (!intervention.isMeasurement) noteTreatment(this.#treatments, entry, targets, this.#plan.people.size);
    return intervention.apply(context, entry.settings, targets, entry);
  }
}
