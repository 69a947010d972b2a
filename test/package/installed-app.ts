import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import { chromium, test, type ConnectOverCDPTransport } from "@playwright/test";
import { PLAIN_DRAWING, SOFTWARE_GRAPHICS } from "../support/desktop.ts";

/** An ordinary user, so that Chromium keeps its sandbox, in a network with no interface up. */
const OFFLINE_USER = ["--user", "--map-user=1000", "--map-group=1000", "--net"];

/** Chromium's debugging pipe carries JSON messages that each end in a zero byte. */
function overPipe(toApp: Writable, fromApp: Readable): ConnectOverCDPTransport {
  const transport: ConnectOverCDPTransport = {
    send: (message) => void toApp.write(`${JSON.stringify(message)}\0`),
    close: () => void toApp.end(),
  };
  let unfinished = "";
  fromApp.setEncoding("utf8").on("data", (text: string) => {
    const messages = (unfinished + text).split("\0");
    unfinished = messages.pop()!;
    for (const message of messages) transport.onmessage?.(JSON.parse(message) as object);
  });
  fromApp.on("close", () => transport.onclose?.());
  for (const pipe of [toApp, fromApp]) pipe.on("error", ({ message }) => transport.onclose?.(message));
  return transport;
}

/**
 * Starts the very binary that is shipped. Playwright's launcher for Electron needs Node's inspector, which
 * the fuses turn off, so the page is reached through Chromium's own pipe.
 */
export async function startOffline(program: string, home: string, files: string[] = []) {
  const { DISPLAY, XAUTHORITY, POPULACE_THREADS } = process.env;
  const flags = ["--remote-debugging-pipe", ...SOFTWARE_GRAPHICS, PLAIN_DRAWING];
  const log = openSync(test.info().outputPath("app.log"), "w");
  const app = spawn("unshare", [...OFFLINE_USER, program, ...flags, ...files], {
    cwd: home,
    env: {
      PATH: "/usr/bin:/bin",
      HOME: home,
      DISPLAY,
      XAUTHORITY,
      POPULACE_THREADS,
      GSETTINGS_BACKEND: "memory",
    },
    stdio: ["ignore", log, log, "pipe", "pipe"],
  });
  closeSync(log);
  const exited = once(app, "exit");
  const browser = await chromium.connectOverCDP(overPipe(app.stdio[3] as Writable, app.stdio[4] as Readable));
  const context = browser.contexts()[0]!;
  context.setDefaultTimeout(60_000);
  const page = context.pages()[0] ?? (await context.waitForEvent("page"));
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.emulateMedia({ reducedMotion: "reduce" });

  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const pagePid = processInfo.find(({ type }) => type === "renderer")!.id;
  const stop = async () => {
    app.kill();
    await exited;
  };
  return { pid: app.pid!, pagePid, page, errors, [Symbol.asyncDispose]: stop };
}
