import type { Tie } from "../../../kernel/network.ts";
import type { Step } from "../../../kernel/system.ts";
import { addToScore } from "../feed.ts";
import { interestIn } from "../interest.ts";
import { NONE } from "../journals.ts";
import { draftOf, isPublic, note, type Draft, type Message, type Sighting, type Social } from "../state.ts";
import { touch } from "../ties.ts";
import { answerTo, type Sketch } from "./chatter.ts";
import { howToReact, type Reaction } from "./questions.ts";

const STRENGTH_OF_A_NEW_FOLLOW = 20;
/** Asked in parts, the cases are gone before the garbage collector has to move them. */
const CASES_AT_A_TIME = 1000;

function canFollow({ world: { network }, state }: Social, agent: number, account: number): boolean {
  return (
    account !== agent &&
    !state.isSuspended[account] &&
    !network.tieOf(agent, account) &&
    !network.isCut(agent, account)
  );
}

const EXTRAS = ["repost", "follow", "unfollow"] as const;
/** Every list of reactions that can be open, by a bit for each of the extras. */
const MENUS = Array.from({ length: 2 ** EXTRAS.length }, (_, bits): Reaction[] => [
  "scroll",
  "like",
  "dislike",
  "comment",
  ...EXTRAS.filter((_extra, bit) => bits & (1 << bit)),
]);

/** Whether to pass a story on is a question of its own. */
function reactionsTo(
  social: Social,
  agent: number,
  { story, author, origin }: Message,
  tie: Tie | undefined,
): Reaction[] {
  const mayRepost = story === NONE && origin !== agent;
  const mayFollow = !(tie && origin === author) && canFollow(social, agent, origin);
  return MENUS[Number(mayRepost) + 2 * Number(mayFollow) + 4 * Number(tie?.kind === "follower")]!;
}

function rate(social: Social, { agent, message }: Sighting, verdict: "like" | "dislike"): void {
  addToScore(social, message, verdict === "like" ? 1 : -1);
  note(social, verdict, agent, message.author, message.id, touch(social, verdict, agent, message.author));
}

function follow(social: Social, { agent, message: { id, origin } }: Sighting): void {
  if (!canFollow(social, agent, origin)) return;
  social.world.network.add({ a: agent, b: origin, kind: "follower", strength: STRENGTH_OF_A_NEW_FOLLOW });
  note(social, "follow", agent, origin, id, STRENGTH_OF_A_NEW_FOLLOW);
}

function unfollow(social: Social, { agent, message: { id, author } }: Sighting): void {
  const tie = social.world.network.tieOf(agent, author);
  if (tie === undefined) return;
  social.world.network.remove(tie);
  note(social, "unfollow", agent, author, id);
}

function repostOf({ agent, message: { id, origin, subject, view, text } }: Sighting): Draft {
  return draftOf("repost", agent, subject, { parent: id, origin, view, text });
}

function caseOf(social: Social, { agent, message, view }: Sighting) {
  const { people, network } = social.world;
  const tie = network.tieOf(agent, message.author);
  const features = {
    name: people.name(message.author),
    kind: tie?.kind ?? null,
    strength: tie?.strength ?? 0,
    message,
    origin: people.name(message.origin),
    interest: interestIn(social, agent, message, view, tie),
    reactions: reactionsTo(social, agent, message, tie),
  };
  return { agent, features };
}

/** One reaction to each post that an agent has just seen. All are decided before any takes effect. */
export function* react(
  social: Social,
  sightings: Sighting[],
): Step<{ reposts: Draft[]; comments: Sketch[] }> {
  const seen = sightings.filter(({ message }) => isPublic(message));
  const reactions: Reaction[] = [];
  for (let first = 0; first < seen.length; first += CASES_AT_A_TIME) {
    const cases = seen.slice(first, first + CASES_AT_A_TIME).map((sighting) => caseOf(social, sighting));
    const choices = yield* social.world.choose(howToReact, social.parameters, cases);
    for (const [index, { features }] of cases.entries())
      reactions.push(features.reactions[choices[index] ?? 0]!);
  }

  const [reposts, comments]: [Draft[], Sketch[]] = [[], []];
  for (const [index, sighting] of seen.entries()) {
    const reaction = reactions[index];
    if (reaction === "like" || reaction === "dislike") rate(social, sighting, reaction);
    else if (reaction === "comment") comments.push(answerTo(social, sighting, "comment"));
    else if (reaction === "repost") reposts.push(repostOf(sighting));
    else if (reaction === "follow") follow(social, sighting);
    else if (reaction === "unfollow") unfollow(social, sighting);
  }
  return { reposts, comments };
}
