/** `npm start`: opens the desktop app, or else the same interface in a browser, saying why. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { hasDisplay, locateElectron, SANDBOX_FLAGS } from "./locate.ts";

const ROOT = join(import.meta.dirname, "..");
/** An exit sooner than this means that no window appeared. */
const START_MILLISECONDS = 10_000;

let wasInterrupted = false;

async function run(program: string, args: string[]): Promise<number> {
  const child = spawn(program, args, { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => {
      wasInterrupted = true;
      child.kill(signal);
    });
  }
  const [code] = (await once(child, "exit")) as [number | null];
  return code ?? 1;
}

function serveInstead(reason: string): Promise<number> {
  console.error(`${reason} Serving the same interface for a browser instead.`);
  return run(process.execPath, [
    join(ROOT, "dist/node/cli.js"),
    "serve",
    ...(hasDisplay() ? ["--open"] : []),
  ]);
}

async function start(): Promise<number> {
  if (!hasDisplay()) return serveInstead("There is no display for a window.");
  console.error("Starting Electron. The first time, it is downloaded.");
  const electron = locateElectron();
  if (electron === undefined) return serveInstead("Electron could not be downloaded.");

  const started = performance.now();
  const code = await run(electron, [ROOT, ...SANDBOX_FLAGS, ...process.argv.slice(2)]);
  const failedToStart = code !== 0 && !wasInterrupted && performance.now() - started < START_MILLISECONDS;
  return failedToStart ? serveInstead("Electron could not start, for the reason above.") : code;
}

process.exitCode = await start();
