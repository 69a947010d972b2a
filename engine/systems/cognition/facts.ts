import { HOUR } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import type { DataOf, Step } from "../../kernel/system.ts";
import type { Fact } from "../agents/events.ts";
import { heardNews, learned } from "./events.ts";
import { appoint } from "./plans/appointments.ts";
import { ABSENT, placeName, type Cognition, type Knowledge } from "./state.ts";

const SHARERS_KEPT = 50;
/** Older news is passed on only if its memory is among this many that the meeting brings back. */
const MEMORIES_BROUGHT_BACK = 10;

export function knowledgeOf({ state }: Cognition, agent: number, fact: string): Knowledge | undefined {
  return state.knowledge.get(agent)?.get(fact);
}

function noteShared(knowledge: Knowledge, other: number): void {
  if (other === OUTSIDER || knowledge.sharedWith.includes(other)) return;
  knowledge.sharedWith = [...knowledge.sharedWith, other].slice(-SHARERS_KEPT);
}

/** A gathering as an entry of a plan. */
export function appointmentFor({ state }: Cognition, { id, title, gathering }: Fact, isPlanned: boolean) {
  const { host, starts, ends } = gathering!;
  return { id, title, site: state.home[host]!, starts, ends, isPlanned };
}

/** The only way in which a fact becomes known. The agent's latest memory must be the one that holds it. */
export function learn(
  cognition: Cognition,
  agent: number,
  fact: Fact,
  from: number,
  how: DataOf<typeof learned>["how"],
): void {
  const { world, parameters, state } = cognition;
  if (fact.argues && agent !== fact.source) state.arguments.push({ agent, ...fact.argues, from });
  if (knowledgeOf(cognition, agent, fact.id)) return;

  const memory = world.selves.streamOf(agent)!.memories.at(-1)!.id;
  const knowledge: Knowledge = { since: world.now, memory, sharedWith: from === OUTSIDER ? [] : [from] };
  state.knowledge.set(
    agent,
    (state.knowledge.get(agent) ?? new Map<string, Knowledge>()).set(fact.id, knowledge),
  );
  const site = state.site[agent]!;
  const place = site === ABSENT ? null : placeName(cognition, agent, site);
  world.record(learned, agent, from, { fact: fact.id, title: fact.title, how, place });

  if (!world.people.isPerson(agent)) {
    // What it announces itself reaches the audience of that intervention, and no other.
    if (agent !== fact.source) state.bulletins.push({ agent, fact: fact.id });
    return;
  }
  if (fact.gathering === undefined || world.map === undefined) return;
  const { planning } = parameters.parts;
  if (how === "goal" && planning) knowledge.reply = "accepted";
  if (how === "goal" || !planning) appoint(cognition, agent, appointmentFor(cognition, fact, planning));
}

/** From someone who knows a fact to someone who may not. Each then knows that the other does. */
export function passOn(
  cognition: Cognition,
  teller: number,
  listener: number,
  fact: Fact,
  how: "conversation" | "bulletin",
): void {
  if (knowledgeOf(cognition, listener, fact.id) === undefined) {
    const { id, title, text, importance, emotion } = fact;
    cognition.world.record(heardNews, listener, teller, { fact: id, title, text, importance, emotion });
    learn(cognition, listener, fact, teller, how);
  }
  noteShared(knowledgeOf(cognition, teller, fact.id)!, listener);
  noteShared(knowledgeOf(cognition, listener, fact.id)!, teller);
}

/** What the agent knows, and has no reason to think that the other knows. A gathering is no news once it is over, or to someone at it. */
export function newsFor({ world, state }: Cognition, agent: number, other: number): Fact[] {
  const news: Fact[] = [];
  for (const [id, { sharedWith }] of state.knowledge.get(agent) ?? []) {
    const fact = state.facts.get(id)!;
    const { host = OUTSIDER, starts = Infinity, ends = Infinity } = fact.gathering ?? {};
    const isThere = starts <= world.now && state.site[other] === state.home[host];
    if (world.now < ends && !isThere && other !== host && !sharedWith.includes(other)) news.push(fact);
  }
  return news;
}

/** Of that news, what comes to mind on meeting the other. A host never forgets their own gathering. */
export function* newsInMind(cognition: Cognition, agent: number, other: number, place: string): Step<Fact[]> {
  const { world, parameters } = cognition;
  const news = newsFor(cognition, agent, other);
  const isFresh = ({ id, gathering }: Fact) =>
    gathering?.host === agent ||
    world.now - knowledgeOf(cognition, agent, id)!.since <= parameters.talk.freshHours * HOUR;
  if (news.every(isFresh) || !parameters.parts.retrieval) return news.filter(isFresh);

  const [retrieved] = yield* world.recall(agent, [`${world.people.name(other)} at ${place}`]);
  const ids = retrieved!.slice(0, MEMORIES_BROUGHT_BACK).map(({ memory }) => memory.id);
  return news.filter((fact) => isFresh(fact) || ids.includes(knowledgeOf(cognition, agent, fact.id)!.memory));
}
