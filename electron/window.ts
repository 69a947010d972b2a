import { join } from "node:path";
import { BrowserWindow, nativeTheme } from "electron";
import { assetPath } from "../engine/installation.ts";
import { PAGE_URL } from "./page-session.ts";

export function openWindow(): void {
  const window = new BrowserWindow({
    width: 1360,
    height: 900,
    minWidth: 1000,
    minHeight: 600,
    title: "Populace",
    icon: assetPath("icons", "icon.png"),
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#12161b" : "#f5f6f8",
    autoHideMenuBar: true,
    webPreferences: {
      preload: join(import.meta.dirname, "preload.cjs"),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  void window.loadURL(PAGE_URL);
}
