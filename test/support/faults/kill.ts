import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { build } from "vite";
import manifest from "../../../package.json" with { type: "json" };
import { newFolder, ROOT } from "../files.ts";
import type { Testimony } from "./traps.ts";
import type { Life } from "./victim.ts";

/** Bundles the victim as a release is bundled, since the sources take several times as long to start. Returns its folder. */
export async function buildVictim(): Promise<string> {
  const root = newFolder();
  for (const name of ["assets", "node_modules"]) symlinkSync(join(ROOT, name), join(root, name), "junction");
  writeFileSync(join(root, "package.json"), JSON.stringify({ type: "module" }));
  const outDir = join(root, "dist/node");
  await build({
    configFile: false,
    root: ROOT,
    logLevel: "warn",
    define: { BUILT_FINGERPRINT: JSON.stringify("victim") },
    ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
    build: {
      ssr: true,
      outDir,
      emptyOutDir: false,
      target: "node24",
      rolldownOptions: {
        input: [
          "test/support/faults/victim.ts",
          "test/support/faults/tripwire.ts",
          "engine/hosts/run-worker.ts",
          "engine/hosts/crew-worker.ts",
        ],
        output: { entryFileNames: "[name].js", chunkFileNames: "[name]-[hash].js" },
      },
    },
  });
  return outDir;
}

/** Throws unless the process died of SIGKILL, at its trap. */
export async function liveAndDie(victim: string, life: Life): Promise<Testimony> {
  const tripwire = pathToFileURL(join(victim, "tripwire.js")).href;
  const child = spawn(process.execPath, ["--import", tripwire, join(victim, "victim.js")]);
  child.stdin.end(JSON.stringify(life));
  const [printed, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  const lines = printed.split("\n").filter((line) => line !== "");
  const testimony = Object.assign({}, ...lines.map((line) => JSON.parse(line))) as Testimony;
  if (child.signalCode === "SIGKILL" && "place" in testimony) return testimony;
  throw new Error(`The engine was not killed at ${JSON.stringify(life.trap)}. ${errors}`);
}
