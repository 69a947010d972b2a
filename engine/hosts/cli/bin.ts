#!/usr/bin/env node
/** The installed command starts on the host's Node, and hands over to the packaged one if that is too old. */
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const OLDEST_NODE = 24;
const cli = new URL("cli.js", import.meta.url);

if (Number.parseInt(process.versions.node, 10) >= OLDEST_NODE) {
  await import(cli.href);
} else {
  const require = createRequire(import.meta.url);
  const manifest = require.resolve("node/package.json");
  const node = join(dirname(manifest), (require(manifest) as { bin: { node: string } }).bin.node);
  const child = spawn(node, [fileURLToPath(cli), ...process.argv.slice(2)], { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  child.on("error", ({ message }) => {
    console.error(
      `Populace's own Node cannot start: ${message}. Install again with npm's scripts allowed, or use Node ${OLDEST_NODE}.`,
    );
    process.exitCode = 1;
  });
  child.on("exit", (code) => (process.exitCode = code ?? 1));
}
