import { OUTSIDER } from "../../kernel/people.ts";
import { metricsNamed } from "../../kernel/metric.ts";
import { EMOTIONS } from "../../kernel/self/impact.ts";
import type { TimelineEntry } from "../../kernel/timeline.ts";
import type { Parameters } from "./parameters.ts";
import type { Cognition } from "./state.ts";
import { attitudeId, EMOTION, titleOf } from "./variables.ts";

const metric = metricsNamed("cognition");
const ofFact = (name: string, title: string, description: string) =>
  metric(name, title, "agents", description, { title: "Fact" });

const knew = ofFact("knew", "Knew", "Agents whom the fact has reached, with those who had it first.");
const accepted = ofFact("accepted", "Said yes", "Guests who have put the gathering in their plan.");
const came = ofFact("came", "Came", "Guests who arrived for the gathering. The host is not counted.");
const cameTogether = ofFact(
  "cameTogether",
  "Came together",
  "Guests who came, as did the companion with whom they had agreed to.",
);
const density = metric(
  "density",
  "Density of acquaintance",
  "share",
  "Share of ordered pairs of agents in which the first knows the second.",
);
const conversations = metric(
  "conversations",
  "Conversations",
  "per agent",
  "Conversations that an agent has had so far.",
);
const meetings = metric(
  "meetings",
  "Meetings arranged",
  "per agent",
  "Meetings that an agent has agreed to so far.",
);
const meetingsKept = metric(
  "meetingsKept",
  "Meetings kept",
  "per agent",
  "Meetings for which an agent has arrived so far.",
);
const insights = metric("insights", "Insights", "per agent", "Insights that an agent has reached so far.");
const memories = metric("memories", "Memories kept", "per agent", "The size of long-term memory.");
const attitude = metric("attitude", "Mean attitude", "points", "Mean attitude to a topic, from 0 to 10.", {
  title: "Topic",
});
const emotions = EMOTIONS.map((emotion) => ({
  ...metric(emotion, titleOf(emotion), "points", `Mean ${emotion}, from 0 to 10.`),
  partOf: "cognition.emotions",
}));

export const METRICS = [
  density,
  conversations,
  meetings,
  meetingsKept,
  insights,
  memories,
  ...emotions,
  knew,
  accepted,
  came,
  cameTogether,
  attitude,
];

export function parts({ topics }: Parameters, timeline: TimelineEntry[]) {
  const named = (entries: TimelineEntry[]) => entries.map(({ id }): [string, string] => [id, id]);
  const gatherings = named(timeline.filter(({ settings }) => settings.aim === "gathering"));
  return {
    [knew.id]: [...gatherings, ...named(timeline.filter(({ action }) => action === "agents.tell"))],
    [accepted.id]: gatherings,
    [came.id]: gatherings,
    [cameTogether.id]: gatherings,
    [attitude.id]: topics.map(({ id, text }): [string, string] => [id, text]),
  };
}

function measureFacts({ world, state }: Cognition): void {
  for (const { id, gathering } of state.facts.values()) {
    const counts = { knew: 0, accepted: 0, came: 0, together: 0 };
    for (const [agent, known] of state.knowledge) {
      const knowledge = known.get(id);
      if (knowledge === undefined) continue;
      counts.knew += 1;
      if (agent === gathering?.host) continue;
      const companion = state.knowledge.get(knowledge.companion ?? OUTSIDER)?.get(id);
      counts.accepted += Number(knowledge.reply === "accepted");
      counts.came += Number(knowledge.hasCome === true);
      counts.together += Number(knowledge.hasCome === true && companion?.hasCome === true);
    }
    world.measure(knew, counts.knew, id);
    if (gathering === undefined) continue;
    world.measure(accepted, counts.accepted, id);
    world.measure(came, counts.came, id);
    world.measure(cameTogether, counts.together, id);
  }
}

export function measureMinds(cognition: Cognition): void {
  const { world, parameters, state, impressions } = cognition;
  const { size } = world.people;
  const mean = (valueOf: (agent: number) => number) => {
    let sum = 0;
    for (let agent = 0; agent < size; agent++) sum += valueOf(agent);
    return sum / size;
  };
  world.measure(density, mean((agent) => impressions.known(agent).length) / (size - 1));
  world.measure(conversations, (2 * state.totals.conversations) / size);
  world.measure(meetings, (2 * state.totals.meetingsArranged) / size);
  world.measure(meetingsKept, state.totals.meetingsKept / size);
  world.measure(insights, state.totals.insights / size);
  world.measure(
    memories,
    mean((agent) => world.selves.streamOf(agent)!.memories.length),
  );
  for (const [index, emotion] of parameters.parts.emotions ? EMOTIONS.entries() : [])
    world.measure(
      emotions[index]!,
      mean((agent) => world.level(EMOTION[emotion], agent)!),
    );
  for (const { id } of parameters.topics) {
    const variable = attitudeId(id);
    world.measure(
      attitude,
      mean((agent) => world.level(variable, agent)!),
      id,
    );
  }
  measureFacts(cognition);
}
