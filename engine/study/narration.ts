import type { People } from "../kernel/people.ts";
import { Narrator } from "../minds/narrator.ts";
import type { RunHeader } from "../store/run-file.ts";
import { activeSystems } from "./declarations.ts";

export function narratorOf({ study, population }: RunHeader, people: People): Narrator {
  return new Narrator(people, population.persona, activeSystems(study));
}
