import type { Scope } from "../../kernel/system.ts";
import type { World } from "../../kernel/world.ts";
import { hasVote, seatsOf, type Parameters, type Role } from "./parameters.ts";

export interface Remark {
  speaker: number;
  view: number | null;
  /** Indices into the study's facts. */
  facts: number[];
  /** As listeners take it in. */
  line: string;
}

/** Views count the answers from 1. */
export interface Member {
  agent: number;
  /** An index into the study's roles. */
  role: number;
  knows: number[];
  favours: number | null;
  first: number | null;
  view: number | null;
  /** The remarks that they remember, oldest first. Their own are among them. */
  heard: Remark[];
  remarks: number;
}

export interface Table {
  group: number;
  members: Member[];
  /** The facts that anyone has brought up. */
  raised: Set<number>;
}

export interface State {
  tables: Table[];
}

export type Meeting = Scope<Parameters, State>;

export const roleOf = ({ roles }: Parameters, { role }: Member): Role => roles[role]!;

export function votersAt(parameters: Parameters, { members }: Table): Member[] {
  return members.filter((member) => hasVote(roleOf(parameters, member)));
}

export function chairOf(parameters: Parameters, { members }: Table): Member {
  return members.find((member) => roleOf(parameters, member).kind === "moderator") ?? members[0]!;
}

/** Who hears a speaker, under the study's structure. */
export function hearersOf(parameters: Parameters, table: Table, speaker: Member): Member[] {
  const chair = chairOf(parameters, table);
  const layers = [...new Set(table.members.map(({ role }) => role))];
  const nextLayer = layers[(layers.indexOf(speaker.role) + 1) % layers.length];
  const hears = {
    peers: () => true,
    central: (member: Member) => speaker === chair || member === chair,
    layered: (member: Member) => member.role === speaker.role || member.role === nextLayer,
  }[parameters.structure];
  return table.members.filter((member) => member !== speaker && hears(member));
}

/** Their own facts, and those in the remarks that they remember. */
export function factsInMind({ knows, heard }: Member): number[] {
  return [...new Set([...knows, ...heard.flatMap(({ facts }) => facts)])].sort((a, b) => a - b);
}

function seat(parameters: Parameters, group: number, agents: number[]): Table {
  const { roles, facts, options, goals } = parameters;
  const members = seatsOf(parameters).map((role, place): Member => ({
    agent: agents[place]!,
    role: roles.indexOf(role),
    knows: [],
    favours: null,
    first: null,
    view: null,
    heard: [],
    remarks: 0,
  }));
  const table = { group, members, raised: new Set<number>() };
  const voters = votersAt(parameters, table);
  let dealt = 0;
  for (const [index, { knownTo, role }] of facts.entries()) {
    const holders =
      knownTo === "one"
        ? [voters[dealt++ % voters.length]!]
        : members.filter((member) => knownTo === "all" || roles[member.role]!.id === role);
    for (const holder of holders) holder.knows.push(index);
  }
  if (goals === "cooperative" || options.length === 0) return table;
  // Each group starts the deal with another answer, so that none is favoured overall.
  for (const [place, voter] of voters.entries())
    voter.favours = roleOf(parameters, voter).favours || 1 + ((group + place) % options.length);
  return table;
}

/** People were drawn at random, so they are seated in order. Those who cannot fill a last group take no part. */
export function initialState({ people }: World, parameters: Parameters): State {
  const persons = [...people.members.keys()].filter((agent) => people.isPerson(agent));
  const size = seatsOf(parameters).length;
  const tables = Array.from({ length: Math.floor(persons.length / size) }, (_, group) =>
    seat(parameters, group, persons.slice(group * size, (group + 1) * size)),
  );
  return { tables };
}
