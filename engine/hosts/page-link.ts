import { createBirpc, type BirpcReturn, type ChannelOptions } from "birpc";
import { callsFor, type EngineCalls, type PageCalls } from "../api/api.ts";
import type { Engine } from "../api/engine.ts";

/** Answers one page's calls over a message port or a socket. */
export function servePage(open: () => Engine, channel: ChannelOptions): { close(): void } {
  const sendText = (streamId: number, text: string) => {
    if (!page.$closed) void page.text.asEvent(streamId, text);
  };
  const page: BirpcReturn<PageCalls, EngineCalls> = createBirpc(callsFor("page", open, sendText), {
    ...channel,
    // A message that cannot be read is ignored, and must not end the engine.
    onGeneralError: () => true,
  });
  return { close: () => page.$close() };
}
