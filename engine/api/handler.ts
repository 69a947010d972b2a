import { z } from "zod";
import type { OpenRun } from "../analysis/open-run.ts";
import type { Engine } from "./engine.ts";

export interface Call {
  engine: Engine;
  /** Sends the caller the text so far, while a handler is still writing it. */
  stream: (text: string) => void;
}

export interface Handler<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  handle(call: Call, input: z.output<Input>): Output | Promise<Output>;
}

export function handler<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  handle: (call: Call, input: z.output<z.ZodObject<Shape>>) => Output | Promise<Output>,
): Handler<z.ZodObject<Shape>, Output> {
  return { input: z.strictObject(shape) as z.ZodObject<Shape>, handle };
}

export const identifier = z.string().min(1).max(200);
export const pathOrAddress = z.string().min(1).max(4096);
export const wholeNumber = z.int().nonnegative();

const LARGEST_PAGE = 100;
export const page = { offset: wholeNumber, limit: z.int().min(1).max(LARGEST_PAGE) };
export const search = z.string().trim().max(200);

/** A handler that reads one run, which may be a crowd's. */
export function ofAnyRun<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  read: (run: OpenRun, input: z.output<z.ZodObject<Shape>>) => Output,
) {
  return handler({ ...shape, run: identifier }, ({ engine }, input) => {
    const { run, ...rest } = input as { run: string };
    using open = engine.runs.open(run);
    return read(open, rest as z.output<z.ZodObject<Shape>>);
  });
}

/** A handler that reads one run's record of its agents. */
export function ofRun<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  read: (run: OpenRun, input: z.output<z.ZodObject<Shape>>) => Output,
) {
  return ofAnyRun(shape, (run, input) => {
    run.requireIndividuals();
    return read(run, input);
  });
}
