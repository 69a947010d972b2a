import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { newFolder } from "../support/files.ts";

const LONGEST_MILLISECONDS = 150_000;

/** Runs the commands of one page in bash. Each starts with the variables and in the folder that the last left. */
export class Terminal {
  readonly #home: string;
  readonly #environment: NodeJS.ProcessEnv;
  readonly #state = newFolder();
  readonly #started = new AsyncDisposableStack();

  constructor(home: string, environment: NodeJS.ProcessEnv) {
    this.#home = home;
    this.#environment = environment;
  }

  /**
   * Resolves with the output once the command has succeeded. One that goes on for good counts as done once its output
   * matches `ready`, and ends with the terminal. A new `place` starts in the home folder.
   */
  async run(command: string, place: string, ready?: RegExp): Promise<string> {
    const [variables, folder] = ["variables", `folder-${place}`].map((name) => join(this.#state, name));
    const script = [
      `touch '${variables}' '${folder}'; source '${variables}'; source '${folder}'`,
      command,
      `status=$?; export -p > '${variables}'; printf 'cd %q' "$PWD" > '${folder}'; exit $status`,
    ].join("\n");
    // In a process group of its own, so that whatever it starts can be ended with it.
    const shell = spawn("bash", ["-c", script], {
      cwd: this.#home,
      env: this.#environment,
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
    });
    const closed = once(shell, "close");
    this.#started.defer(async () => {
      if (shell.exitCode === null) process.kill(-shell.pid!, "SIGKILL");
      await closed;
    });

    let output = "";
    const isReady = Promise.withResolvers<"ready">();
    for (const stream of [shell.stdout, shell.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        output += text;
        if (ready?.test(output)) isReady.resolve("ready");
      });
    }
    const ending = await Promise.race([
      isReady.promise,
      closed.then(([status]) => (status === 0 && ready === undefined ? "done" : `ended with ${status}`)),
      delay(LONGEST_MILLISECONDS, "took too long", { ref: false }),
    ]);
    if (ending === "ready" || ending === "done") return output;
    throw new Error(`It ${ending}:\n${command}\n${output}`);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#started.disposeAsync();
  }
}
