import { hash } from "node:crypto";
import { withCharacters } from "../../inputs/characters.ts";
import { unpackMap } from "../../inputs/city/city.ts";
import type { RunInputs } from "../../inputs/input.ts";
import { drawNetwork } from "../../inputs/network/draw.ts";
import { idKey, linksOf, matchOf } from "../../inputs/network/stored.ts";
import { drawPeople } from "../../inputs/population.ts";
import { Network } from "../../kernel/network.ts";
import type { People } from "../../kernel/people.ts";
import { Random } from "../../kernel/random.ts";
import type { Cast } from "../../store/run-file.ts";
import type { PlannedRun } from "../design/arms.ts";
import { activeSystems } from "../design/declarations.ts";
import type { Study } from "../design/schema.ts";
import { castSettings, isCompact } from "../design/size.ts";

export const populationSeed = (study: Study, run: PlannedRun) =>
  study.population.fixed ? study.seed : run.seed;

/** Nothing, unless colleagues are wanted and a system has places for them. */
function workplacesIn(study: Study, { seed }: PlannedRun, people: People, { city }: RunInputs) {
  const employer = activeSystems(study).find(({ system }) => "workplaces" in system);
  if (employer === undefined || study.network.colleagues === 0) return undefined;
  const trait = (purpose: string, agent: number) => new Random(seed, purpose, agent);
  const map = city ? unpackMap(city.content) : undefined;
  return employer.system.workplaces!({ people, map, trait }, employer.parameters);
}

/** Where respondents are matched to the nodes of an imported network, the node of each id and a test for having one. */
export function nodesIn({ population, network, mayMatchIds }: RunInputs) {
  const match = network && mayMatchIds ? matchOf(network, population) : undefined;
  const nodeOf = match?.isMatched ? match.found : undefined;
  return { nodeOf, isNode: nodeOf && ((id: string) => nodeOf.has(idKey(id))) };
}

/** A run's people and network, with the hashes of the inputs from which they come. */
export function drawCast(study: Study, run: PlannedRun, inputs: RunInputs) {
  const { population, city, network: imported } = inputs;
  const { nodeOf, isNode } = nodesIn(inputs);
  const { sha256, people } = drawPeople(population, castSettings(study), populationSeed(study, run), isNode);

  const seed = study.network.fixed ? study.seed : run.seed;
  const network = isCompact(study)
    ? new Network(people.size, [])
    : drawNetwork(people, study.network, seed, {
        imported: imported ? linksOf(imported, people, nodeOf, seed) : undefined,
        workplaces: workplacesIn(study, run, people, inputs),
      });
  const cast: Cast = {
    ...withCharacters(people, network, study.population.characters, seed),
    packedMap: city?.content,
  };
  const inputHashes = {
    population: sha256,
    ...(city && { city: hash("sha256", city.content) }),
    ...(imported && { network: hash("sha256", imported.content) }),
  };
  return { cast, inputHashes };
}
