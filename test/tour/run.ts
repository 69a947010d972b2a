import { join } from "node:path";
import { withElectron } from "../support/with-electron.ts";

process.exitCode = withElectron("the tour", [join(import.meta.dirname, "tour.ts"), ...process.argv.slice(2)]);
