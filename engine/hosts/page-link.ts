import { createBirpc, type BirpcReturn, type ChannelOptions } from "birpc";
import { z } from "zod";
import { callsFor, type EngineCalls, type PageCalls } from "../api/api.ts";
import type { Engine } from "../api/engine.ts";

const callMessage = z.looseObject({
  t: z.literal("q"),
  m: z.literal("call"),
  a: z.array(z.unknown()).max(3),
});

/** Answers one page's calls over a message port or a socket. */
export function servePage(open: () => Engine, channel: ChannelOptions): { close(): void } {
  const sendText = (streamId: number, text: string) => {
    if (!page.$closed) void page.text.asEvent(streamId, text);
  };
  const page: BirpcReturn<PageCalls, EngineCalls> = createBirpc(callsFor("page", open, sendText), {
    ...channel,
    // A message that is no call is ignored, and must not end the engine.
    deserialize: (message) => callMessage.parse(channel.deserialize?.(message) ?? message),
    onGeneralError: () => true,
  });
  return { close: () => page.$close() };
}
