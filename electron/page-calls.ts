import { BrowserWindow, ipcMain, type MessagePortMain, type WebContents } from "electron";
import { InputError, settle } from "../engine/errors.ts";
import type { DesktopEvent } from "./bridge.ts";
import { logFailure } from "./log.ts";
import { isOwnPage } from "./page-session.ts";

/** Answers a call from Populace's own page. */
export function offer(
  channel: string,
  work: (window: BrowserWindow, ...input: unknown[]) => Promise<unknown>,
): void {
  ipcMain.handle(channel, async ({ sender, senderFrame }, ...input: unknown[]) => {
    const settled = await settle(() => {
      if (!isOwnPage(senderFrame))
        throw new InputError("bad-call", "The call did not come from Populace's own page.");
      return work(BrowserWindow.fromWebContents(sender)!, ...input);
    });
    if ("error" in settled) logFailure(channel, settled.error);
    return settled;
  });
}

/** Takes a message that needs no answer from Populace's own page. */
export function hear(channel: string, work: (input: unknown, page: WebContents) => void): void {
  ipcMain.on(channel, ({ sender, senderFrame }, input: unknown) => {
    if (isOwnPage(senderFrame)) work(input, sender);
  });
}

export function post(page: WebContents, event: DesktopEvent, ports?: MessagePortMain[]): void {
  if (!page.isDestroyed() && !page.isCrashed()) page.postMessage("desktop-event", event, ports);
}
