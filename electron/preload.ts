import { contextBridge, ipcRenderer } from "electron";
import type { DesktopBridge, EnginePortMessage } from "./bridge.ts";

const bridge: DesktopBridge = {
  connect: () => ipcRenderer.send("connect"),
  openModel: () => ipcRenderer.invoke("open-model"),
  exportStudy: (study, trips, format) => ipcRenderer.invoke("export-study", study, trips, format),
  saveStudy: (study, kind, name) => ipcRenderer.invoke("save-study", study, kind, name),
  saveFile: (name, bytes) => ipcRenderer.invoke("save-file", name, bytes),
};
contextBridge.exposeInMainWorld("desktop", bridge);

// A port cannot cross the context bridge, so it is posted to the page.
ipcRenderer.on("engine-port", ({ ports }, message: EnginePortMessage) => {
  window.postMessage(message, window.location.origin, ports);
});
