import { InputError } from "../errors.ts";
import { Calendar } from "../kernel/calendar.ts";
import { labelOf } from "../kernel/people.ts";
import { pick } from "../kernel/random.ts";
import type { LedgerEntry } from "../minds/ledger.ts";
import type { AgentPageQuery } from "../store/history-view.ts";
import { RunFile } from "../store/run-file.ts";
import type { Workspace } from "../store/workspace.ts";
import { activeSystems } from "../study/declarations.ts";
import { Stage } from "../study/stage.ts";

const MEMORIES_SHOWN = 300;

/** The option that the engine drew from a decision's distribution, or the words said. */
export function outcomeOf({ answer, options, draw }: LedgerEntry): string | null {
  return typeof answer === "object" && answer !== null
    ? options[pick(answer, draw)]!
    : (answer as string | null);
}

/** One run's agents as of any moment, for the side panel and interviews. It only reads. */
class AgentView {
  readonly stage: Stage;
  readonly #file: RunFile;

  constructor(file: RunFile, stage: Stage) {
    this.#file = file;
    this.stage = stage;
  }

  get #systems() {
    return activeSystems(this.stage.header.study);
  }

  get latestTime(): number {
    return this.#file.view.latestTime() ?? 0;
  }

  requireHistory(): void {
    if (this.#file.view.latestTime() !== null) return;
    throw new InputError(
      "run-not-begun",
      "This run is still on its first step, so its agents have nothing to speak of yet.",
    );
  }

  /** The latest moment on record, unless an earlier one is asked for. */
  moment(time: number | undefined): number {
    return Math.min(time ?? Infinity, this.latestTime);
  }

  requireAgent(agent: number): void {
    const { size } = this.stage.cast.people;
    if (agent >= size)
      throw new InputError(
        "no-such-agent",
        `There is no agent ${agent}. They are numbered from 0 to ${size - 1}.`,
      );
  }

  describeTime(time: number): string {
    return new Calendar(this.stage.header.study.calendar).describe(time);
  }

  memories(agent: number, time: number, limit: number) {
    return this.#file.view.eventsOf(agent, this.stage.narrator.memorableTypes, time, limit);
  }

  variables(agent: number, time: number) {
    return this.#systems.flatMap(({ system, parameters }) =>
      system.variables.map((variable) => {
        const changes = this.#file.view.changes(variable.id, agent, time);
        const last = changes.at(-1);
        const { id, title, unit, range, isGradual } = variable;
        return {
          id,
          title,
          unit,
          range,
          isGradual,
          changes,
          inWords: last ? variable.words(last.value, parameters) : null,
        };
      }),
    );
  }

  #attributes(agent: number) {
    const { people } = this.stage.cast;
    return people.columns.map((column) => ({
      id: column.id,
      title: column.title,
      value: labelOf(column, people.attribute(agent, column.id)),
    }));
  }

  page(query: Omit<AgentPageQuery, "variable" | "time"> & { time?: number }) {
    const { people } = this.stage.cast;
    // How a need stood at the start and at the end says little.
    const variable = this.#systems
      .flatMap(({ system }) => system.variables)
      .find(({ isGradual }) => !isGradual);
    const { total, rows } = this.#file.view.agentPage({
      ...query,
      time: this.moment(query.time),
      variable: variable?.id ?? "",
    });
    return {
      total,
      variableTitle: variable?.title ?? null,
      rows: rows.map((row) => ({
        ...row,
        name: people.name(row.agent),
        attributes: this.#attributes(row.agent),
      })),
    };
  }

  detail(agent: number, asOf: number | undefined) {
    this.requireAgent(agent);
    const time = this.moment(asOf);
    const { header, cast, narrator } = this.stage;
    const questions = this.#systems.flatMap(({ system }) => system.questions);
    const named = (other: number) => ({ agent: other, name: cast.people.name(other) });
    return {
      agent,
      time,
      latestTime: this.latestTime,
      name: cast.people.name(agent),
      sourceId: cast.people.members[agent]!.sourceId,
      credit: header.population.credit,
      persona: narrator.persona(agent),
      attributes: this.#attributes(agent),
      contacts: cast.ties[agent]!.map(named),
      housemates: cast.people.households[cast.people.householdOf(agent)]!.filter(
        (other) => other !== agent,
      ).map(named),
      systems: this.#systems.map(({ system }) => system.id),
      variables: this.variables(agent, time),
      memories: this.memories(agent, time, MEMORIES_SHOWN).map((event) => ({
        time: event.time,
        text: narrator.memory(event),
      })),
      memoriesShown: MEMORIES_SHOWN,
      model: header.model && { ...header.model, reference: header.study.mind.model },
      rules: questions.map(({ title, ruleInWords }) => ({ title, ruleInWords })),
    };
  }

  decisions(agent: number, asOf: number | undefined, offset: number, limit: number) {
    const titles = new Map(
      this.#systems.flatMap(({ system }) => system.questions.map(({ id, title }) => [id, title])),
    );
    const { total, entries } = this.#file.view.decisionsOf(agent, this.moment(asOf), offset, limit);
    const decisions = entries.map((entry) => ({
      ...entry,
      title: titles.get(entry.question)!,
      outcome: outcomeOf(entry),
    }));
    return { total, decisions };
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }
}

/** Opens runs for viewing. It keeps the last one's people, since reading a large cast for each call would be slow. */
export class AgentViews {
  readonly #workspace: Workspace;
  #last: { run: string; stage: Stage } | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  open(run: string): AgentView {
    const file = new RunFile(this.#workspace.begunRunPath(run), { mustExist: true });
    if (this.#last?.run !== run) this.#last = { run, stage: Stage.read(file)! };
    return new AgentView(file, this.#last.stage);
  }
}
