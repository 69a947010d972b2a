import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { net, protocol, session, type WebFrameMain } from "electron";
import { securityHeaders } from "../engine/hosts/content-policy.ts";
import { RENDERER_FOLDER } from "../engine/installation.ts";

const SCHEME = "app";
const ORIGIN = `${SCHEME}://populace`;
export const PAGE_URL = `${ORIGIN}/index.html`;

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
