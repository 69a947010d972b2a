/** Runs the desktop tests in real Electron, under a virtual display where there is no other. */
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { hasDisplay, locateElectron } from "../../electron/locate.ts";
import { reportMissing } from "../support/missing.ts";

const playwright = [
  process.execPath,
  createRequire(import.meta.url).resolve("@playwright/test/cli"),
  "test",
  ...process.argv.slice(2),
];
const [program, ...args] = hasDisplay()
  ? playwright
  : ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24", ...playwright];
const electron = locateElectron();

if (electron === undefined) {
  reportMissing(
    "the desktop tests, since Electron could not be downloaded",
    'Connect to github.com, or on Debian run: export ELECTRON_OVERRIDE_DIST_PATH="$(.ci/electron)"',
  );
} else {
  const { status, error } = spawnSync(program!, args, {
    stdio: "inherit",
    env: { ...process.env, TEST_ELECTRON: electron },
  });
  if (error) reportMissing("the desktop tests, since there is no display", "Install xvfb.");
  else process.exitCode = status ?? 1;
}
