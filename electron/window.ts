import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { BrowserWindow, nativeTheme, net, protocol, session, type WebFrameMain } from "electron";
import { securityHeaders } from "../engine/hosts/content-policy.ts";
import { assetPath, RENDERER_FOLDER } from "../engine/installation.ts";

const SCHEME = "app";
const ORIGIN = `${SCHEME}://populace`;

/** Must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

async function pageFile(request: Request): Promise<Response> {
  const path = join(RENDERER_FOLDER, new URL(request.url).pathname);
  const file =
    path.startsWith(RENDERER_FOLDER + sep) &&
    (await net.fetch(pathToFileURL(path).href).catch(() => false as const));
  if (!file) return new Response("Not found", { status: 404 });
  return new Response(file.body, {
    headers: { ...Object.fromEntries(file.headers), ...securityHeaders("'none'") },
  });
}

export function secureSession(): void {
  protocol.handle(SCHEME, pageFile);
  session.defaultSession.setPermissionRequestHandler((_page, _permission, answer) => answer(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // The spell checker would download dictionaries, and nothing may leave the machine unasked.
  session.defaultSession.setSpellCheckerLanguages([]);
}

export function isOwnPage(frame: WebFrameMain | null): boolean {
  return frame?.origin === ORIGIN;
}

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
  window.webContents.setWindowOpenHandler(() => ({ action: "deny" }));
  window.webContents.on("will-navigate", (event) => event.preventDefault());
  void window.loadURL(`${ORIGIN}/index.html`);
}
