import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { app, type BrowserWindow } from "electron";
import type { Api } from "../engine/api/api.ts";
import { openDocument } from "./document-window.ts";

/** Prints the HTML report in a hidden window that runs no script. Its style sheet sets the page. */
export async function writeReportPdf(api: Api, study: string, file: string) {
  const folder = await mkdtemp(join(app.getPath("temp"), "populace-"));
  let window: BrowserWindow | undefined;
  try {
    const report = await api("writeStudyFile", { study, kind: "report", file: join(folder, "report.html") });
    window = await openDocument(report.file, { show: false });
    const options = {
      preferCSSPageSize: true,
      printBackground: true,
      generateTaggedPDF: true,
      generateDocumentOutline: true,
    };
    await writeFile(file, await window.webContents.printToPDF(options));
    return { ...report, file };
  } finally {
    window?.destroy();
    await rm(folder, { recursive: true, force: true });
  }
}
