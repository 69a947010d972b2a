import type { Crew } from "../../kernel/crew.ts";
import { crewFor, Crowd } from "./crowd.ts";
import type { Overheard } from "./hand.ts";
import { contentOf, depthOf, drawOf, speakerKindOf, toldOf } from "./post.ts";
import { canCascade, Society, type Blueprint } from "./society.ts";

/** What has been played of a run. */
export interface Played {
  blueprint: Blueprint;
  roundSeeds: number[];
}

export interface Heard {
  /** From 1. */
  round: number;
  speaker: number;
  told: number;
  held: number;
  ended: number;
  /** That such a message would end so for this node. */
  chance: number;
  /** Of the new stance, if there is one. */
  depth: number;
}

export interface Biography {
  startingStance: number;
  heard: Heard[];
  /** The rounds in which the node addressed its contacts. */
  spoke: number[];
}

/** One for each tie, and none for a tie of the node to itself. */
export function contactsOf({ graph }: Society, node: number): number[] {
  const all = Array.from({ length: graph.degreeOf(node) }, (_, index) => graph.contactOf(node, index));
  return all.filter((contact) => contact !== node);
}

/** After so many rounds. */
export function stanceIn({ startingStance, heard }: Biography, rounds: number): number {
  return heard.findLast(({ round }) => round <= rounds)?.ended ?? startingStance;
}

/** Where no speaker ever changes their stance, a node's letters follow from its own ties. */
function lettersFromTies(society: Society, roundSeeds: number[], node: number): Overheard[][] {
  const sources = contactsOf(society, node).filter(
    (contact) => contact < society.influencers && society.reaches(contact, node),
  );
  return roundSeeds.map((seed) => {
    const luck = society.luckOf(seed);
    return sources
      .map((speaker) => ({ speaker, place: luck.speakers.placeOf(speaker) }))
      .filter(({ place }) => place < society.speakersPerRound)
      .sort((a, b) => a.place - b.place)
      .map(({ speaker }) => ({
        speaker,
        letter:
          contentOf(society.startingStance(speaker), society.kindOf(speaker)) | luck.drawFor(speaker, node),
      }));
  });
}

async function lettersFromReplay({ blueprint, roundSeeds }: Played, node: number, crew: Crew) {
  const crowd = new Crowd(blueprint, crewFor(blueprint.agents, crew), { watched: node });
  await crowd.seed();
  const letters: Overheard[][] = [];
  for (const seed of roundSeeds) letters.push((await crowd.round(seed)).overheard);
  return letters;
}

/** What one node heard, made of it and said. Where opinions can cascade, this plays the whole run again. */
export async function biographyOf(played: Played, node: number, crew: Crew): Promise<Biography> {
  const { blueprint, roundSeeds } = played;
  const society = new Society(blueprint);
  const letters = canCascade(blueprint.parameters)
    ? await lettersFromReplay(played, node, crew)
    : lettersFromTies(society, roundSeeds, node);

  const biography: Biography = { startingStance: society.startingStance(node), heard: [], spoke: [] };
  let [held, wasStirred] = [biography.startingStance, false];
  for (const [index, ofRound] of letters.entries()) {
    const [round, luck] = [index + 1, society.luckOf(roundSeeds[index]!)];
    const speaks =
      node < society.influencers
        ? luck.speakers.placeOf(node) < society.speakersPerRound
        : wasStirred && luck.wouldRelay(node);
    if (speaks) biography.spoke.push(round);
    wasStirred = false;
    for (const { speaker, letter } of ofRound) {
      const told = toldOf(letter);
      const ended = society.stanceAfter(node, held, speakerKindOf(letter), told, drawOf(letter));
      const chance = society.chancesAfter(node, held, speakerKindOf(letter), told)[ended]!;
      biography.heard.push({ round, speaker, told, held, ended, chance, depth: depthOf(letter) });
      wasStirred ||= ended !== held;
      held = ended;
    }
  }
  return biography;
}
