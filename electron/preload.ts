import { contextBridge, ipcRenderer, webUtils } from "electron";
import type { DesktopBridge, DesktopEvent } from "./bridge.ts";

const bridge: DesktopBridge = {
  connect: () => ipcRenderer.send("connect"),
  listen: () => ipcRenderer.send("listen"),
  show: (view) => ipcRenderer.send("show", view),
  flushStorage: () => ipcRenderer.send("flush-storage"),
  logError: (text) => ipcRenderer.send("log-error", text),
  retryEngine: () => ipcRenderer.send("retry-engine"),
  showWorkspace: () => ipcRenderer.send("show-workspace"),
  saveLog: () => ipcRenderer.send("save-log"),
  // A file that a script has made up has no path.
  addDroppedModel: (file) => ipcRenderer.invoke("add-dropped-model", webUtils.getPathForFile(file)),
  openModel: () => ipcRenderer.invoke("open-model"),
  exportStudy: (study, trips, format) => ipcRenderer.invoke("export-study", study, trips, format),
  saveStudy: (study, kind, name) => ipcRenderer.invoke("save-study", study, kind, name),
  saveFile: (name, bytes) => ipcRenderer.invoke("save-file", name, bytes),
};
contextBridge.exposeInMainWorld("desktop", bridge);

// A port cannot cross the context bridge, so events are posted to the page.
ipcRenderer.on("desktop-event", ({ ports }, event: DesktopEvent) => {
  window.postMessage(event, window.location.origin, ports);
});
