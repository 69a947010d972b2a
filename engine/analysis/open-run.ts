import { InputError } from "../errors.ts";
import { Calendar } from "../kernel/calendar.ts";
import type { StateRow } from "../kernel/history.ts";
import { Selves } from "../kernel/self/selves.ts";
import { variablesOf, type ActiveSystem } from "../kernel/system.ts";
import type { HistoryView } from "../store/history-view.ts";
import { RunFile } from "../store/run-file.ts";
import type { Workspace } from "../store/workspace.ts";
import { activeSystems } from "../study/design/declarations.ts";
import { isCompact, refuseCrowd } from "../study/design/size.ts";
import { Stage } from "../study/run/stage.ts";

/** One run as of any moment, for the side panel, interviews and surveys. It only reads. */
export class OpenRun {
  readonly id: string;
  readonly stage: Stage;
  readonly view: HistoryView;
  readonly systems: ActiveSystem[];
  readonly #file: RunFile;

  constructor(id: string, file: RunFile, stage: Stage) {
    this.id = id;
    this.#file = file;
    this.stage = stage;
    this.view = file.view;
    this.systems = activeSystems(stage.header.study);
  }

  get latestTime(): number {
    return this.view.latestTime() ?? 0;
  }

  requireHistory(): void {
    if (this.view.latestTime() !== null) return;
    throw new InputError(
      "run-not-begun",
      "This run is still on its first step, so its agents have nothing to speak of yet.",
    );
  }

  /** Its people are then only the profiles that its agents share. */
  get isCrowd(): boolean {
    return isCompact(this.stage.header.study);
  }

  get headcount(): number {
    return this.isCrowd ? this.stage.header.study.population.agents : this.stage.cast.people.size;
  }

  /** The index among the run's people of whom an agent plays. */
  personOf(agent: number): number {
    return agent % this.stage.cast.people.size;
  }

  nameOf(agent: number): string {
    return this.stage.cast.people.name(this.personOf(agent));
  }

  /** For what reads a record of every agent. */
  requireIndividuals(): void {
    refuseCrowd(
      this.stage.header.study,
      "keeps no record of each agent, which this needs. Its agents can be opened and interviewed one at a time.",
    );
  }

  /** A system's state at the latest moment on record. */
  savedState(system: string): unknown {
    this.requireHistory();
    return this.#file.past()!.checkpoint.states[system];
  }

  requireAgent(agent: number): void {
    const size = this.headcount;
    if (agent >= size)
      throw new InputError(
        "no-such-agent",
        `There is no agent ${agent}. They are numbered from 0 to ${size - 1}.`,
      );
  }

  /** The latest moment on record, unless an earlier one is asked for. */
  moment(time: number | undefined): number {
    return Math.min(time ?? Infinity, this.latestTime);
  }

  describeTime(time: number): string {
    return new Calendar(this.stage.header.study.calendar).describe(time);
  }

  /** An agent's memorable events up to a moment. A memory's id is its index here. */
  memoriesOf(agent: number, time: number) {
    return this.view.eventsOf(agent, this.stage.narrator.kinds.types, time);
  }

  byHand() {
    return this.#file.byHand();
  }

  #selves(events: ReturnType<OpenRun["memoriesOf"]>, states: Iterable<StateRow>): Selves {
    return new Selves(this.stage.cast.people, this.systems, this.stage.header.study.mind.memories, {
      events,
      states,
    });
  }

  /** These agents as they were, with their memories. Nobody else is read. */
  selvesOf(agents: number[], time: number): Selves {
    const variables = variablesOf(this.systems).map(({ variable }) => variable.id);
    return this.#selves(
      agents.flatMap((agent) => this.memoriesOf(agent, time)),
      agents.flatMap((agent) => variables.flatMap((id) => this.view.latestState(id, agent, time))),
    );
  }

  /** Everyone's traits as they were, with no memories. Their levels take longer to read. */
  societyAt(time: number, { withLevels = true } = {}) {
    const changers = this.systems.flatMap(({ system }) =>
      system.events.filter((kind) => "trait" in kind).map(({ id }) => id),
    );
    const selves = this.#selves(
      this.view.eventsOfType(changers, time),
      withLevels ? this.view.latestStates(time) : [],
    );
    const level = ({ id }: { id: string }, agent: number) => selves.levels.at(id, agent, time);
    return { selves, people: selves.people, level };
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }
}

/** Opens runs for viewing. It keeps the last one's people, since reading a large cast for each call would be slow. */
export class RunShelf {
  readonly #workspace: Workspace;
  #last: { run: string; stage: Stage } | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  forget(): void {
    this.#last = undefined;
  }

  open(run: string): OpenRun {
    const file = new RunFile(this.#workspace.begunRunPath(run), { mustExist: true });
    if (this.#last?.run !== run) this.#last = { run, stage: Stage.read(file)! };
    return new OpenRun(run, file, this.#last.stage);
  }
}
