import { execFileSync, spawnSync } from "node:child_process";
import { setTimeout as delay } from "node:timers/promises";
import { expect } from "@playwright/test";

/** GTK reads the folder before it accepts a path. */
const SETTLING_MILLISECONDS = 1000;
const CLOSING_MILLISECONDS = 3000;
/** From the bottom right corner, in pixels. */
const ACCEPT_BUTTON = { left: 45, up: 23 };

const xdotool = (...args: string[]) => execFileSync("xdotool", args, { encoding: "utf8" });

function visibleWindows(): string[] {
  const search = ["search", "--onlyvisible", "--maxdepth", "1", "--name", "."];
  const { stdout, error } = spawnSync("xdotool", search, { encoding: "utf8" });
  if (error) throw new Error("Install xdotool, which answers the native dialogs.");
  return stdout.split("\n").filter(Boolean);
}

/** Return would not do, since these dialogs have no default button. */
function clickAccept(dialog: string): void {
  const size = /Geometry: (\d+)x(\d+)/.exec(xdotool("getwindowgeometry", dialog))!;
  const [x, y] = [Number(size[1]) - ACCEPT_BUTTON.left, Number(size[2]) - ACCEPT_BUTTON.up];
  xdotool("mousemove", "--window", dialog, String(x), String(y), "click", "1");
}

/** Types a path into the real dialog that `open` brings up. The fuses leave no way to replace it. */
export async function answerDialog(open: () => Promise<void>, path: string): Promise<void> {
  const before = visibleWindows();
  const added = () => visibleWindows().filter((id) => !before.includes(id));
  await open();
  await expect.poll(added).not.toEqual([]);
  const dialog = added()[0]!;
  await delay(SETTLING_MILLISECONDS);
  xdotool("windowfocus", "--sync", dialog, "key", "ctrl+l", "ctrl+a");
  xdotool("type", path);
  await expect(async () => {
    await delay(SETTLING_MILLISECONDS);
    clickAccept(dialog);
    await expect.poll(visibleWindows, { timeout: CLOSING_MILLISECONDS }).not.toContain(dialog);
  }).toPass({ timeout: 10 * CLOSING_MILLISECONDS });
}
