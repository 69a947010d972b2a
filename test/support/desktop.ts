import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { _electron, expect, type ElectronApplication, type Locator, type Page } from "@playwright/test";
import { SANDBOX_FLAGS } from "../../electron/locate.ts";
import { newFolder, ROOT } from "./files.ts";

const SETTLING_MILLISECONDS = 1000;
export const SOFTWARE_GRAPHICS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
/** Only WebGL then goes through SwiftShader, which takes far longer over a page than plain software drawing. */
export const PLAIN_DRAWING = "--disable-gpu-compositing";

export interface Desktop {
  app: ElectronApplication;
  page: Page;
  /** Holds the workspace, the downloads and whatever the test saves. */
  folder: string;
  /** Errors that the page threw or logged, such as breaches of its content policy. */
  errors: string[];
  /** Makes the next native dialogs answer with this path, as if the user had picked it. */
  pick: (path: string) => Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

interface Options {
  env?: Record<string, string>;
  folder?: string;
  /** Named on the command line. */
  files?: string[];
  /** A benchmark composites and animates the window as a user's is. A test saves that time. */
  isTimed?: boolean;
}

/** The arguments and environment of an app that keeps everything in `folder`. */
export function commandFor(folder: string, { env, files = [], isTimed }: Options = {}) {
  return {
    args: [
      ROOT,
      ...SOFTWARE_GRAPHICS,
      ...(isTimed ? [] : [PLAIN_DRAWING]),
      ...SANDBOX_FLAGS,
      `--user-data-dir=${join(folder, "profile")}`,
      ...files,
    ],
    env: {
      ...(process.env as Record<string, string>),
      POPULACE_WORKSPACE: join(folder, "workspace"),
      POPULACE_MODELS: join(folder, "models"),
      ...env,
    },
  };
}

export async function launch(options: Options = {}): Promise<Desktop> {
  const { folder = newFolder(), isTimed } = options;
  const app = await _electron.launch({
    executablePath: process.env.TEST_ELECTRON,
    ...commandFor(folder, options),
    chromiumSandbox: SANDBOX_FLAGS.length === 0,
  });
  const page = await app.firstWindow();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  if (!isTimed) await page.emulateMedia({ reducedMotion: "reduce" });

  const pick = (path: string) =>
    app.evaluate(({ dialog }, picked) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [picked] });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: picked });
    }, path);
  const quit = async () => {
    // A study may still be running, and the app would then ask first. It may also have quit already.
    await app
      .evaluate(({ dialog }) => {
        dialog.showMessageBox = async () => ({ response: 0, checkboxChecked: false });
      })
      .catch(() => undefined);
    await app.close();
  };
  return { app, page, folder, errors, pick, [Symbol.asyncDispose]: quit };
}

export async function choose(page: Page, label: string, option: string): Promise<void> {
  await page.getByRole("combobox", { name: label }).first().click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

/** From the first screen to the form. */
export async function setUpWithRules(page: Page, template = "Polarization"): Promise<void> {
  await page.getByRole("button", { name: "Try with rules" }).click();
  await page.getByRole("region", { name: template }).getByRole("button", { name: "Set up" }).click();
}

/** Returns the path of the saved file. */
export async function exportChart(
  { page, pick }: Desktop,
  chart: string | RegExp,
  format: string,
): Promise<string> {
  // The notice of an earlier export may still show, so no two exports share a path.
  const path = join(newFolder(), `chart.${format.toLowerCase()}`);
  await pick(path);
  await page.getByRole("region", { name: chart }).getByRole("button", { name: "Export" }).click();
  await page.getByRole("menuitem", { name: format }).click();
  await expect(page.getByText(`Saved ${path}`)).toBeVisible();
  return path;
}

/** Saves a picture for the manual, where `TEST_PICTURES` names a folder. */
export async function shoot(what: Page | Locator, name: string): Promise<void> {
  const folder = process.env.TEST_PICTURES;
  if (folder === undefined) return;
  await delay(SETTLING_MILLISECONDS);
  await what.screenshot({ path: join(folder, `${name}.png`) });
}
