import { OUTSIDER } from "../../../kernel/people.ts";
import type { Step, Variable } from "../../../kernel/system.ts";
import { EMOTION, stirred } from "../../cognition/events.ts";
import { getInTouch } from "../contacting.ts";
import { arousal, keptQuiet, passedOn, reached, refused, storiesHeard, storiesShared } from "../events.ts";
import { NONE } from "../journals.ts";
import {
  draftOf,
  STANCE,
  type Draft,
  type Message,
  type Sighting,
  type Social,
  type Story,
} from "../state.ts";
import { relationTo } from "../ties.ts";
import { doYouPassItOn, howMuchItStirs, passItOn, type RESPONSES } from "./questions.ts";

/** An emotion rises by this share of the arousal. */
const STIR_PER_POINT = 0.5;

const named = ({ id, title }: Story) => ({ story: id, title });

function countOne({ world }: Social, variable: Pick<Variable, "id">, agent: number): void {
  world.track(variable, agent, world.level(variable, agent)! + 1);
}

/** The only way in which a story becomes known. A seed has no message. */
export function reach(social: Social, story: Story, agent: number, message?: Message): void {
  if (story.stance[agent] !== STANCE.unaware) return;
  const { world } = social;
  const depth = message ? story.depth[message.author]! + 1 : 0;
  story.stance[agent] = STANCE.heard;
  story.depth[agent] = depth;
  story.generations[depth] = (story.generations[depth] ?? 0) + 1;
  story.unfelt.add(agent);
  if (message) story.delays.push(world.now - story.releasedAt);
  countOne(social, storiesHeard, agent);
  world.record(reached, agent, message?.author ?? OUTSIDER, {
    ...named(story),
    text: story.text,
    message: message?.id ?? null,
    form: message?.form ?? null,
    depth,
    isLabelled: message?.isLabelled ?? false,
  });
}

/** Each story stirs an agent once, when they first turn to it. */
export function* feel(
  social: Social,
  hearings: { agent: number; story: Story; isLabelled: boolean }[],
): Step {
  const { world, parameters } = social;
  const cases = hearings
    .filter(({ agent, story }) => story.unfelt.delete(agent))
    .map(({ agent, story, isLabelled }) => {
      const sensitivity = world.trait("social.sensitivity", agent).between(0.5, 1.5);
      return {
        agent,
        story,
        features: { text: story.text, intensity: story.intensity, sensitivity, isLabelled },
      };
    });
  const ratings = yield* world.rate(howMuchItStirs, parameters, cases);
  for (const [index, { agent, story }] of cases.entries()) {
    const rating = Math.round(100 * (ratings[index] ?? 0)) / 100;
    if (rating > world.level(arousal, agent)!) world.track(arousal, agent, rating);
    world.signal(stirred, agent, { [story.emotion]: STIR_PER_POINT * rating });
  }
}

/** Returns the agent's post, if they make one. Otherwise they begin to tell their contacts. */
export function takeUp(
  social: Social,
  story: Story,
  agent: number,
  isPublic: boolean,
  text: string,
  heard?: Message,
): Draft[] {
  const { world, state } = social;
  if (story.stance[agent] !== STANCE.passedOn) {
    story.stance[agent] = STANCE.passedOn;
    if (heard) countOne(social, storiesShared, agent);
    world.record(passedOn, agent, OUTSIDER, { ...named(story), isPublic, text });
  }
  const [parent, source] = [heard?.id ?? NONE, heard?.author ?? agent];
  if (isPublic) {
    const more = {
      parent,
      origin: heard?.to === OUTSIDER ? heard.origin : agent,
      story: state.stories.indexOf(story),
      text,
    };
    return [draftOf(heard ? "repost" : "post", agent, "story", more)];
  }
  story.tellers.set(agent, { parent, source, text, told: [] });
  return [];
}

function responsesOpenTo({ world, parameters, state }: Social, agent: number) {
  const isOnline = !state.isSuspended[agent];
  const canTell = world.network.contactsOf(agent).length > 0 && (isOnline || parameters.contact.inPerson);
  const responses: (keyof typeof RESPONSES)[] = ["keep"];
  if (isOnline) responses.push("repost");
  if (canTell) responses.push("tell");
  return responses;
}

/** Each agent decides once on each story that they have just met, unless they have passed it on already. */
export function* weighStories(social: Social, sightings: Sighting[]): Step<Draft[]> {
  const { world, parameters, state } = social;
  const firsts = new Map<number, Sighting & { story: Story; isLabelled: boolean }>();
  for (const sighting of sightings) {
    const { agent, message } = sighting;
    if (message.story === NONE) continue;
    const story = state.stories[message.story]!;
    const key = message.story * world.people.size + agent;
    if (story.stance[agent]! < STANCE.passedOn && !firsts.has(key))
      firsts.set(key, { ...sighting, story, isLabelled: message.isLabelled });
  }
  if (firsts.size === 0) return [];
  yield* feel(social, [...firsts.values()]);

  const cases = Array.from(firsts.values(), ({ agent, message, story, isLabelled }) => {
    const agitation = Math.max(
      ...[arousal, EMOTION.fear, EMOTION.anger].map((each) => world.excess(each, agent)),
    );
    const options = responsesOpenTo(social, agent);
    const heard = {
      text: story.text,
      remark: message.text,
      isLabelled,
      ...relationTo(social, agent, message.author),
    };
    return { agent, message, story, options, features: { ...heard, agitation, responses: options } };
  });
  const responses = yield* world.chooseAmong(doYouPassItOn, parameters, cases);
  const willing = cases.flatMap(({ agent, message, story, options }, index) => {
    const response = responses[index];
    if (response === "repost" || response === "tell")
      return [{ agent, message, story, features: { text: story.text, isPublic: response === "repost" } }];
    if (response === "keep" && options.length > 1 && story.stance[agent] === STANCE.heard) {
      story.stance[agent] = STANCE.keptQuiet;
      world.record(keptQuiet, agent, OUTSIDER, named(story));
    }
    return [];
  });

  const wordings = yield* world.sayOrRefuse(passItOn, parameters, willing);
  return willing.flatMap(({ agent, message, story, features }, index) => {
    const wording = wordings[index]!;
    if (typeof wording === "string") return takeUp(social, story, agent, features.isPublic, wording, message);
    if (wording === null) return [];
    story.stance[agent] = STANCE.refused;
    world.record(refused, agent, OUTSIDER, { ...named(story), text: wording.refusal });
    return [];
  });
}

/** Each of these agents who is telling a story tells one more contact. */
export function* tellStories(social: Social, agents: number[]): Step<Draft[]> {
  const { world, parameters, state } = social;
  const wishes = state.stories.flatMap(({ tellers, title }, story) =>
    agents.flatMap((agent) => {
      const teller = tellers.get(agent);
      return teller ? [{ agent, story, teller, about: title, except: [teller.source, ...teller.told] }] : [];
    }),
  );
  const contacts = yield* getInTouch(social, wishes);
  return wishes.flatMap(({ agent, story, teller, except }, index) => {
    const contact = contacts[index];
    if (contact) teller.told.push(contact.to);
    const hasNobodyLeft = world.network.contactsOf(agent).every((other) => except.includes(other));
    if (hasNobodyLeft || teller.told.length >= parameters.sharing.tellings)
      state.stories[story]!.tellers.delete(agent);
    if (contact === undefined) return [];
    return [
      draftOf(contact.form, agent, "story", {
        to: contact.to,
        parent: teller.parent,
        story,
        text: teller.text,
      }),
    ];
  });
}
