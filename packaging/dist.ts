/** `npm run dist`: packages the app for this computer's system and processor. Arguments go to electron-builder. */
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { Platform } from "electron-builder";
import { locateElectron } from "../electron/locate.ts";
import { llamaBuildsFor } from "./llama-builds.ts";

const ROOT = join(import.meta.dirname, "..");
/** At electron-builder's own level, 9, gzip takes many minutes over the CUDA builds. */
const QUICK_COMPRESSION = "3";

const given = process.argv.slice(2);
/** Of the Linux targets, only the archive can be made with no tool from electron-builder's downloads. */
const isPlainArchive = process.platform === "linux" && given.length === 0;

function stop(reason: string): never {
  console.error(reason);
  process.exit(1);
}

/** They are optional dependencies, so npm carries on if one fails to download. */
function checkLlamaBuilds(): void {
  const builds = llamaBuildsFor(Platform.current().buildConfigurationKey, process.arch);
  if (builds.length === 0) stop(`llama.cpp has no build for ${process.platform} on ${process.arch}.`);
  const missing = builds.filter((folder) => !existsSync(join(ROOT, folder)));
  if (missing.length > 0) stop(`The package would lack ${missing.join(", ")}. Run npm ci again.`);
}

/** Nothing, where electron-builder can download Electron's own release. */
function otherElectron(): string | undefined {
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (!isPlainArchive || locateElectron() !== undefined) return undefined;
  console.error("Electron's own download is unreachable, so it is assembled from packages.");
  return execFileSync("bash", [join(ROOT, ".ci/electron")], { encoding: "utf8" }).trim();
}

function electronSettings(folder: string | undefined): string[] {
  if (folder === undefined) return [];
  const version = readFileSync(join(folder, "version"), "utf8").trim();
  console.error(`Packaging Electron ${version} from ${folder}. Use this for tests, and not for a release.`);
  return [`-c.electronDist=${folder}`, `-c.electronVersion=${version}`];
}

function archiveVariables(isOffline: boolean): NodeJS.ProcessEnv {
  const sevenZip = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "7za"))
    .find((path) => existsSync(path));
  if (isOffline && sevenZip === undefined && !process.env.ELECTRON_BUILDER_7ZIP_PATH)
    stop("The archive needs 7za. On Debian, run: apt-get install p7zip-full");
  return { ELECTRON_BUILDER_7ZIP_PATH: sevenZip, ELECTRON_BUILDER_COMPRESSION_LEVEL: QUICK_COMPRESSION };
}

checkLlamaBuilds();
const electron = otherElectron();
const { status } = spawnSync(
  process.execPath,
  [
    createRequire(import.meta.url).resolve("electron-builder/cli.js"),
    ...(isPlainArchive ? ["--linux", "tar.gz"] : given),
    ...electronSettings(electron),
    "--publish=never",
  ],
  {
    cwd: ROOT,
    stdio: "inherit",
    env: { ...(isPlainArchive && archiveVariables(electron !== undefined)), ...process.env },
  },
);
process.exitCode = status ?? 1;
