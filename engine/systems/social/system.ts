import { hoursToSeconds } from "../../kernel/calendar.ts";
import {
  type Outline,
  reaction,
  type Reaction,
  type Scope,
  type Step,
  type System,
} from "../../kernel/system.ts";
import { stateSet } from "../agents/events.ts";
import { departed, placed } from "../city/events.ts";
import { perceived, reflected } from "../cognition/events.ts";
import { onlineOrInPerson, whomToTurnTo } from "./contacting.ts";
import { EVENTS, VARIABLES } from "./events.ts";
import { putInWords, reply, speakUp } from "./everyday/chatter.ts";
import { howToReact, howToReply, whatAbout, whatToDo, writeIt } from "./everyday/questions.ts";
import { react } from "./everyday/reacting.ts";
import { commonRank, dropOldPosts } from "./feed.ts";
import { drawTastes } from "./interest.ts";
import { ACT } from "./journals.ts";
import { measure, METRICS, parts } from "./metrics.ts";
import { pack, unpack } from "./packing.ts";
import { parameters, type Parameters } from "./parameters.ts";
import { leave, settleAt, visitors } from "./presence.ts";
import { read } from "./reading.ts";
import { send } from "./sending.ts";
import { initialState, type Sighting, type Social, type State } from "./state.ts";
import { doYouPassItOn, howMuchItStirs, passItOn } from "./stories/questions.ts";
import { release } from "./stories/release.ts";
import { tellStories, weighStories } from "./stories/spread.ts";
import { doesItBreakThePolicy } from "./supervisor.ts";
import translations from "./translations.json" with { type: "json" };

function start({ world, queue }: Social): void {
  for (const variable of VARIABLES)
    for (const agent of world.people.members.keys()) world.track(variable, agent, 0);
  queue(0, "measure", 0);
}

function measureAndWait(social: Social, nextTick: number): void {
  measure(social);
  social.queue(social.world.now + hoursToSeconds(social.parameters.tickHours), "tick", nextTick);
}

/** The agents all read what was there before them, then all decide, and then all send. */
function* visit(social: Social, agents: number[]): Step {
  const all: Sighting[] = [];
  const cutsSoFar = () => social.state.totals[ACT.cut];
  const cutsBefore = cutsSoFar();
  for (const agent of agents) read(social, agent, all);
  const sightings =
    cutsSoFar() === cutsBefore
      ? all
      : all.filter(({ agent, message }) => !social.world.network.isCut(agent, message.author));
  const drafts = [yield* weighStories(social, sightings), yield* tellStories(social, agents)];
  if (social.parameters.everyday.isOn) {
    const { reposts, comments } = yield* react(social, sightings);
    const sketches = [comments, yield* reply(social, sightings), yield* speakUp(social, agents)];
    drafts.push(reposts, yield* putInWords(social, sketches.flat()));
  }
  yield* send(social, drafts.flat());
}

function* tick(social: Social, index: number): Step {
  dropOldPosts(social);
  for (const agents of social.world.turns("social.turns", index, visitors(social)))
    yield* visit(social, agents);
  measureAndWait(social, index + 1);
}

function equip(scope: Scope<Parameters, State>): Social {
  const { world, state } = scope;
  const postsBy = world.people.members.map((): number[] => []);
  for (const { author, serial } of state.posts) postsBy[author]!.push(serial);
  const ranks = state.posts.map((post) => commonRank(scope.parameters, post));
  return {
    ...scope,
    postsBy,
    ranks,
    marks: { byPost: new Uint32Array(), byAgent: new Uint32Array(world.people.size), latest: 0 },
    tastes: drawTastes(world),
  };
}

const noteThought = ({ state }: Social, { agent, data }: { agent: number; data: { about: string } }) =>
  void state.thoughts.set(agent, data.about);

const reactions: Reaction<Social>[] = [
  reaction(placed, (social: Social, { agent, data }) => settleAt(social, agent, data)),
  reaction(departed, (social: Social, { agent }) => leave(social, agent)),
  reaction(perceived, noteThought),
  reaction(reflected, noteThought),
  reaction(stateSet, ({ world }: Social, { agent, data: { variable, value } }) => {
    if (variable.startsWith("social.")) world.track({ id: variable }, agent, value);
  }),
];

function warnings(
  { tickHours, everyday, exposure, sharing, supervisor }: Parameters,
  { endTime, timeline }: Outline,
) {
  const mostMessages = timeline.length * (sharing.privately > 0 ? sharing.tellings : 1);
  return [
    hoursToSeconds(tickHours) > endTime &&
      "The run ends before the platform's first step, so nobody visits it.",
    exposure.lifeHours < tickHours &&
      "Messages live for less than a step of the platform, so most are never seen.",
    !everyday.isOn &&
      timeline.length === 0 &&
      "With everyday activity off and no story on the timeline, nothing happens on the platform.",
    supervisor.judge === "nobody" &&
      (supervisor.filter !== "none" || supervisor.ban !== "none") &&
      "Filtering and banning do nothing while nobody judges the messages.",
    supervisor.judge === "rule" &&
      supervisor.ban !== "none" &&
      timeline.length > 0 &&
      mostMessages < supervisor.strikes &&
      `Banning starts at ${supervisor.strikes} flagged messages, but whoever posts a story sends only one, so few or none will be banned.`,
  ].filter((warning) => warning !== false);
}

export const social: System<Parameters, State, Social> = {
  id: "social",
  behind: {
    "social.intensity": { variable: "social.arousal" },
    "social.passedOn": { variable: "social.storiesShared" },
  },
  otherExposure: ({ exposure }) => ({
    "exposure.scope": exposure.scope === "neighbours" ? "everyone" : "neighbours",
  }),
  parameters,
  questions: [
    howMuchItStirs,
    doYouPassItOn,
    passItOn,
    whatToDo,
    whatAbout,
    whomToTurnTo,
    onlineOrInPerson,
    writeIt,
    howToReact,
    howToReply,
    doesItBreakThePolicy,
  ],
  translations,
  events: EVENTS,
  metrics: METRICS,
  parts,
  variables: () => VARIABLES,
  initialState,
  packing: { pack, unpack },
  equip,
  actions: { start, tick, measure: measureAndWait },
  interventions: { release },
  reactions,
  warnings,
};
