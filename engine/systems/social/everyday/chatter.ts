import { OUTSIDER } from "../../../kernel/people.ts";
import type { Step } from "../../../kernel/system.ts";
import { EMOTION } from "../../cognition/events.ts";
import { attitude } from "../../opinion/events.ts";
import { getInTouch } from "../contacting.ts";
import { WIDEST_GAP } from "../interest.ts";
import { draftOf, type Draft, type Message, type Sighting, type Social } from "../state.ts";
import { relationTo } from "../ties.ts";
import { concernsOf, strongestFeeling, want } from "./concerns.ts";
import { howToReply, REPLIES, whatAbout, whatToDo, writeIt } from "./questions.ts";

const NOBODY = { name: "", kind: null, strength: 0 };
const FRICTION_OF_CURTNESS = 0.5;

/** A message that still needs its words. */
export interface Sketch {
  draft: Draft;
  about?: string;
  answers?: Message;
}

/** An answer to a view gives one's own. */
export function answerTo(
  { world }: Social,
  { agent, message }: Sighting,
  form: "comment" | "direct",
  isCurt = false,
): Sketch {
  const view = message.view === null ? null : world.level(attitude, agent)!;
  const more = { to: message.author, parent: message.id, view, isCurt, replies: message.replies + 1 };
  return { draft: draftOf(form, agent, "answer", more), answers: message };
}

export function* reply(social: Social, sightings: Sighting[]): Step<Sketch[]> {
  const { world, parameters } = social;
  const letters = sightings.filter(
    ({ message }) => message.form === "direct" && message.replies < parameters.everyday.mostReplies,
  );
  const cases = letters.map(({ agent, message, view }) => {
    const gap = view === null ? 0 : Math.abs(view - world.level(attitude, agent)!) / WIDEST_GAP;
    const friction = Math.max(gap, message.isCurt ? FRICTION_OF_CURTNESS : 0);
    const anger = world.excess(EMOTION.anger, agent);
    return {
      agent,
      features: { ...relationTo(social, agent, message.author), message, anger, friction },
    };
  });
  const replies = yield* world.choose(howToReply, parameters, cases);
  return letters.flatMap((letter, index) => {
    const manner = replies[index] ?? REPLIES.none;
    return manner === REPLIES.none ? [] : [answerTo(social, letter, "direct", manner === REPLIES.curt)];
  });
}

/** Whether to say something of one's own accord, about what, and to whom. */
export function* speakUp(social: Social, agents: number[]): Step<Sketch[]> {
  const { world, parameters, state } = social;
  const moment = world.calendar.describe(world.now);
  const visits = agents.map((agent) => {
    const options: ("nothing" | "post" | "contact")[] = state.isSuspended[agent]
      ? ["nothing"]
      : ["nothing", "post"];
    const canReach = !state.isSuspended[agent] || parameters.contact.inPerson;
    if (canReach && world.network.contactsOf(agent).length > 0) options.push("contact");
    const [feeling, loneliness] = [strongestFeeling(social, agent), want(social, "social", agent)];
    return { agent, options, features: { moment, feeling, loneliness, initiatives: options } };
  });
  const initiatives = yield* world.chooseAmong(whatToDo, parameters, visits);
  const speakers = agents.flatMap((agent, index) => {
    const initiative = initiatives[index] ?? "nothing";
    if (initiative === "nothing") return [];
    const options = concernsOf(social, agent);
    return [{ agent, isPost: initiative === "post", options, features: { concerns: options } }];
  });
  const concerns = yield* world.chooseAmong(whatAbout, parameters, speakers);
  const decided = speakers.flatMap(({ agent, isPost }, index) =>
    concerns[index] ? [{ agent, isPost, ...concerns[index] }] : [],
  );

  const contacts = (yield* getInTouch(
    social,
    decided.filter(({ isPost }) => !isPost),
  )).values();
  return decided.flatMap(({ agent, isPost, subject, about }) => {
    const way = isPost ? ({ form: "post", to: OUTSIDER } as const) : contacts.next().value;
    if (way === undefined) return [];
    if (subject === "thought") state.thoughts.delete(agent);
    const view = subject === "view" ? world.level(attitude, agent)! : null;
    return [{ about, draft: draftOf(way.form, agent, subject, { to: way.to, view }) }];
  });
}

/** One whose wording fails is not sent. */
export function* putInWords(social: Social, sketches: Sketch[]): Step<Draft[]> {
  const cases = sketches.map(({ draft: { form, author, to, isCurt }, about = "", answers }) => {
    const { name, kind, strength } = to === OUTSIDER ? NOBODY : relationTo(social, author, to);
    const message = answers ?? null;
    return {
      agent: author,
      features: {
        name,
        kind,
        strength,
        form: form as Exclude<typeof form, "repost">,
        about,
        isCurt,
        message,
      },
    };
  });
  const texts = yield* social.world.say(writeIt, social.parameters, cases);
  return sketches.flatMap(({ draft }, index) =>
    texts[index] === null ? [] : [Object.assign(draft, { text: texts[index]! })],
  );
}
