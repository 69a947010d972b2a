import type { People } from "../../kernel/people.ts";
import { Narrator } from "../../minds/prompts/narrator.ts";
import { Phrasing } from "../../minds/prompts/phrasing.ts";
import type { RunHeader } from "../../store/run-file.ts";
import { activeSystems } from "../design/declarations.ts";
import { heldOutIn } from "../design/held-out.ts";

export function narratorOf(header: RunHeader, people: People): Narrator {
  const { study, population } = header;
  return new Narrator(people, activeSystems(study), new Phrasing(study.mind), {
    population,
    template: study.mind.persona,
    heldOut: heldOutIn(study, people.columns),
    shuffleSeed: study.mind.shufflePersonas ? header.seed : undefined,
  });
}
