import { spawnSync } from "node:child_process";
import { hasDisplay, locateElectron } from "../../electron/locate.ts";
import { reportMissing } from "./missing.ts";

/** Runs Node with real Electron at hand, under a virtual display where there is no other. Returns the exit status. */
export function withElectron(what: string, nodeArguments: string[]): number {
  const electron = locateElectron();
  if (electron === undefined) {
    reportMissing(
      `${what}, since Electron could not be downloaded`,
      'Connect to github.com, or on Debian run: export ELECTRON_OVERRIDE_DIST_PATH="$(.ci/electron)"',
    );
    return 0;
  }
  const display = hasDisplay() ? [] : ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24"];
  const [program, ...args] = [...display, process.execPath, ...nodeArguments];
  const { status, error } = spawnSync(program!, args, {
    stdio: "inherit",
    env: { ...process.env, TEST_ELECTRON: electron },
  });
  if (error) reportMissing(`${what}, since there is no display`, "Install xvfb.");
  return error ? 0 : (status ?? 1);
}
