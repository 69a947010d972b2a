import type { Step } from "../../kernel/system.ts";
import { wrote } from "./events.ts";
import { isCurrent, publish } from "./feed.ts";
import { FORM, messages, SUBJECT, toCell } from "./journals.ts";
import { expose, isMemorable } from "./reading.ts";
import { isPublic, messageFrom, note, type Draft, type Message, type Social } from "./state.ts";
import { flagged, moderate, stopsFlagged } from "./supervisor.ts";
import { touch } from "./ties.ts";

function register(social: Social, draft: Draft, isStopped: boolean): Message {
  const { world, state } = social;
  const { form, author, to, parent, origin, subject, story, view, isCurt, text } = draft;
  const id = state.nextId++;
  const message = messageFrom(draft, id, world.now, state.stories);
  world.log(messages, [
    FORM[form],
    author,
    to,
    parent,
    SUBJECT[subject],
    story,
    toCell(view),
    Number(isCurt),
  ]);
  if (isMemorable(message)) world.record(wrote, author, to, { message: id, form, subject, isCurt, text });

  const other = form === "repost" ? origin : to;
  note(
    social,
    form,
    author,
    other,
    id,
    form === "post" || isStopped ? null : touch(social, form, author, other, isCurt),
  );
  return message;
}

function deliver(social: Social, message: Message): void {
  const { world, state } = social;
  const { form, to } = message;
  if (isPublic(message)) return publish(social, message);
  if (form === "talk") expose(social, to, message, world.random("social.talk", to));
  const inbox = state.inboxes.get(to) ?? [];
  if (inbox.length > 0 && !isCurrent(social, inbox[0]!)) inbox.shift();
  inbox.push(message);
  state.inboxes.set(to, inbox);
}

/** Each message is judged, recorded and delivered. A ban also stops what its subject was about to send. */
export function* send(social: Social, drafts: Draft[]): Step {
  const { world, state } = social;
  const isAllowed = (draft: Draft) =>
    (draft.form === "talk" || !state.isSuspended[draft.author]) &&
    (isPublic(draft) || !world.network.isCut(draft.author, draft.to));
  const flags = yield* flagged(social, drafts.filter(isAllowed));
  for (const draft of drafts) {
    if (!isAllowed(draft)) continue;
    const message = register(social, draft, flags.has(draft) && stopsFlagged(social, draft));
    if (moderate(social, message, flags.has(draft))) deliver(social, message);
  }
}
