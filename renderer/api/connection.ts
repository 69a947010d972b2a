import { createBirpc, type BirpcReturn, type ChannelOptions } from "birpc";
import { parse } from "devalue";
import type { EnginePortMessage } from "../../electron/bridge.ts";
import {
  PopulaceError,
  unwrap,
  type EngineCalls,
  type Input,
  type Output,
  type PageCallName,
  type PageCalls,
} from "../../engine/api/shared.ts";

type Link = BirpcReturn<EngineCalls, PageCalls>;

const streams = new Map<number, (text: string) => void>();
let nextStreamId = 0;
let link = Promise.withResolvers<Link>();

/** Fires `restart` when the engine's process has died and been replaced. */
export const engineEvents = new EventTarget();

function linkOver(channel: ChannelOptions): Link {
  const page: PageCalls = { text: (streamId, text) => streams.get(streamId)?.(text) };
  return createBirpc<EngineCalls, PageCalls>(page, { ...channel, timeout: -1 });
}

function connectToDesktop(): void {
  window.addEventListener(
    "message",
    ({ source, data, ports: [port] }: MessageEvent<EnginePortMessage | null>) => {
      if (source !== window || data?.type !== "engine-port" || port === undefined) return;
      if (data.restarted) {
        const stopped = new PopulaceError(
          "engine-stopped",
          "The engine stopped unexpectedly. It may have run out of memory.",
        );
        void link.promise.then((old) => old.$close(stopped));
        link = Promise.withResolvers();
      }
      link.resolve(
        linkOver({
          post: (message) => port.postMessage(message),
          on: (receive) => port.addEventListener("message", (event) => receive(event.data)),
        }),
      );
      port.start();
      if (data.restarted) engineEvents.dispatchEvent(new Event("restart"));
    },
  );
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
    return unwrap(await (await link.promise).call(name, input, streamId)) as Output<Name>;
  } finally {
    streams.delete(streamId);
  }
}
