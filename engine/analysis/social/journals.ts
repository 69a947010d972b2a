import type { RecordedEvent } from "../../kernel/history.ts";
import type { DataOf } from "../../kernel/system.ts";
import type { HistoryView } from "../../store/history-view.ts";
import type { RunHeader } from "../../store/run-file.ts";
import { released, wrote } from "../../systems/social/events.ts";
import {
  ACT_NAMES,
  FORM_NAMES,
  fromCell,
  interactions,
  messages,
  NONE,
  SUBJECT_NAMES,
  type Act,
} from "../../systems/social/journals.ts";

/** A run's file, or what is kept of it in memory. */
export type History = Pick<HistoryView, "pagesOf"> & {
  eventsOfType<Data>(types: string[]): RecordedEvent<Data>[];
};

const orNull = (cell: number) => (cell === NONE ? null : cell);

export interface InteractionFilter {
  after?: number;
  until?: number;
  /** Only what this agent did, or had done to them. It is many times quicker than `where`. */
  involving?: number;
  /** It sees each row before the row is unpacked. An absent party or message is negative. */
  where?: (act: Act, agent: number, other: number, message: number) => boolean;
}

/** The place of the first row from `start` on that names the agent, if one is given. */
function nextRow(cells: Int32Array, start: number, agent: number | undefined): number {
  if (agent === undefined) return start;
  const { width } = interactions;
  let at = start;
  while (at < cells.length && cells[at + 1] !== agent && cells[at + 2] !== agent) at += width;
  return at;
}

export function* interactionsIn(view: History, { after, until, involving, where }: InteractionFilter = {}) {
  for (const { time, cells } of view.pagesOf(interactions, until, after)) {
    for (
      let at = nextRow(cells, 0, involving);
      at < cells.length;
      at = nextRow(cells, at + interactions.width, involving)
    ) {
      const act = ACT_NAMES[cells[at]!]!;
      if (where && !where(act, cells[at + 1]!, cells[at + 2]!, cells[at + 3]!)) continue;
      yield {
        time,
        act,
        agent: cells[at + 1]!,
        other: orNull(cells[at + 2]!),
        message: cells[at + 3]!,
        view: fromCell(cells[at + 4]!),
        strength: fromCell(cells[at + 5]!),
      };
    }
  }
}

/** `firstId` is the number of messages before this page. */
export function* messagesOnPage({ time, cells }: { time: number; cells: Int32Array }, firstId: number) {
  for (let at = 0; at < cells.length; at += messages.width) {
    yield {
      id: firstId + at / messages.width,
      time,
      form: FORM_NAMES[cells[at]!]!,
      author: cells[at + 1]!,
      to: orNull(cells[at + 2]!),
      parent: orNull(cells[at + 3]!),
      subject: SUBJECT_NAMES[cells[at + 4]!]!,
      /** Its place among the run's stories. */
      story: orNull(cells[at + 5]!),
      view: fromCell(cells[at + 6]!),
      isCurt: cells[at + 7] === 1,
    };
  }
}

export function* messagesIn(view: History, until?: number) {
  let id = 0;
  for (const page of view.pagesOf(messages, until)) {
    yield* messagesOnPage(page, id);
    id += page.cells.length / messages.width;
  }
}

export type RecordedMessage = ReturnType<typeof messagesIn> extends Generator<infer Each> ? Each : never;

export function storiesIn(view: History) {
  return view
    .eventsOfType<DataOf<typeof released>>([released.id])
    .map(({ time, data }) => ({ time, ...data }));
}

/** By message. Rules write none. */
export function wordingsIn(view: History, { study }: RunHeader): Map<number, string> {
  const written = study.mind.kind === "rules" ? [] : view.eventsOfType<DataOf<typeof wrote>>([wrote.id]);
  return new Map(written.map(({ data }) => [data.message, data.text]));
}
