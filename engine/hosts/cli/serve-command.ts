import type { Command } from "commander";
import { wholeNumber } from "./arguments.ts";
import { inSession, onInterrupt, tell, type Session } from "./session.ts";

async function serveUntilInterrupted(
  session: Session,
  flags: { port: number; open?: boolean },
): Promise<void> {
  const { serve } = await import("../server.ts");
  const server = await serve(session.engine, flags.port);
  const { bridge } = session.engine;
  bridge.startAsSaved();
  if (bridge.notice) tell(bridge.notice);
  const interrupted = Promise.withResolvers<void>();
  using _ = onInterrupt(interrupted.resolve);
  session.print({ json: { url: server.url }, text: `Populace is at ${server.url}\nPress Ctrl-C to stop.` });
  if (flags.open) await import("open").then(({ default: open }) => open(server.url)).catch(() => undefined);
  await interrupted.promise;
  server.close();
}

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("show the interface in a browser on this computer")
    .option("--port <n>", "0 takes any free port", wholeNumber, 0)
    .option("--open", "open the browser")
    .action((flags: { port: number; open?: boolean }, command: Command) =>
      inSession(command, (session) => serveUntilInterrupted(session, flags)),
    );
}
