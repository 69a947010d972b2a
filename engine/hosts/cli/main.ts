import { CommanderError } from "commander";
import { InputError, toFailure } from "../../errors.ts";
import { program } from "./program.ts";
import { tell } from "./session.ts";

const EXIT = { failure: 1, badInput: 2 };

function fail(error: unknown): void {
  if (error instanceof CommanderError && error.exitCode === 0) return;
  const usage = (message: string) =>
    message === "(outputHelp)" ? "Name a command." : message.replace(/^error: /, "");
  const { code, message, badInput } = toFailure(
    error instanceof CommanderError ? new InputError("bad-arguments", usage(error.message)) : error,
  );
  if (process.argv.includes("--json")) console.log(JSON.stringify({ error: { code, message } }));
  tell(message);
  process.exitCode = badInput ? EXIT.badInput : EXIT.failure;
}

await program.parseAsync().catch(fail);
