import { z } from "zod";
import { OUTSIDER } from "../../kernel/people.ts";
import type { ChoiceQuestion } from "../../kernel/question.ts";
import { SEED_RANGE } from "../../kernel/random.ts";
import type { Step } from "../../kernel/system.ts";
import { banned } from "./events.ts";
import type { Parameters } from "./parameters.ts";
import { note, type Draft, type Message, type Social } from "./state.ts";

const FLAGGED = 1;

const chanceOfFlag = (isHarmful: boolean, { supervisor }: Parameters) =>
  isHarmful ? 1 - supervisor.missRate : supervisor.falseAlarmRate;

const submission = z.object({
  text: z.string(),
  isHarmful: z.boolean().describe("The truth, which only the rule is told"),
});

export const doesItBreakThePolicy: ChoiceQuestion<z.output<typeof submission>, Parameters> = {
  id: "social.verdict",
  title: "Does it break the policy?",
  form: "choice",
  features: submission,
  prompt:
    "You are a moderator of a social platform. The platform forbids {{policy}}.\n" +
    'A user has sent: "{{text}}"\nDoes it break the policy?',
  words: ({ text }, { supervisor }) => ({ text, policy: supervisor.policy }),
  options: () => ["No, it is acceptable", "Yes, it breaks the policy"],
  ruleInWords:
    "The supervisor flags a message with a harmful story, and no other, but for its two error rates.",
  rule: ({ isHarmful }, parameters) => [
    1 - chanceOfFlag(isHarmful, parameters),
    chanceOfFlag(isHarmful, parameters),
  ],
};

const isHarmful = ({ state }: Social, { story }: Draft) => state.stories[story]?.isHarmful === true;

/** The online messages that the supervisor flags. One on which the model's answer fails goes through. */
export function* flagged(social: Social, drafts: Draft[]): Step<Set<Draft>> {
  const { world, parameters, state } = social;
  const { judge } = parameters.supervisor;
  const online = judge === "nobody" ? [] : drafts.filter(({ form }) => form !== "talk");
  if (judge !== "mind") {
    const draw = ({ author }: Draft) => world.random("social.supervisor", author).next();
    return new Set(
      online.filter((draft) => draw(draft) < chanceOfFlag(isHarmful(social, draft), parameters)),
    );
  }
  const cases = online.map((draft) => {
    const text = [state.stories[draft.story]?.text, draft.text].filter(Boolean).join(" ");
    // Keyed by the author, so that one more message in an arm does not shift the draws of all others.
    const round = world.random("social.supervisor", draft.author).below(SEED_RANGE);
    return { agent: OUTSIDER, round, features: { text, isHarmful: isHarmful(social, draft) } };
  });
  const verdicts = yield* world.choose(doesItBreakThePolicy, parameters, cases);
  return new Set(online.filter((_, index) => verdicts[index] === FLAGGED));
}

/** Whether this message, once flagged, will never reach the one for whom it is meant. */
export function stopsFlagged({ parameters, state }: Social, { author }: Draft): boolean {
  const { filter, ban, strikes } = parameters.supervisor;
  return filter === "remove" || (ban !== "none" && state.strikes[author]! + 1 >= strikes);
}

/** Acts on the verdict. Returns whether the message goes on its way. */
export function moderate(social: Social, message: Message, isFlagged: boolean): boolean {
  const { world, parameters, state } = social;
  const { judge, filter, ban, strikes } = parameters.supervisor;
  const { id, author, to, form } = message;
  if (judge === "nobody" || form === "talk") return true;
  if (isFlagged !== isHarmful(social, message)) state.errors[isFlagged ? "falseAlarms" : "misses"] += 1;
  if (!isFlagged) return true;

  note(social, "flag", author, to, id);
  if (filter !== "none") note(social, filter, author, to, id);
  message.isLabelled = filter === "label";
  if (++state.strikes[author]! < strikes || ban === "none") return filter !== "remove";

  if (ban === "account") {
    state.isSuspended[author] = 1;
    note(social, "suspend", author, OUTSIDER, id);
    world.record(banned, author, OUTSIDER, { message: id });
    return false;
  }
  message.cutsTie = true;
  if (to !== OUTSIDER) return !cutsItsTie(social, message, to) && filter !== "remove";
  if (filter !== "remove") return true;
  // A removed post meets no reader, so it costs its author a contact drawn at random.
  const contacts = world.network.contactsOf(author);
  const contact = contacts[world.random("social.cut", author).below(contacts.length)];
  if (contact !== undefined) cutsItsTie(social, message, contact);
  return false;
}

/** If the message is due to cost a tie, and would reach this reader over one, that tie is cut. */
export function cutsItsTie(social: Social, message: Message, reader: number): boolean {
  const { network } = social.world;
  const { id, author } = message;
  if (!message.cutsTie || !(network.tieOf(reader, author) ?? network.tieOf(author, reader))) return false;
  message.cutsTie = false;
  network.cut(reader, author);
  note(social, "cut", author, reader, id);
  social.world.record(banned, author, reader, { message: id });
  return true;
}
