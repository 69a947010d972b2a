import { existsSync, readFileSync } from "node:fs";
import { homedir, release } from "node:os";
import { join } from "node:path";
import { app } from "electron";
import logger from "electron-log/node";
import type { Failure } from "../engine/errors.ts";
import { HARDWARE, VERSION } from "../engine/installation.ts";
import { redact, secretsIn } from "./redaction.ts";

const LARGEST_FILE_BYTES = 500_000;
/** Other failures are worded for the user, and may quote their data or a model's reply. */
const CODES_OF_BUGS = ["unexpected", "run-crashed"];

const secrets = new Set(secretsIn(process.env));
const pathOf = (name: string) => join(app.getPath("userData"), "logs", name);

logger.transports.file.resolvePathFn = () => pathOf("populace.log");
logger.transports.file.maxSize = LARGEST_FILE_BYTES;
logger.transports.console.level = "warn";

export function log(level: "info" | "warn" | "error", entry: string): void {
  logger[level](redact(entry, homedir(), secrets));
}

export function keepOutOfLog(secret: string): void {
  secrets.add(secret);
}

export function logFailure(what: string, { code, message }: Failure): void {
  if (CODES_OF_BUGS.includes(code)) log("error", `${what}: ${code}: ${message}`);
  else log("info", `${what}: ${code}`);
}

function installation(): string {
  const { electron, chrome, node } = process.versions;
  return [
    `Populace ${VERSION}, ${app.isPackaged ? "packaged" : "from source"}`,
    `Electron ${electron}, Chromium ${chrome}, Node ${node}`,
    `${HARDWARE} ${release()} ${process.arch}`,
  ].join("; ");
}

export function startLog(): void {
  log("info", installation());
  const logError = (error: unknown) =>
    log("error", `Main process: ${(error instanceof Error && error.stack) || String(error)}`);
  // Electron would show a box with the stack, which holds up the window and the engine's supervision.
  process.on("uncaughtException", logError).on("unhandledRejection", logError);
  app.on("child-process-gone", (_event, { type, name, reason, exitCode }) =>
    log("warn", `${name ?? type} is gone: ${reason}, code ${exitCode}`),
  );
}

/** By their PCI ids, which is all that Chromium knows without asking the driver. */
async function graphicsCards(): Promise<string> {
  const { gpuDevice = [] } = (await app.getGPUInfo("basic").catch(() => ({}))) as {
    gpuDevice?: { vendorId: number; deviceId: number }[];
  };
  const ids = gpuDevice.map(({ vendorId, deviceId }) => `${vendorId.toString(16)}:${deviceId.toString(16)}`);
  return ids.join(", ") || "unknown";
}

/** The versions come first, since rotation may have dropped the launch. */
export async function wholeLog(): Promise<string> {
  const files = ["populace.old.log", "populace.log"].map(pathOf).filter((path) => existsSync(path));
  return `${installation()}\nGraphics: ${await graphicsCards()}\n\n${files.map((path) => readFileSync(path, "utf8")).join("")}`;
}
