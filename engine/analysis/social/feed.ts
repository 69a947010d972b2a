import { MEASURES, SUBJECTS, type Act } from "../../systems/social/journals.ts";
import type { OpenRun } from "../open-run.ts";
import { interactionsIn, messagesIn, storiesIn, wordingsIn, type RecordedMessage } from "./journals.ts";
import { platformOf } from "./platform-record.ts";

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
  const platform = platformOf(run);
  const { people } = stage.cast;
  const until = run.moment(time);
  const [stories, wordings] = [storiesIn(platform), wordingsIn(platform, stage.header)];
  const flags = only === "flagged" ? interactionsIn(platform, { until, where: (act) => act === "flag" }) : [];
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

  const { count, find } = platform.messagesUpTo(until);
  const isEverything = agent === undefined && only === "all" && search === "";
  const found = isEverything
    ? undefined
    : Array.from(messagesIn(platform, until).filter(isWanted), ({ id }) => id);
  const total = found?.length ?? count;
  const page = Array.from({ length: Math.max(0, Math.min(limit, total - offset)) }, (_, index) => {
    const place = total - offset - index - 1;
    return find(found?.[place] ?? place);
  });

  const tallies = new Map(page.map(({ id }) => [id, new Map<Act, number>()]));
  const [first, last] = [Math.min(...tallies.keys()), Math.max(...tallies.keys())];
  const where = (_act: Act, _agent: number, _other: number, id: number) =>
    first <= id && id <= last && tallies.has(id);
  // Nothing is done to a message before it is written.
  const after = (page.at(-1)?.time ?? until) - 1;
  for (const { act, message } of interactionsIn(view, { after, until, where })) {
    const tally = tallies.get(message)!;
    tally.set(act, (tally.get(act) ?? 0) + 1);
  }
  return {
    total,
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
