import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

const playwright = createRequire(import.meta.url).resolve("@playwright/test/cli");
// Always a display of its own, since keys are typed into whichever window has the focus.
const display = ["-a", "-s", "-screen 0 1600x1000x24"];
const tests = [playwright, "test", "--config", import.meta.dirname, ...process.argv.slice(2)];
const { status, error } = spawnSync("xvfb-run", [...display, process.execPath, ...tests], {
  stdio: "inherit",
});
if (error) console.error("The tests of the packages need Linux, with xvfb, xdotool and p7zip-full.");
process.exitCode = status ?? 1;
