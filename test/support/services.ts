import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { reportMissing } from "./missing.ts";

/** Debian keeps some servers where only root looks. */
const SEARCHED = [...process.env.PATH!.split(delimiter), "/usr/sbin"];

/** The program's path. If it is missing, its tests are skipped, or fail in CI. */
export function findProgram(name: string, howToGetIt: string): string | undefined {
  const path = SEARCHED.map((folder) => join(folder, name)).find((each) => existsSync(each));
  if (path === undefined) reportMissing(`the tests with ${name}`, howToGetIt);
  return path;
}

export async function freePort(): Promise<number> {
  await using server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

/** Starts a program, and resolves once its output matches `ready`. */
export async function startService(program: string, args: string[], ready: RegExp, env = process.env) {
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "close");
  const isReady = Promise.withResolvers<void>();
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      if (ready.test(output)) isReady.resolve();
    });
  }
  closed.then(() => isReady.reject(new Error(`${program} ended at once:\n${output}`)), isReady.reject);
  await isReady.promise;

  const stop = async (signal: NodeJS.Signals) => {
    child.kill(signal);
    await closed;
  };
  return { child, output: () => output, stop, [Symbol.asyncDispose]: () => stop("SIGKILL") };
}
