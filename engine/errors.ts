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

export function toFailure(error: unknown): Failure {
  return {
    code: error instanceof PopulaceError ? error.code : "unexpected",
    message: messageOf(error),
    badInput: error instanceof InputError,
  };
}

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
