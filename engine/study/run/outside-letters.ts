import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../errors.ts";
import { HOUR, hoursToSeconds } from "../../kernel/calendar.ts";
import type { TimelineEntry } from "../../kernel/timeline.ts";
import type { HandEntry, RunFile } from "../../store/run-file.ts";
import { count } from "../../wording.ts";
import { endTimeOf } from "./stage.ts";

/** Each is a treatment, of which every checkpoint has a number per agent. */
const MOST_LETTERS = 1000;

/** An outside program's intervention, checked but not yet timed. */
export interface Letter {
  /** The sender's id for it. */
  request: string;
  entry: TimelineEntry;
}

export interface Receipt {
  time: number;
  /** Otherwise it is on record, and happens when the run goes on. */
  applied: boolean;
}

export const timeOf = ({ atHour }: TimelineEntry) => hoursToSeconds(atHour);

/** Nothing, unless the run has had this letter before. */
export function receiptIn(file: RunFile, { request, entry }: Letter): Receipt | undefined {
  const earlier = file.byHand().find((each) => each.request === request);
  if (earlier === undefined) return undefined;
  if (!isDeepStrictEqual([earlier.who, earlier.settings], [entry.who, entry.settings]))
    throw new InputError("id-taken", `The id ${request} belongs to another message in this run.`);
  return { time: timeOf(earlier), applied: timeOf(earlier) <= (file.view.latestTime() ?? 0) };
}

/** Writes it durably for the first second that is still open. The caller must be the only one who writes to the run. */
export function recordLetter(file: RunFile, { request, entry }: Letter, notBefore = 0): HandEntry {
  const { study, parent } = file.header()!;
  const byHand = file.byHand();
  const letters = byHand.filter((each) => each.request !== undefined);
  if (letters.length >= MOST_LETTERS)
    throw new InputError("too-many-messages", `A run takes at most ${count(MOST_LETTERS)} messages.`);

  // After a crash, earlier letters may lie ahead of the checkpoint, and this one must not overtake them.
  const time = Math.max(notBefore, file.firstOpenTime(), (parent?.time ?? 0) + 1, ...letters.map(timeOf));
  if (time > endTimeOf(study)) throw new InputError("run-finished", "The run is on its last step.");

  const taken = new Set([...study.timeline, ...byHand].map(({ id }) => id));
  let number = 1;
  while (taken.has(`outside-${number}`)) number++;
  const timed = { ...entry, id: `outside-${number}`, atHour: time / HOUR, request };
  file.addByHand(timed);
  return timed;
}
