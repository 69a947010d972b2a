import { setImmediate } from "node:timers/promises";
import type { RecordedEvent } from "../../kernel/history.ts";
import type { Journal } from "../../kernel/journal.ts";
import { firstWhere } from "../../kernel/search.ts";
import type { HistoryView } from "../../store/history-view.ts";
import type { Stage } from "../../study/run/stage.ts";
import { ACT, interactions, messages, NONE } from "../../systems/social/journals.ts";
import type { OpenRun } from "../open-run.ts";
import { messagesOnPage, type History } from "./journals.ts";

/** Reading this many takes a few milliseconds. */
const CELLS_AT_A_TIME = 500_000;
const STRENGTH_CELL = 5;
const ALWAYS_KEPT = new Set([ACT.follow, ACT.unfollow, ACT.cut, ACT.suspend, ACT.flag]);

interface Page {
  time: number;
  cells: Int32Array;
}

/** The page is a fresh copy, so its rows are closed up in place. */
function lastingRowsOf({ time, cells }: Page): Page {
  const { width } = interactions;
  const { exposure } = ACT;
  let length = 0;
  for (let at = 0; at < cells.length; at += width) {
    const act = cells[at]!;
    if (act === exposure || (cells[at + STRENGTH_CELL] === NONE && !ALWAYS_KEPT.has(act))) continue;
    for (let cell = 0; cell < width; cell++) cells[length++] = cells[at + cell]!;
  }
  return { time, cells: cells.slice(0, length) };
}

/**
 * What the window asks of a platform again and again, in memory, so that a live run's file is read only for what is new.
 * Of the interactions it has those that change a tie or a standing, and so no exposures.
 */
class PlatformRecord implements History {
  /** That of the call in hand. */
  view!: HistoryView;
  readonly #pages = new Map<Journal, Page[]>();
  readonly #events = new Map<string, { read: number; events: RecordedEvent[] }>();

  /** Reads new pages, until they hold about so many cells. Returns whether there may be more. */
  readOn(view: HistoryView, journal: Journal, mostCells = Infinity): boolean {
    const pages = this.#pages.get(journal) ?? this.#pages.set(journal, []).get(journal)!;
    let cells = 0;
    for (const page of view.pagesOf(journal, undefined, pages.at(-1)?.time)) {
      cells += page.cells.length;
      pages.push(journal === interactions ? lastingRowsOf(page) : page);
      if (cells >= mostCells) return true;
    }
    return false;
  }

  pagesOf(journal: Journal, until = Infinity, after = -1): Page[] {
    this.readOn(this.view, journal);
    const pages = this.#pages.get(journal)!;
    const countUpTo = (time: number) => firstWhere(pages.length, (index) => pages[index]!.time > time);
    return pages.slice(countUpTo(after), countUpTo(until));
  }

  eventsOfType<Data>(types: string[]): RecordedEvent<Data>[] {
    const { read, events } = this.#events.get(types.join()) ?? { read: 0, events: [] };
    const latest = this.view.lastSequence();
    const all = events.concat(this.view.eventsBetween(read, latest, types));
    this.#events.set(types.join(), { read: latest, events: all });
    return all as RecordedEvent<Data>[];
  }

  /** How many messages there were by a moment, and a way to each by its id. */
  messagesUpTo(until: number) {
    const pages = this.pagesOf(messages, until);
    const firstIds = [0];
    for (const { cells } of pages) firstIds.push(firstIds.at(-1)! + cells.length / messages.width);
    const find = (id: number) => {
      const index = firstWhere(pages.length, (each) => firstIds[each + 1]! > id);
      const [{ time, cells }, at] = [pages[index]!, (id - firstIds[index]!) * messages.width];
      const [message] = messagesOnPage({ time, cells: cells.subarray(at, at + messages.width) }, id);
      return message!;
    };
    return { count: firstIds.at(-1)!, find };
  }
}

/** A record lasts as long as the shelf keeps its run's stage. */
const records = new WeakMap<Stage, PlatformRecord>();

export function platformOf({ stage, view }: OpenRun): PlatformRecord {
  const record = records.get(stage) ?? records.set(stage, new PlatformRecord()).get(stage)!;
  record.view = view;
  return record;
}

/** Brings the record up to date a little at a time, so that other calls get their turn. */
export async function catchUpWithPlatform(run: OpenRun): Promise<void> {
  const record = platformOf(run);
  while (record.readOn(run.view, interactions, CELLS_AT_A_TIME)) await setImmediate();
}
