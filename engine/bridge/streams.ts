import { messagesOnPage } from "../analysis/social/journals.ts";
import { OUTSIDER } from "../kernel/people.ts";
import type { RunTail } from "../store/run-tail.ts";
import { told } from "../systems/agents/events.ts";
import { talked, type Line } from "../systems/cognition/events.ts";
import { spoke } from "../systems/meeting/events.ts";
import { wrote as argued } from "../systems/opinion/events.ts";
import { wrote as posted } from "../systems/social/events.ts";
import { messages as platform } from "../systems/social/journals.ts";
import type { StreamName } from "./settings.ts";

/** Reading so many holds up this thread for a few milliseconds. */
const ROWS_AT_A_TIME = 2000;
/** Where the whole stream is still to come. */
export const START: Cursor = { place: -1, seq: 0 };

export interface Cursor {
  /** The last event or instant that has been read. */
  place: number;
  /** How many items lie up to there. */
  seq: number;
}

interface Stream {
  /** The next items as JSON, numbered on from the cursor, and the place after them. Nothing, if there is no more yet. */
  read(tail: RunTail, cursor: Cursor): { items: string[]; place: number } | undefined;
  countAfter(tail: RunTail, cursor: Cursor): number;
}

const party = (agent: number) => (agent === OUTSIDER ? null : agent);

function nextEvents(tail: RunTail, { place: after }: Cursor, condition?: string) {
  const last = tail.lastEvent();
  const place = Math.min(last, after + ROWS_AT_A_TIME);
  return place <= after ? undefined : { rows: tail.events(after, place, condition), place };
}

const events: Stream = {
  read(tail, cursor) {
    const next = nextEvents(tail, cursor);
    // A run can have millions, so their data is not parsed only to be written again.
    const items = next?.rows.map(
      ({ time, type, agent, other, data }, index) =>
        `{"seq":${cursor.seq + index + 1},"time":${time},"type":${JSON.stringify(type)},"agent":${party(agent)},"other":${party(other)},"data":${data}}`,
    );
    return next && { items: items!, place: next.place };
  },
  countAfter: (tail, { seq }) => tail.lastEvent() - seq,
};

/** Both sides of a conversation have a record, and so has a character who tells something. */
const IS_SPEECH = `type IN ('${argued.id}', '${spoke.id}')
  OR (type = '${talked.id}' AND agent < other)
  OR (type = '${told.id}' AND NOT data ->> 'isSource')`;

const messages: Stream = {
  read(tail, cursor) {
    const next = nextEvents(tail, cursor, IS_SPEECH);
    if (next === undefined) return undefined;
    const nameOf = tail.names();
    const items = next.rows.map(({ time, type, agent, other, data: json }, index) => {
      const { text, ...data } = JSON.parse(json) as { text?: string; lines?: Line[] };
      const [from, to] = type === told.id ? [party(other), party(agent)] : [party(agent), party(other)];
      return JSON.stringify({
        seq: cursor.seq + index + 1,
        time,
        type,
        from,
        fromName: nameOf(from),
        to,
        toName: nameOf(to),
        text: text ?? (data.lines ?? []).flatMap((line) => line.text || []).join("\n"),
        data,
      });
    });
    return { items, place: next.place };
  },
  countAfter: (tail, { place }) => tail.countEvents(place, IS_SPEECH),
};

const posts: Stream = {
  read(tail, { place, seq }) {
    const pages = tail.pages(platform, place, ROWS_AT_A_TIME);
    if (pages.length === 0) return undefined;
    const [nameOf, isWorded] = [tail.names(), tail.hasModelAnswers()];
    const items: string[] = [];
    for (const page of pages) {
      const written = isWorded ? tail.view.eventsAt(posted, page.time) : [];
      const wordings = new Map(written.map(({ data }) => [data.message, data.text]));
      for (const { id, time, author, to, ...data } of messagesOnPage(page, seq + items.length)) {
        const parties = { from: author, fromName: nameOf(author), to, toName: nameOf(to) };
        items.push(JSON.stringify({ seq: id + 1, time, id, ...parties, text: wordings.get(id) ?? "", data }));
      }
    }
    return { items, place: pages.at(-1)!.time };
  },
  countAfter: (tail, { place }) => tail.countRows(platform, place),
};

const metrics: Stream = {
  read(tail, { place, seq }) {
    const rows = tail.metrics(place, ROWS_AT_A_TIME);
    if (rows.length === 0) return undefined;
    const items = rows.map((row, index) => JSON.stringify({ seq: seq + index + 1, ...row }));
    return { items, place: rows.at(-1)!.time };
  },
  countAfter: (tail, { place }) => tail.countMetrics(place),
};

/** All are read from the run's file, so nothing goes out that a crash could take back, and the run never waits. */
export const STREAMS: Record<StreamName, Stream> = { messages, posts, events, metrics };
