import { contactsOf, stanceIn, type Biography } from "../../systems/crowd/biography.ts";
import { canCascade, Society } from "../../systems/crowd/society.ts";
import { STANCES } from "../../systems/crowd/stances.ts";
import type { OpenRun } from "../open-run.ts";
import { playedOf, roundsBy } from "./played.ts";

const CONTACTS_SHOWN = 12;

function sketchOf(run: OpenRun, society: Society, agent: number) {
  return {
    agent,
    name: run.nameOf(agent),
    isInfluencer: agent < society.influencers,
    ties: society.graph.degreeOf(agent),
    ...society.standingOf(agent),
    startingStance: STANCES[society.startingStance(agent)]!,
  };
}

/** The crowd as a whole, with agents from its biggest hub to its margin. */
export function crowdOutline(run: OpenRun) {
  const { blueprint, roundSeeds } = playedOf(run);
  const society = new Society(blueprint);
  const { agents, influencers } = society;
  const powersOfTen = Array.from({ length: String(agents).length }, (_, power) => 10 ** power);
  const examples = [
    ...new Set([0, ...powersOfTen, influencers - 1, influencers, Math.floor(agents / 2), agents - 1]),
  ];
  return {
    agents,
    influencers,
    profiles: run.stage.cast.people.size,
    rounds: roundSeeds.length,
    examples: examples
      .filter((agent) => agent < agents)
      .sort((a, b) => a - b)
      .map((agent) => sketchOf(run, society, agent)),
  };
}

/** What is known of an agent without following the rounds. */
export function crowdMember(run: OpenRun, agent: number) {
  run.requireAgent(agent);
  const { blueprint } = playedOf(run);
  const society = new Society(blueprint);
  const contacts = [...new Set(contactsOf(society, agent))];
  const profiles = run.stage.cast.people.size;
  return {
    ...sketchOf(run, society, agent),
    agents: society.agents,
    /** How many agents play the same profile, with this one. */
    alike: Math.ceil((society.agents - run.personOf(agent)) / profiles),
    contacts: {
      total: contacts.length,
      some: contacts.slice(0, CONTACTS_SHOWN).map((contact) => sketchOf(run, society, contact)),
    },
    /** Whether any message can reach them. */
    canHear: contacts.some(
      (contact) =>
        society.reaches(contact, agent) &&
        (contact < society.influencers || blueprint.parameters.spread.relaying > 0),
    ),
    /** Their story needs the run to be played again. */
    needsReplay: canCascade(blueprint.parameters),
  };
}

/** An agent's stance round by round up to a moment, and a page of what they were told, newest first. */
export function crowdStory(
  run: OpenRun,
  biography: Biography,
  { time, offset, limit }: { time: number; offset: number; limit: number },
) {
  const society = new Society(playedOf(run).blueprint);
  const rounds = roundsBy(time);
  const heard = biography.heard.filter(({ round }) => round <= rounds);
  const endings = new Map([
    [0, biography.startingStance],
    ...heard.map(({ round, ended }) => [round, ended] as const),
  ]);
  return {
    rounds,
    stance: STANCES[stanceIn(biography, rounds)]!,
    /** At the start, and after each round in which they heard something. */
    stances: Array.from(endings, ([round, stance]) => ({ round, stance: STANCES[stance]! })),
    spoke: biography.spoke.filter((round) => round <= rounds),
    changes: heard.filter(({ held, ended }) => held !== ended).length,
    total: heard.length,
    messages: heard
      .toReversed()
      .slice(offset, offset + limit)
      .map(({ round, speaker, told, held, ended, chance, depth }) => ({
        round,
        speaker: sketchOf(run, society, speaker),
        told: STANCES[told]!,
        held: STANCES[held]!,
        ended: STANCES[ended]!,
        chance,
        depth: held === ended ? null : depth,
      })),
  };
}
