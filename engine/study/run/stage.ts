import { unpackMap } from "../../inputs/city/city.ts";
import type { RunInputs } from "../../inputs/input.ts";
import { VERSION } from "../../installation.ts";
import { Calendar, DAY } from "../../kernel/calendar.ts";
import type { CityMap } from "../../kernel/city-map.ts";
import type { Crew } from "../../kernel/crew.ts";
import { People, type Person } from "../../kernel/people.ts";
import type { Mind } from "../../kernel/question.ts";
import { lexicalRelevance, type Relevance } from "../../kernel/self/relevance.ts";
import { Simulation, type Past } from "../../kernel/simulation.ts";
import type { TimelineEntry } from "../../kernel/timeline.ts";
import type { Narrator } from "../../minds/prompts/narrator.ts";
import type { Cast, RunFile, RunHeader } from "../../store/run-file.ts";
import type { PlannedRun } from "../design/arms.ts";
import { drawCast, populationSeed } from "./cast.ts";
import { activeSystems } from "../design/declarations.ts";
import { eraAt } from "./eras.ts";
import { narratorOf } from "./narration.ts";
import { withValue } from "../design/paths.ts";
import type { Study } from "../design/schema.ts";
import { isCompact } from "../design/size.ts";

export function endTimeOf(study: Study): number {
  return Math.round(study.durationDays * DAY);
}

interface Circumstances {
  past?: Past;
  relevance?: Relevance;
  byHand?: TimelineEntry[];
  crew?: Crew;
}

/** A run's study, people, network and map: all that is settled before time begins. */
export class Stage {
  readonly header: RunHeader;
  readonly cast: Cast;
  readonly narrator: Narrator;
  #map: CityMap | undefined;

  private constructor(header: RunHeader, cast: Cast) {
    this.header = header;
    this.cast = cast;
    this.narrator = narratorOf(header, cast.people);
  }

  /** `study` has the arm's overrides applied. */
  static draw(
    study: Study,
    run: PlannedRun,
    inputs: RunInputs,
    minds: Pick<RunHeader, "model" | "embedder" | "surrogate"> = { model: null, embedder: null },
  ): Stage {
    const { cast, inputHashes } = drawCast(study, run, inputs);
    const described = { population: inputs.population.description, city: inputs.city?.description ?? null };
    return new Stage({ ...run, ...described, inputHashes, study, engineVersion: VERSION, ...minds }, cast);
  }

  /** Nothing, if the run has not begun. */
  static read(file: RunFile): Stage | undefined {
    const header = file.header();
    return header && new Stage(header, file.cast(header));
  }

  /** The same people, network and map, for a run that goes on from this one's past. */
  branch(changes: Partial<RunHeader>): Stage {
    return new Stage({ ...this.header, engineVersion: VERSION, ...changes }, this.cast);
  }

  /** The same stage, with another person playing agent 0. */
  withFirstAgent(person: Person): Stage {
    const { columns, members } = this.cast.people;
    const people = new People(columns, members.with(0, { ...person, household: 0 }));
    return new Stage(this.header, { ...this.cast, people });
  }

  /** The same profiles, in a crowd of another size. */
  withHeadcount(agents: number): Stage {
    return new Stage(
      { ...this.header, study: withValue(this.header.study, "population.agents", agents) },
      this.cast,
    );
  }

  get map(): CityMap | undefined {
    const { packedMap } = this.cast;
    return (this.#map ??= packedMap && unpackMap(packedMap));
  }

  /** A respondent who was drawn twice counts once, and so do two who gave the same answers. */
  distinctProfiles(): number {
    const { members } = this.cast.people;
    return new Set(
      members.map(({ attributes, character }) => JSON.stringify([attributes, character?.persona])),
    ).size;
  }

  /** The same for all runs that have the same people. */
  get cohort(): string {
    const { study } = this.header;
    return `${study.population.source}/${populationSeed(study, this.header)}`;
  }

  /** All that a world needs but its map, which takes long to unpack. */
  setting(mind: Mind, relevance: Relevance) {
    const { study, seed, unmeasured } = this.header;
    const calendar = new Calendar(study.calendar);
    return {
      network: this.cast.network,
      seed,
      saltAt: (time: number) => eraAt(this.header, time).salt,
      unmeasured,
      mind,
      relevance,
      endTime: endTimeOf(study),
      calendar,
      schedule: study.schedule,
      headcount: isCompact(study) ? study.population.agents : undefined,
    };
  }

  simulate(
    mind: Mind,
    { past, relevance = lexicalRelevance, byHand = [], crew }: Circumstances = {},
  ): Simulation {
    const { study } = this.header;
    const plan = {
      ...this.setting(mind, relevance),
      people: this.cast.people,
      map: this.map,
      byHand,
      crew,
      memoryCapacity: study.mind.memories,
      systems: activeSystems(study),
      timeline: study.timeline,
    };
    return new Simulation(plan, past);
  }
}

/** Runs to the end, or until told to stop, and keeps no history. */
export async function runUnrecorded(simulation: Simulation, shouldStop = () => false): Promise<Simulation> {
  while (!simulation.finished && !shouldStop()) {
    await simulation.advance();
    simulation.drainHistory();
  }
  return simulation;
}
