import type { z } from "zod";
import { InputError, settle, type Settled } from "../errors.ts";
import { aboutHandlers } from "./about-handlers.ts";
import { agentHandlers } from "./agent-handlers.ts";
import { bridgeHandlers } from "./bridge-handlers.ts";
import { bundleHandlers } from "./bundle-handlers.ts";
import { clusterHandlers } from "./cluster-handlers.ts";
import { connectionHandlers } from "./connection-handlers.ts";
import { crowdHandlers } from "./crowd-handlers.ts";
import { designHandlers } from "./design-handlers.ts";
import type { Engine } from "./engine.ts";
import { fieldworkHandlers } from "./fieldwork-handlers.ts";
import { groupHandlers } from "./group-handlers.ts";
import type { Call, Handler } from "./handler.ts";
import { hostHandlers } from "./host-handlers.ts";
import { inputHandlers } from "./input-handlers.ts";
import { mapHandlers } from "./map-handlers.ts";
import { modelHandlers } from "./model-handlers.ts";
import { planningHandlers } from "./planning-handlers.ts";
import { promptHandlers } from "./prompt-handlers.ts";
import { serverHandlers } from "./server-handlers.ts";
import { socialHandlers } from "./social-handlers.ts";
import { studyHandlers } from "./study-handlers.ts";
import { trustHandlers } from "./trust-handlers.ts";

const pageHandlers = {
  ...aboutHandlers,
  ...modelHandlers,
  ...serverHandlers,
  ...connectionHandlers,
  ...inputHandlers,
  ...designHandlers,
  ...planningHandlers,
  ...promptHandlers,
  ...trustHandlers,
  ...studyHandlers,
  ...bundleHandlers,
  ...agentHandlers,
  ...fieldworkHandlers,
  ...mapHandlers,
  ...socialHandlers,
  ...groupHandlers,
  ...crowdHandlers,
  ...clusterHandlers,
  ...bridgeHandlers,
};
const allHandlers = { ...pageHandlers, ...hostHandlers };

type Handlers = typeof allHandlers;
export type CallName = keyof Handlers;
export type PageCallName = keyof typeof pageHandlers;
export type Input<Name extends CallName> = z.input<Handlers[Name]["input"]>;
export type Output<Name extends CallName> = Awaited<ReturnType<Handlers[Name]["handle"]>>;

/** What the engine offers across a port or socket. `streamId` names the call in `PageCalls.text`. */
export interface EngineCalls {
  call(name: string, input: unknown, streamId?: number): Promise<Settled<unknown>>;
}

export interface PageCalls {
  text(streamId: number, text: string): void;
}

async function dispatch(table: Record<string, Handler>, context: Call, name: unknown, input: unknown) {
  if (typeof name !== "string" || !Object.hasOwn(table, name)) {
    throw new InputError("bad-call", `There is no call named ${JSON.stringify(name)}.`);
  }
  const parsed = table[name]!.input.safeParse(input);
  if (!parsed.success) {
    const problems = parsed.error.issues.map(({ path, message }) => [...path, message].join(": "));
    throw new InputError("bad-call", problems.join("; "));
  }
  return table[name]!.handle(context, parsed.data);
}

export type Api = <Name extends CallName>(
  name: Name,
  input: Input<Name>,
  stream?: Call["stream"],
) => Promise<Output<Name>>;

/** Every call, for a host that acts on the user's direct orders. */
export function apiOf(engine: Engine): Api {
  return (name, input, stream = () => undefined) =>
    dispatch(allHandlers, { engine, stream }, name, input) as never;
}

/** The calls that the other end of a channel may make. `open` gives the engine, or throws why there is none. */
export function callsFor(
  caller: "page" | "host",
  open: () => Engine,
  onText?: PageCalls["text"],
): EngineCalls {
  const table = caller === "page" ? pageHandlers : allHandlers;
  return {
    call: (name, input, streamId) => {
      const stream = (text: string) => {
        if (streamId !== undefined) onText?.(streamId, text);
      };
      return settle(() => dispatch(table, { engine: open(), stream }, name, input));
    },
  };
}
