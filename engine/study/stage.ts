import { drawPeople } from "../inputs/population.ts";
import { smallWorld } from "../inputs/small-world.ts";
import { VERSION } from "../installation.ts";
import { Calendar, DAY } from "../kernel/calendar.ts";
import { People, type Person } from "../kernel/people.ts";
import type { Mind } from "../kernel/question.ts";
import { Simulation, type Past } from "../kernel/simulation.ts";
import type { ModelIdentity } from "../minds/language-model.ts";
import { Narrator } from "../minds/narrator.ts";
import type { Cast, RunFile, RunHeader } from "../store/run-file.ts";
import type { PlannedRun } from "./arms.ts";
import { activeSystems } from "./declarations.ts";
import type { Study } from "./schema.ts";

export function endTimeOf(study: Study): number {
  return Math.round(study.durationDays * DAY);
}

const populationSeed = (study: Study, run: PlannedRun) => (study.population.fixed ? study.seed : run.seed);

/** A run's study, people and network: all that is settled before time begins. */
export class Stage {
  readonly header: RunHeader;
  readonly cast: Cast;
  readonly narrator: Narrator;

  private constructor(header: RunHeader, cast: Cast) {
    this.header = header;
    this.cast = cast;
    this.narrator = new Narrator(cast.people, header.population.persona, activeSystems(header.study));
  }

  /** `study` has the arm's overrides applied. */
  static draw(study: Study, run: PlannedRun, model: ModelIdentity | null = null): Stage {
    const { description, sha256, people } = drawPeople(study.population, populationSeed(study, run));
    const ties = smallWorld(people.size, study.network, study.network.fixed ? study.seed : run.seed);
    const inputs = { population: description, inputHashes: { population: sha256 } };
    return new Stage({ ...run, ...inputs, study, engineVersion: VERSION, model }, { people, ties });
  }

  /** Nothing, if the run has not begun. */
  static read(file: RunFile): Stage | undefined {
    const header = file.header();
    return header && new Stage(header, file.cast(header));
  }

  /** The same stage, with another person playing agent 0. */
  withFirstAgent(person: Person): Stage {
    const { people, ties } = this.cast;
    return new Stage(this.header, {
      ties,
      people: new People(people.columns, people.members.with(0, person)),
    });
  }

  /** The same for all runs that have the same people. */
  get cohort(): string {
    const { study } = this.header;
    return `${study.population.source}/${populationSeed(study, this.header)}`;
  }

  simulate(mind: Mind, past?: Past): Simulation {
    const { study, seed } = this.header;
    const plan = {
      ...this.cast,
      seed,
      mind,
      endTime: endTimeOf(study),
      calendar: new Calendar(study.calendar),
      schedule: study.schedule,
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
