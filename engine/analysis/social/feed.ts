import { MEASURES, SUBJECTS, type Act } from "../../systems/social/journals.ts";
import type { OpenRun } from "../open-run.ts";
import { interactionsIn, messagesIn, storiesIn, wordingsIn, type RecordedMessage } from "./journals.ts";

export const FEED_FILTERS = ["all", "stories", "public", "private", "flagged"] as const;

export interface FeedQuery {
  time?: number;
  search: string;
  only: (typeof FEED_FILTERS)[number];
  /** Only what this agent wrote, or was sent. */
  agent?: number;
  offset: number;
  limit: number;
}

/** One page of a run's messages, newest first. The search looks at names, subjects, wordings and stories. */
export function feedPage(run: OpenRun, { time, search, only, agent, offset, limit }: FeedQuery) {
  const { view, stage } = run;
  const { people } = stage.cast;
  const until = run.moment(time);
  const [stories, wordings] = [storiesIn(view), wordingsIn(view, stage.header)];
  const flags = only === "flagged" ? interactionsIn(view, { until, where: (act) => act === "flag" }) : [];
  const flagged = new Set(Array.from(flags, ({ message }) => message));

  const sought = search.toLowerCase();
  const has = (text = "") => text.toLowerCase().includes(sought);
  const named = people.members.map(({ name }) => has(name));
  const inStory = stories.map(({ title, text }) => has(title) || has(text));
  const subjects = new Set(
    Object.entries(SUBJECTS).flatMap(([subject, words]) => (has(words) ? [subject] : [])),
  );
  const isWanted = ({ id, author, to, story, subject }: RecordedMessage) =>
    (agent === undefined || author === agent || to === agent) &&
    (only === "all" ||
      (only === "flagged"
        ? flagged.has(id)
        : only === "stories"
          ? story !== null
          : (to === null) === (only === "public"))) &&
    (named[author] ||
      (to !== null && named[to]) ||
      subjects.has(subject) ||
      (story !== null && inStory[story]) ||
      has(wordings.get(id)));

  const found: number[] = [];
  for (const message of messagesIn(view, until)) if (isWanted(message)) found.push(message.id);
  const tallies = new Map(
    found
      .slice(Math.max(0, found.length - offset - limit), Math.max(0, found.length - offset))
      .map((id) => [id, new Map<Act, number>()]),
  );
  const [first, last] = [Math.min(...tallies.keys()), Math.max(...tallies.keys())];
  const where = (_act: Act, _agent: number, _other: number, id: number) =>
    first <= id && id <= last && tallies.has(id);
  for (const { act, message } of interactionsIn(view, { until, where })) {
    const tally = tallies.get(message)!;
    tally.set(act, (tally.get(act) ?? 0) + 1);
  }

  const page = messagesIn(view, until)
    .filter(({ id }) => tallies.has(id))
    .take(tallies.size)
    .toArray()
    .reverse();
  return {
    total: found.length,
    messages: page.map((message) => {
      const tally = tallies.get(message.id)!;
      return {
        ...message,
        name: people.name(message.author),
        toName: message.to === null ? null : people.name(message.to),
        about: SUBJECTS[message.subject],
        story: message.story === null ? null : stories[message.story]!,
        text: wordings.get(message.id) ?? "",
        exposures: tally.get("exposure") ?? 0,
        likes: tally.get("like") ?? 0,
        dislikes: tally.get("dislike") ?? 0,
        measures: (Object.keys(MEASURES) as (keyof typeof MEASURES)[]).filter((act) => tally.has(act)),
      };
    }),
  };
}
