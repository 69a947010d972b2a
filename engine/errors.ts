/** A problem with one field of a study, named by its dotted path. */
export interface Issue {
  path: string;
  message: string;
}

/** An error as plain data, fit for a message port or the command line's JSON. */
export interface Failure {
  code: string;
  message: string;
  /** True when the user's input was at fault, and not the machine or the program. */
  badInput: boolean;
}

/** An error whose message is written for the user and names the cause. */
export class PopulaceError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export class InputError extends PopulaceError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const DISK_FULL = "disk-full";
export const DAMAGED_FILE = "damaged-file";

/** The system's and SQLite's codes for faults of storage, with what they mean to the user. */
const STORAGE_FAULTS = [
  {
    given: /^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)$/,
    code: DISK_FULL,
    message: "The disk is full. Nothing that was saved is lost. Make room, and try again.",
  },
  {
    // SQLite does not tell a quota or a limit on a file's size from a failing disk.
    given: /^(EFBIG|SQLITE_IOERR_(WRITE|FSYNC))$/,
    code: DISK_FULL,
    message: "The disk took no more: it is full, over a limit or failing. Make room, and try again.",
  },
  { given: /^SQLITE_(CORRUPT|NOTADB)/, code: DAMAGED_FILE, message: "A file of the workspace is damaged." },
];

export function toFailure(error: unknown): Failure {
  // Clearing up after an error may fail too, and the first is the cause.
  if (error instanceof SuppressedError) return toFailure(error.suppressed);
  const given = error instanceof Error && "code" in error ? String(error.code) : "";
  const { code, message } = STORAGE_FAULTS.find((fault) => fault.given.test(given)) ?? {
    code: error instanceof PopulaceError ? error.code : "unexpected",
    message: messageOf(error),
  };
  return { code, message, badInput: error instanceof InputError };
}

export const isDiskFull = (error: unknown) => toFailure(error).code === DISK_FULL;
export const isDamage = (error: unknown) => toFailure(error).code === DAMAGED_FILE;

function fromFailure({ code, message, badInput }: Failure): PopulaceError {
  return badInput ? new InputError(code, message) : new PopulaceError(code, message);
}

/** Errors lose their class between threads and processes, so calls across them return this. */
export type Settled<Value> = { value: Value } | { error: Failure };

export async function settle<Value>(work: () => Value | Promise<Value>): Promise<Settled<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    return { error: toFailure(error) };
  }
}

export function unwrap<Value>(settled: Settled<Value>): Value {
  if ("error" in settled) throw fromFailure(settled.error);
  return settled.value;
}

export function engineStopped(): PopulaceError {
  return new PopulaceError(
    "engine-stopped",
    "The engine stopped unexpectedly. It may have run out of memory.",
  );
}
