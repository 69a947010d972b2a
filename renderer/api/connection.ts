import { createBirpc, type BirpcReturn, type ChannelOptions } from "birpc";
import { parse } from "devalue";
import type { EngineState } from "../../electron/bridge.ts";
import {
  engineStopped,
  PopulaceError,
  unwrap,
  type EngineCalls,
  type Input,
  type Output,
  type PageCallName,
  type PageCalls,
} from "../../engine/api/shared.ts";
import { createStore } from "../app/store.ts";
import { onDesktopEvent } from "./desktop-events.ts";

type Link = BirpcReturn<EngineCalls, PageCalls>;

const streams = new Map<number, (text: string) => void>();
let nextStreamId = 0;
let link = Promise.withResolvers<Link>();

/** In a browser it is always up, since the server ends with its engine. */
export const engineState = createStore<EngineState>({ phase: "up" });

function linkOver(channel: ChannelOptions): Link {
  const page: PageCalls = { text: (streamId, text) => streams.get(streamId)?.(text) };
  return createBirpc<EngineCalls, PageCalls>(page, { ...channel, timeout: -1 });
}

/** Calls fail when the engine dies under them. Those made afterwards wait for the next engine. */
function connectToDesktop(): void {
  let current: Link | undefined;
  const drop = () => {
    if (current === undefined) return;
    current.$close(engineStopped());
    current = undefined;
    link = Promise.withResolvers();
  };
  onDesktopEvent((event, [port]) => {
    if (event.type === "engine-state") {
      if (event.state.phase === "restarting" || event.state.phase === "down") drop();
      engineState.set(event.state);
    } else if (event.type === "engine-port" && port !== undefined) {
      drop();
      current = linkOver({
        post: (message) => port.postMessage(message),
        on: (receive) => port.addEventListener("message", ({ data }) => receive(data)),
      });
      port.start();
      link.resolve(current);
    }
  });
  window.desktop!.connect();
}

/** The token arrives in the address, and is moved out of it so that it stays out of the history. */
export function serverToken(): string {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given !== null) {
    sessionStorage.setItem("token", given);
    history.replaceState(null, "", "#/");
  }
  return sessionStorage.getItem("token") ?? "";
}

function connectToServer(): void {
  const socket = new WebSocket(`ws://${location.host}/api?${new URLSearchParams({ token: serverToken() })}`);
  const overSocket = linkOver({
    post: (message: string) => socket.send(message),
    on: (receive) => socket.addEventListener("message", (event) => receive(event.data)),
    serialize: (message) => JSON.stringify(message),
    deserialize: (text: string) => parse(text) as unknown,
  });
  socket.addEventListener("open", () => link.resolve(overSocket));
  socket.addEventListener("close", () => {
    const lost = new PopulaceError(
      "disconnected",
      "Populace cannot be reached. Run populace serve, and open the full address that it prints.",
    );
    overSocket.$close(lost);
    link.reject(lost);
    link = Promise.withResolvers();
    link.reject(lost);
  });
}

if (window.desktop) connectToDesktop();
else connectToServer();

/** Calls the engine. `onText` receives the text so far from a call that writes some. */
export async function call<Name extends PageCallName>(
  name: Name,
  input: Input<Name>,
  onText?: (text: string) => void,
) {
  const streamId = nextStreamId++;
  if (onText) streams.set(streamId, onText);
  try {
    const settled = await (await link.promise).call(name, input, streamId);
    if ("error" in settled && settled.error.code === "unexpected")
      window.desktop?.logError(`The engine failed at ${name}: ${settled.error.message}`);
    return unwrap(settled) as Output<Name>;
  } finally {
    streams.delete(streamId);
  }
}
