import type { Command } from "commander";
import { apiOf, type Api } from "../../api/api.ts";
import { Engine } from "../../api/engine.ts";
import { defaultWorkspaceFolder } from "../../installation.ts";
import { usageInWords } from "../../wording.ts";

const REPEAT_MILLISECONDS = 500;
const PROGRESS_MILLISECONDS = { terminal: 250, log: 5000 };

export interface Printed {
  json: unknown;
  text: string;
  /** Why the command counts as failed, although it has results to print. */
  failure?: { code: string; message: string };
}

export interface Session {
  engine: Engine;
  api: Api;
  print(printed: Printed): void;
}

/** Text from models and files must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

/** For warnings and notes, which go to stderr. */
export const tell = (text: string) => console.error(printable(text));

export function printerFor(command: Command): Session["print"] {
  return ({ json, text, failure }) => {
    const asJson = command.optsWithGlobals<{ json?: boolean }>().json;
    console.log(
      asJson ? JSON.stringify(failure ? { ...(json as object), error: failure } : json) : printable(text),
    );
    if (failure === undefined) return;
    tell(failure.message);
    process.exitCode = 1;
  };
}

/** Opens the workspace for the length of one command. */
export async function inSession(command: Command, work: (session: Session) => Promise<void>): Promise<void> {
  const { workspace = defaultWorkspaceFolder() } = command.optsWithGlobals<{ workspace?: string }>();
  const engine = new Engine({ workspace });
  try {
    await work({ engine, api: apiOf(engine), print: printerFor(command) });
  } finally {
    await engine.close();
    const { used } = engine.servers;
    if (used.inputTokens > 0) console.error(`On model servers: ${usageInWords(used)}`);
  }
}

/** Calls back on the first Ctrl-C or request to end. A second one ends the process at once. */
export function onInterrupt(stop: () => void): Disposable {
  const signals = ["SIGINT", "SIGTERM"] as const;
  const forget = () => signals.forEach((signal) => process.off(signal, listener));
  const listener = () => {
    // A terminal and a wrapper script may both deliver the same Ctrl-C.
    setTimeout(forget, REPEAT_MILLISECONDS).unref();
    stop();
  };
  for (const signal of signals) process.on(signal, listener);
  return { [Symbol.dispose]: forget };
}

/** Shows a line of progress on stderr until disposed: in place on a terminal, and now and then in a log. */
export function showProgress(line: () => Promise<string>): Disposable {
  const { isTTY } = process.stderr;
  const show = async () =>
    void process.stderr.write(isTTY ? `\r\u001B[K${await line()}` : `${await line()}\n`);
  const timer = setInterval(
    () => void show().catch(() => undefined),
    PROGRESS_MILLISECONDS[isTTY ? "terminal" : "log"],
  );
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      if (isTTY) process.stderr.write("\r\u001B[K");
    },
  };
}
