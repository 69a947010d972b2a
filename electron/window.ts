import { EventEmitter } from "node:events";
import { join } from "node:path";
import { app, BrowserWindow, dialog, nativeTheme, screen, type Event } from "electron";
import { assetPath } from "../engine/installation.ts";
import type { DesktopEvent } from "./bridge.ts";
import { offerContextMenu } from "./context-menu.ts";
import { log } from "./log.ts";
import { hear, post } from "./page-calls.ts";
import { PAGE_URL } from "./page-session.ts";
import { placeWindow } from "./placement.ts";
import type { Preferences } from "./preferences.ts";

const LEAST_SIZE = { width: 1000, height: 600 };
const MOVING_MILLISECONDS = 500;
const CRASH_MEMORY_MILLISECONDS = 60_000;
const MOST_RELOADS = 2;

interface Events {
  /** The user is closing it, which a listener may prevent. */
  closing: [Event];
  /** Its page is gone, and another may follow. */
  emptied: [];
  sessionEnding: [];
}

/** The app's one window. On macOS it can be closed and opened again while the app goes on. */
export class MainWindow extends EventEmitter<Events> {
  readonly #preferences: Preferences;
  readonly #heldBack: DesktopEvent[] = [];
  #window: BrowserWindow | undefined;
  #isListening = false;
  #crashedAt: number[] = [];

  constructor(preferences: Preferences) {
    super();
    this.#preferences = preferences;
    hear("listen", (_input, page) => {
      this.#isListening = true;
      for (const event of this.#heldBack.splice(0)) post(page, event);
    });
  }

  get current(): BrowserWindow | undefined {
    return this.#window;
  }

  /** Opens it, or brings it to the front. */
  show(): BrowserWindow {
    if (this.#window === undefined) return (this.#window = this.#create());
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.show();
    return this.#window;
  }

  /** Waits for a page that listens. */
  tell(event: DesktopEvent): void {
    if (this.#window && this.#isListening) post(this.#window.webContents, event);
    else this.#heldBack.push(event);
  }

  go(path: string): void {
    this.show();
    this.tell({ type: "go", path });
  }

  #create(): BrowserWindow {
    const { bounds, isMaximized } = this.#preferences.values;
    const displays = [screen.getPrimaryDisplay(), ...screen.getAllDisplays()];
    const workAreas = displays.map(({ workArea }) => workArea);
    const window = new BrowserWindow({
      ...placeWindow(bounds, workAreas),
      minWidth: LEAST_SIZE.width,
      minHeight: LEAST_SIZE.height,
      title: "Populace",
      icon: assetPath("icons", "icon.png"),
      backgroundColor: nativeTheme.shouldUseDarkColors ? "#12161b" : "#f5f6f8",
      webPreferences: {
        preload: join(import.meta.dirname, "preload.cjs"),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    const page = window.webContents;
    void window.loadURL(PAGE_URL);

    if (isMaximized) window.maximize();
    this.#rememberPlace(window);
    offerContextMenu(window);
    page.on("did-start-navigation", ({ isSameDocument, isMainFrame, url }) => {
      if (isMainFrame && !isSameDocument && url.startsWith(PAGE_URL)) this.#forgetPage();
    });
    page.on("render-process-gone", (_event, { reason, exitCode }) => {
      log("error", `The page's process is gone: ${reason}, code ${exitCode}`);
      this.#forgetPage();
      // Electron can crash if a page is loaded from within this event.
      setImmediate(() => void this.#reloadCrashed(window));
    });
    window.on("unresponsive", () => log("warn", "The page does not respond"));
    window.on("session-end", () => this.emit("sessionEnding"));
    window.on("close", (event) => this.emit("closing", event));
    window.on("closed", () => {
      this.#window = undefined;
      this.#forgetPage();
    });
    return window;
  }

  #forgetPage(): void {
    this.#isListening = false;
    this.emit("emptied");
  }

  #rememberPlace(window: BrowserWindow): void {
    let timer: NodeJS.Timeout | undefined;
    const remember = () => {
      clearTimeout(timer);
      if (window.isDestroyed() || window.isMinimized() || window.isFullScreen()) return;
      this.#preferences.change({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() });
    };
    const rememberSoon = () => {
      clearTimeout(timer);
      timer = setTimeout(remember, MOVING_MILLISECONDS);
    };
    window.on("move", rememberSoon).on("resize", rememberSoon).on("close", remember);
  }

  /** The same screen first, then the first screen, in case the screen was the cause. After that the user decides. */
  async #reloadCrashed(window: BrowserWindow): Promise<void> {
    if (window.isDestroyed()) return;
    const now = performance.now();
    const earlier = this.#crashedAt.filter((at) => now - at < CRASH_MEMORY_MILLISECONDS);
    this.#crashedAt = [...earlier, now];
    if (earlier.length >= MOST_RELOADS) {
      const { response } = await dialog.showMessageBox(window, {
        type: "error",
        message: "Populace's window keeps failing.",
        detail: "Studies go on running. Help → Save a log… gives a file to attach to a bug report.",
        buttons: ["Reload the window", "Quit"],
      });
      if (response !== 0) return app.quit();
    }
    const text = "The window stopped unexpectedly and has been reloaded. Studies were not affected.";
    this.tell({ type: "notice", severity: "error", text });
    if (earlier.length === 0) window.webContents.reload();
    else await window.loadURL(PAGE_URL);
  }
}
