import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The files among the program's arguments. A checkout is started with its own folder as one, and Linux desktops pass URLs. */
export function filesAmong(programArguments: string[], workingFolder: string, appFolder: string): string[] {
  return programArguments
    .filter((argument) => argument !== "" && !argument.startsWith("-"))
    .map((name) => (name.startsWith("file:///") ? fileURLToPath(name) : resolve(workingFolder, name)))
    .filter((path) => path !== resolve(appFolder));
}
