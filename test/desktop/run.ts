import { createRequire } from "node:module";
import { withElectron } from "../support/with-electron.ts";

const playwright = createRequire(import.meta.url).resolve("@playwright/test/cli");
process.exitCode = withElectron("the desktop tests", [playwright, "test", ...process.argv.slice(2)]);
