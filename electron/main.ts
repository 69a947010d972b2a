import { app, BrowserWindow, ipcMain, Menu } from "electron";
import { defaultWorkspaceFolder } from "../engine/installation.ts";
import { offerDialogs } from "./dialogs.ts";
import { EngineProcess } from "./engine-process.ts";
import { isOwnPage, registerScheme, secureSession } from "./page-session.ts";
import { openWindow } from "./window.ts";

function start(): void {
  const engine = new EngineProcess(defaultWorkspaceFolder());
  secureSession();
  offerDialogs(engine.api);
  ipcMain.on("connect", ({ sender, senderFrame }) => {
    if (isOwnPage(senderFrame)) engine.connect(sender);
  });

  const menus = ["fileMenu", "editMenu", "viewMenu", "windowMenu"] as const;
  const roles = process.platform === "darwin" ? (["appMenu", ...menus] as const) : menus;
  Menu.setApplicationMenu(Menu.buildFromTemplate(roles.map((role) => ({ role }))));

  app.on("activate", () => {
    if (BrowserWindow.getAllWindows().length === 0) openWindow();
  });
  app.once("will-quit", (event) => {
    event.preventDefault();
    void engine.close().finally(() => app.exit());
  });
  openWindow();
}

registerScheme();
app.on("window-all-closed", () => {
  if (process.platform !== "darwin") app.quit();
});
// Not awaited: Electron becomes ready only after this module has finished.
void app.whenReady().then(start);
