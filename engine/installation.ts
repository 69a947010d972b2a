import { arch, availableParallelism, cpus, totalmem, type } from "node:os";
import { join } from "node:path";
import envPaths from "env-paths";
import manifest from "../package.json" with { type: "json" };

/** The engine runs from its sources in a checkout, and from `dist/node` once built. */
const isBuilt = import.meta.filename.endsWith(".js");
const root = join(import.meta.dirname, isBuilt ? "../.." : "..");
const userFolders = envPaths("populace", { suffix: "" });

export const VERSION = manifest.version;
export const HARDWARE = `${cpus()[0]?.model.trim() ?? arch()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB of memory, ${type()}`;
export const RENDERER_FOLDER = join(root, "dist/renderer");
export const NOTICES_FILE = join(root, "dist/notices.json");

const workerFile = (name: string) => join(root, isBuilt ? `dist/node/${name}.js` : `engine/hosts/${name}.ts`);
export const RUN_WORKER_FILE = workerFile("run-worker");
export const CREW_WORKER_FILE = workerFile("crew-worker");

export function assetPath(...parts: string[]): string {
  return join(root, "assets", ...parts);
}

export function defaultWorkspaceFolder(): string {
  return process.env.POPULACE_WORKSPACE ?? join(userFolders.data, "workspace");
}

/** Downloads are large, so all workspaces share them. */
export function modelsFolder(): string {
  return process.env.POPULACE_MODELS ?? join(userFolders.data, "models");
}

/** Nominatim's rules require that the server can be changed with no update. */
export function mapServerAddresses() {
  return {
    nominatim: process.env.POPULACE_NOMINATIM ?? "https://nominatim.openstreetmap.org/search",
    overpass: process.env.POPULACE_OVERPASS ?? "https://overpass-api.de/api/interpreter",
  };
}
