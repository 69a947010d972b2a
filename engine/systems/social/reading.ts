import type { Random } from "../../kernel/random.ts";
import { received, viewMet } from "./events.ts";
import { feedFor, isCurrent } from "./feed.ts";
import { WIDEST_GAP } from "./interest.ts";
import { NONE } from "./journals.ts";
import { isPublic, note, type Message, type Sighting, type Social } from "./state.ts";
import { reach } from "./stories/spread.ts";
import { cutsItsTie } from "./supervisor.ts";

/** Everyday posts and comments are remembered only where a model has given them words. */
export const isMemorable = ({ form, text }: Message) => form === "direct" || form === "talk" || text !== "";

/** The only way in which a message reaches anyone. */
export function expose(social: Social, agent: number, message: Message, random: Random): Sighting {
  const { world, parameters, state } = social;
  const { id, author, form, subject, isCurt, text } = message;
  // A model reads the words themselves, so only a bare view can be misread.
  const noise = text === "" ? parameters.exposure.misreading : 0;
  const view =
    message.view === null
      ? null
      : Math.min(WIDEST_GAP, Math.max(0, message.view + random.between(-noise, noise)));
  note(social, "exposure", agent, author, id, null, view);

  if (message.story !== NONE) reach(social, state.stories[message.story]!, agent, message);
  else if (view !== null) world.signal(viewMet, agent, { author, view, text: text || null });
  const isHeardAsAView = view !== null && text !== "";
  if (!isPublic(message) && isMemorable(message) && !isHeardAsAView && message.story === NONE)
    world.record(received, agent, author, { message: id, form, subject, isCurt, text });
  return { agent, message, view };
}

/** Adds what the agent finds in their inbox and feed. Someone who is suspended has only what was said to them in person. */
export function read(social: Social, agent: number, sightings: Sighting[]): void {
  const { world, parameters, state } = social;
  const random = world.random("social.feed", agent);
  const isOnline = !state.isSuspended[agent];
  const inbox = state.inboxes.get(agent) ?? [];
  state.inboxes.delete(agent);
  for (const message of inbox) {
    const { form, author, view } = message;
    if (form === "talk") sightings.push({ agent, message, view });
    else if (!isOnline || state.isSuspended[author] || world.network.isCut(agent, author)) continue;
    else if (isCurrent(social, message) && !cutsItsTie(social, message, agent))
      sightings.push(expose(social, agent, message, random));
  }
  if (!isOnline) return;
  for (const post of feedFor(social, agent, random)) {
    const isNoticed = random.next() >= parameters.exposure.overlooked;
    if (!world.network.isCut(agent, post.author) && !cutsItsTie(social, post, agent) && isNoticed)
      sightings.push(expose(social, agent, post, random));
  }
}
