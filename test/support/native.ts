import { expect, type ElectronApplication, type Page } from "@playwright/test";

/** `null` if the menus have no item under these labels. */
function reach(app: ElectronApplication, labels: string[], isClicked: boolean): Promise<boolean | null> {
  return app.evaluate(
    ({ Menu }, wanted) => {
      let items = Menu.getApplicationMenu()!.items;
      let found;
      for (const label of wanted.labels) {
        found = items.find((item) => item.label.replace(/^&/, "") === label);
        items = found?.submenu?.items ?? [];
      }
      if (found?.enabled && wanted.isClicked) found.click();
      return found?.enabled ?? null;
    },
    { labels, isClicked },
  );
}

export const isEnabled = (app: ElectronApplication, ...labels: string[]) => reach(app, labels, false);

/** Waits until the item is enabled. */
export async function chooseFromMenu(app: ElectronApplication, ...labels: string[]): Promise<void> {
  await expect.poll(() => reach(app, labels, true), labels.join(" → ")).toBe(true);
}

/** Through Chromium's own input, so that the files have their paths as they do from a file manager. */
export async function drop(page: Page, ...files: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    if (type === "drop") await expect(page.getByText("Drop to open")).toBeVisible();
    await session.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  }
  await session.detach();
}

/** Returns the id of the process that it ended, which is never `spared`. */
export async function killEngine(app: ElectronApplication, spared?: number): Promise<number> {
  let engine: number | undefined;
  await expect(async () => {
    const processes = await app.evaluate((electron) => electron.app.getAppMetrics());
    engine = processes.find(({ name, pid }) => name === "Populace engine" && pid !== spared)?.pid;
    expect(engine).toBeGreaterThan(0);
  }).toPass({ intervals: [50] });
  process.kill(engine!, "SIGKILL");
  return engine!;
}

interface Outside {
  questions: string[];
  notifications: Electron.Notification[];
  awake: number;
  progress: number;
  answer: number;
}

/** Stands in for what a virtual display lacks, and for a user who is in another window. */
export async function watchOutside(app: ElectronApplication) {
  return app.evaluateHandle(({ BrowserWindow, dialog, Notification, powerSaveBlocker }) => {
    const outside: Outside = { questions: [], notifications: [], awake: 0, progress: -1, answer: 1 };
    dialog.showMessageBox = async (...given: unknown[]) => {
      outside.questions.push((given.at(-1) as { message: string }).message);
      return { response: outside.answer, checkboxChecked: false };
    };
    Notification.isSupported = () => true;
    Notification.prototype.show = function (this: Electron.Notification) {
      outside.notifications.push(this);
    };
    powerSaveBlocker.start = () => ++outside.awake;
    powerSaveBlocker.stop = () => outside.awake-- > 0;
    const window = BrowserWindow.getAllWindows()[0]!;
    window.isFocused = () => false;
    window.setProgressBar = (share) => void (outside.progress = share);
    return outside;
  });
}
