import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import type { Api } from "../engine/api/api.ts";
import { InputError, messageOf, settle, type Settled } from "../engine/errors.ts";
import { BUNDLE_ENDING, endingOf, MODEL_ENDING, type OpenedFile } from "./bridge.ts";
import type { MainWindow } from "./window.ts";

/** The file goes to the page in one message. */
const LARGEST_HANDED_BYTES = 100e6;

async function open(path: string, api: Api): Promise<OpenedFile> {
  const name = basename(path);
  const ending = endingOf(name);
  const refuse = (error: unknown): never => {
    throw new InputError("bad-file", `${name} cannot be read: ${messageOf(error)}`);
  };
  const found = await stat(path).catch(refuse);
  if (!found.isFile()) throw new InputError("bad-file", `${name} is not a file.`);
  if (ending === MODEL_ENDING) return { kind: "model", reference: await api("addModel", { model: path }) };
  if ([BUNDLE_ENDING, "zip"].includes(ending))
    return { kind: "bundle", bundle: await api("openBundleFile", { file: path }) };
  if (found.size > LARGEST_HANDED_BYTES) {
    throw new InputError(
      "bad-file",
      `${name} has over ${LARGEST_HANDED_BYTES / 1e6} MB. If it holds data, drop it on the window or choose it on the Data page.`,
    );
  }
  return { kind: "other", name, bytes: await readFile(path).catch(refuse) };
}

/** Opens files that the user named in the Open dialog, in the file manager or on the command line. */
export async function openFiles(paths: string[], window: MainWindow, api: Api): Promise<void> {
  if (paths.length === 0) return;
  window.tell({ type: "opening-files" });
  const files: Settled<OpenedFile>[] = [];
  for (const path of paths) files.push(await settle(() => open(path, api)));
  window.tell({ type: "files", files });
}
