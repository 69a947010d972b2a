import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { dialog, type BrowserWindow } from "electron";
import { z } from "zod";
import type { Api } from "../engine/api/api.ts";
import { InputError } from "../engine/errors.ts";
import { BUNDLE_ENDING, endingOf, MODEL_ENDING, STUDY_ENDING } from "./bridge.ts";
import { offer } from "./page-calls.ts";
import { writeReportPdf } from "./report-pdf.ts";

const plainName = z.string().regex(/^\w[\w.-]{0,199}$/);

const TYPE_NAMES: Record<string, string> = {
  [STUDY_ENDING]: "Populace study",
  [BUNDLE_ENDING]: "Populace bundle",
};

/** A folder of its own, so that an export never replaces the user's files. */
function unusedFolder(parent: string, name: string): string {
  let folder = join(parent, name);
  for (let copy = 2; existsSync(folder); copy++) folder = join(parent, `${name}-${copy}`);
  return folder;
}

/** `null` if the dialog is dismissed. */
export async function askWhereToSave(window: BrowserWindow, name: unknown): Promise<string | null> {
  const defaultPath = plainName.parse(name);
  const extension = extname(defaultPath).slice(1);
  const filters = [{ name: TYPE_NAMES[extension] ?? extension.toUpperCase(), extensions: [extension] }];
  const { canceled, filePath } = await dialog.showSaveDialog(window, { defaultPath, filters });
  return canceled ? null : filePath;
}

export async function askWhatToOpen(window: BrowserWindow): Promise<string[]> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title: "Open a study, a bundle or a model",
    properties: ["openFile", "multiSelections"],
    filters: [
      {
        name: "Studies, bundles and models",
        extensions: [STUDY_ENDING, "json", BUNDLE_ENDING, "zip", MODEL_ENDING],
      },
      { name: "All files", extensions: ["*"] },
    ],
  });
  return filePaths;
}

export function offerDialogs(api: Api): void {
  offer("open-model", async (window) => {
    const filters = [{ name: "GGUF models", extensions: [MODEL_ENDING] }];
    const { filePaths } = await dialog.showOpenDialog(window, {
      title: "Open a model",
      properties: ["openFile"],
      filters,
    });
    return filePaths[0] === undefined ? null : api("addModel", { model: filePaths[0] });
  });

  // The path is from the preload script, which reads it off a file that the user dropped.
  offer("add-dropped-model", async (_window, path) => {
    if (typeof path !== "string" || endingOf(path) !== MODEL_ENDING)
      throw new InputError("bad-call", "Only a GGUF file on this computer can be added as a model.");
    return api("addModel", { model: path });
  });

  offer("export-study", async (window, id, run, format) => {
    const study = plainName.parse(id);
    const trips = plainName.optional().parse(run);
    const { filePaths } = await dialog.showOpenDialog(window, {
      title: "Choose where to put the export's folder",
      buttonLabel: "Export here",
      properties: ["openDirectory", "createDirectory"],
    });
    return filePaths[0] === undefined
      ? null
      : api("exportStudy", {
          study,
          trips,
          format: format as never,
          folder: unusedFolder(filePaths[0], trips ?? study),
        });
  });

  offer("save-study", async (window, id, kind, name) => {
    const study = plainName.parse(id);
    const file = await askWhereToSave(window, name);
    if (file === null) return null;
    return kind === "pdf"
      ? writeReportPdf(api, study, file)
      : api("writeStudyFile", { study, kind: kind as never, file });
  });

  offer("save-file", async (window, name, bytes) => {
    const content = z.instanceof(Uint8Array).parse(bytes);
    const file = await askWhereToSave(window, name);
    if (file !== null) await writeFile(file, content);
    return file;
  });
}
