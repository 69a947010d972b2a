import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { BrowserWindow, dialog, type WebContents } from "electron";
import { openDocument } from "./document-window.ts";

const FILE = "LICENSES.chromium.html";

export function showChromiumNotices(opener: WebContents): void {
  // It lies beside the program. On macOS it is among the resources, or in a checkout beside Electron.app.
  const folders = [dirname(process.execPath), process.resourcesPath, join(process.resourcesPath, "../../..")];
  const file = folders.map((folder) => join(folder, FILE)).find((path) => existsSync(path));
  if (file === undefined)
    return dialog.showErrorBox("Populace", `${FILE} is missing from this installation.`);
  const parent = BrowserWindow.fromWebContents(opener) ?? undefined;
  // Loading fails if the user closes the window before it ends.
  openDocument(file, { parent, autoHideMenuBar: true }).catch(console.error);
}
