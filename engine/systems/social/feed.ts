import { hoursToSeconds } from "../../kernel/calendar.ts";
import type { Random } from "../../kernel/random.ts";
import { firstWhere } from "../../kernel/search.ts";
import { interestIn } from "./interest.ts";
import type { Parameters } from "./parameters.ts";
import type { Message, Social } from "./state.ts";

const SECONDS_WORTH_TENFOLD = 45_000;
/** With more posts than this many pools, a feed of everyone samples them without a look at each. */
const POOLS_SCANNED = 4;

/** Reddit's ranking, in which ten times the score is worth being twelve and a half hours newer. */
export function hotness(score: number, seconds: number): number {
  return Math.sign(score) * Math.log10(Math.max(Math.abs(score), 1)) + seconds / SECONDS_WORTH_TENFOLD;
}

export function isCurrent({ world, parameters }: Social, { time }: Message): boolean {
  return world.now - time <= hoursToSeconds(parameters.exposure.lifeHours);
}

export function commonRank({ exposure: { feed } }: Parameters, { score, time }: Message): number {
  return feed === "hot" ? hotness(score, time) : feed === "chronological" ? time : 0;
}

export function publish({ parameters, state, postsBy, ranks }: Social, post: Message): void {
  post.serial = state.firstPost + state.posts.push(post) - 1;
  postsBy[post.author]!.push(post.serial);
  ranks.push(commonRank(parameters, post));
}

export function addToScore({ parameters, state, ranks }: Social, post: Message, change: number): void {
  post.score += change;
  ranks[post.serial - state.firstPost] = commonRank(parameters, post);
}

export function dropOldPosts(social: Social): void {
  const { state } = social;
  const old = firstWhere(state.posts.length, (index) => isCurrent(social, state.posts[index]!));
  for (const { author } of state.posts.splice(0, old)) social.postsBy[author]!.shift();
  social.ranks.splice(0, old);
  state.firstPost += old;
}

function withinSteps({ world, marks }: Social, agent: number, steps: number): number[] {
  const [byAgent, mark] = [marks.byAgent, ++marks.latest];
  const found = [agent];
  byAgent[agent] = mark;
  for (let [step, next] = [0, 0]; step < steps; step++) {
    for (const end = found.length; next < end && found.length < byAgent.length; next++) {
      for (const other of world.network.sourcesOf(found[next]!)) {
        if (byAgent[other] !== mark) found.push(other);
        byAgent[other] = mark;
      }
    }
  }
  return found;
}

/** Returns a test of whether the agent has been shown a post, which holds until the next call. */
function shownTo(social: Social, agent: number): (serial: number) => boolean {
  const { firstPost, posts, shown } = social.state;
  const { marks } = social;
  if (marks.byPost.length < posts.length) marks.byPost = new Uint32Array(2 * posts.length);
  const [byPost, mark] = [marks.byPost, ++marks.latest];
  for (let slot = agent * shown.slots; slot < (agent + 1) * shown.slots; slot++)
    if (shown.serials[slot]! >= firstPost) byPost[shown.serials[slot]! - firstPost] = mark;
  return (serial) => byPost[serial - firstPost] === mark;
}

/** The serial numbers of the posts that the agent could be shown. */
function candidates(social: Social, agent: number, random: Random): number[] {
  const { world, state, postsBy } = social;
  const { scope, steps, pool } = social.parameters.exposure;
  const { posts, firstPost } = state;
  const wasShown = shownTo(social, agent);
  const oldest = Math.max(firstPost, state.shown.horizon[agent]! + 1);
  const mayRead = (author: number) => author !== agent && !state.isSuspended[author];

  const open = firstPost + posts.length - oldest;
  if (open === 0) return [];
  if (scope === "everyone") {
    const places = open > POOLS_SCANNED * pool ? random.sample(open, pool) : [...Array(open).keys()];
    return places
      .map((place) => oldest + place)
      .filter((serial) => {
        const { author } = posts[serial - firstPost]!;
        return !wasShown(serial) && mayRead(author) && !world.network.isCut(agent, author);
      });
  }
  const found: number[] = [];
  const authors = scope === "steps" ? withinSteps(social, agent, steps) : world.network.sourcesOf(agent);
  for (const author of authors) {
    if (!mayRead(author) || (scope === "steps" && world.network.isCut(agent, author))) continue;
    const serials = postsBy[author]!;
    for (let index = serials.length - 1; index >= 0 && serials[index]! >= oldest; index--)
      if (!wasShown(serials[index]!)) found.push(serials[index]!);
  }
  return found;
}

function markShown({ state: { shown } }: Social, agent: number, serial: number): void {
  const slot = agent * shown.slots + (shown.count[agent]!++ % shown.slots);
  shown.horizon[agent] = Math.max(shown.horizon[agent]!, shown.serials[slot]!);
  shown.serials[slot] = serial;
}

/** What the agent is shown on this visit, best first. None of it is shown to them again. */
export function feedFor(social: Social, agent: number, random: Random): Message[] {
  const { pool, length, feed: order } = social.parameters.exposure;
  const { posts, firstPost } = social.state;
  const open = candidates(social, agent, random);
  const feed: number[] = [];
  const ranks: number[] = [];
  for (let drawn = 0; drawn < Math.min(pool, open.length); drawn++) {
    // Drawn without replacement, so posts of equal rank come in random order.
    const at = drawn + random.below(open.length - drawn);
    const serial = open[at]!;
    open[at] = open[drawn]!;
    const rank =
      order === "interest"
        ? interestIn(social, agent, posts[serial - firstPost]!)
        : social.ranks[serial - firstPost]!;
    if (feed.length === length && rank <= ranks[length - 1]!) continue;
    let place = Math.min(feed.length, length - 1);
    for (; place > 0 && ranks[place - 1]! < rank; place--) {
      feed[place] = feed[place - 1]!;
      ranks[place] = ranks[place - 1]!;
    }
    feed[place] = serial;
    ranks[place] = rank;
  }
  for (const serial of feed) markShown(social, agent, serial);
  return feed.map((serial) => posts[serial - firstPost]!);
}
