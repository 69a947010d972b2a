import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { app, net, protocol, session, type Session, type WebContents, type WebFrameMain } from "electron";
import { securityHeaders } from "../engine/hosts/content-policy.ts";
import { RENDERER_FOLDER } from "../engine/installation.ts";
import { CHROMIUM_NOTICES_URL } from "./bridge.ts";
import { showChromiumNotices } from "./chromium-notices.ts";
import { documentAt } from "./document-window.ts";

const SCHEME = "app";
const PAGE_HOST = "populace";
const ORIGIN = `${SCHEME}://${PAGE_HOST}`;
export const PAGE_URL = `${ORIGIN}/index.html`;

/** Must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

async function pageFile({ host, pathname }: URL): Promise<Response | undefined> {
  const path = join(RENDERER_FOLDER, pathname);
  if (host !== PAGE_HOST || !path.startsWith(RENDERER_FOLDER + sep)) return undefined;
  return net.fetch(pathToFileURL(path).href).catch(() => undefined);
}

async function respond({ url }: Request): Promise<Response> {
  const found = documentAt(url) ?? (await pageFile(new URL(url)));
  if (found === undefined) return new Response("Not found", { status: 404 });
  return new Response(found.body, {
    headers: { ...Object.fromEntries(found.headers), ...securityHeaders("'none'") },
  });
}

function restrictSession(restricted: Session): void {
  restricted.setPermissionRequestHandler((_page, _permission, answer) => answer(false));
  restricted.setPermissionCheckHandler(() => false);
  // The spell checker would download dictionaries, and nothing may leave the machine unasked.
  restricted.setSpellCheckerLanguages([]);
}

function restrictContents(contents: WebContents): void {
  contents.on("will-frame-navigate", (event) => event.preventDefault());
  contents.on("will-attach-webview", (event) => event.preventDefault());
  contents.setWindowOpenHandler(({ url }) => {
    if (url === CHROMIUM_NOTICES_URL) showChromiumNotices(contents);
    return { action: "deny" };
  });
}

/** Holds for every window and session that is made afterwards. */
export function secureSession(): void {
  protocol.handle(SCHEME, respond);
  restrictSession(session.defaultSession);
  app.on("session-created", restrictSession);
  app.on("web-contents-created", (_event, contents) => restrictContents(contents));
}

export function isOwnPage(frame: WebFrameMain | null): boolean {
  return frame?.origin === ORIGIN && frame.parent === null;
}
