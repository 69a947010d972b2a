import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const DOWNLOAD_MILLISECONDS = 300_000;

/** Chromium's sandbox refuses to start as root. Other users keep it. */
export const SANDBOX_FLAGS = process.getuid?.() === 0 ? ["--no-sandbox"] : [];

export function hasDisplay(): boolean {
  return process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** The Electron binary, which its package downloads on first use. Nothing, if that fails. */
export function locateElectron(): string | undefined {
  const { stdout } = spawnSync(process.execPath, ["--print", "require('electron')"], {
    cwd: import.meta.dirname,
    encoding: "utf8",
    timeout: DOWNLOAD_MILLISECONDS,
  });
  const path = stdout.trim().split("\n").at(-1)!;
  return existsSync(path) ? path : undefined;
}
