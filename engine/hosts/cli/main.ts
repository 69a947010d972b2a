import { Command, CommanderError } from "commander";
import { InputError, toFailure } from "../../errors.ts";
import { VERSION } from "../../installation.ts";
import { wholeNumber } from "./arguments.ts";
import { addClusterCommands } from "./cluster-commands.ts";
import { addInputCommands } from "./input-commands.ts";
import { addModelCommands } from "./model-commands.ts";
import { inSession, onInterrupt, printable, type Session } from "./session.ts";
import { addStorageCommand } from "./storage-command.ts";
import { addStudyCommands } from "./study-commands.ts";
import { addWriteUpCommands } from "./write-up-commands.ts";

const EXIT = { failure: 1, badInput: 2 };

async function serveUntilInterrupted(
  session: Session,
  flags: { port: number; open?: boolean },
): Promise<void> {
  const { serve } = await import("../server.ts");
  const server = await serve(session.engine, flags.port);
  const { bridge } = session.engine;
  bridge.startAsSaved();
  if (bridge.notice) console.error(printable(bridge.notice));
  const interrupted = Promise.withResolvers<void>();
  using _ = onInterrupt(interrupted.resolve);
  session.print({ json: { url: server.url }, text: `Populace is at ${server.url}\nPress Ctrl-C to stop.` });
  if (flags.open) await import("open").then(({ default: open }) => open(server.url)).catch(() => undefined);
  await interrupted.promise;
  server.close();
}

const program = new Command("populace")
  .description("A laboratory for social simulation with language-model agents")
  .version(VERSION)
  .option("--workspace <folder>", "where studies are kept")
  .option("--json", "print one JSON value on stdout")
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: () => undefined })
  .exitOverride();

addStudyCommands(program);
addWriteUpCommands(program);
addInputCommands(program);
addModelCommands(program);
addStorageCommand(program);
addClusterCommands(program);
program
  .command("serve")
  .description("show the interface in a browser on this computer")
  .option("--port <n>", "0 takes any free port", wholeNumber, 0)
  .option("--open", "open the browser")
  .action((flags: { port: number; open?: boolean }, command: Command) =>
    inSession(command, (session) => serveUntilInterrupted(session, flags)),
  );

function fail(error: unknown): void {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  const usage = (message: string) =>
    message === "(outputHelp)" ? "Name a command." : message.replace(/^error: /, "");
  const { code, message, badInput } = toFailure(
    error instanceof CommanderError ? new InputError("bad-arguments", usage(error.message)) : error,
  );
  if (process.argv.includes("--json")) console.log(JSON.stringify({ error: { code, message } }));
  console.error(printable(message));
  process.exitCode = badInput ? EXIT.badInput : EXIT.failure;
}

await program.parseAsync().catch(fail);
