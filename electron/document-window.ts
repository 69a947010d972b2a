import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { BrowserWindow, type BrowserWindowConstructorOptions } from "electron";

/** HTML by its address, for as long as a window is loading it. */
const documents = new Map<string, Buffer<ArrayBuffer>>();

export function documentAt(url: string): Response | undefined {
  const html = documents.get(url);
  return html && new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

/**
 * A window on an HTML file, with no script and no bridge. The file is served from an origin apart from
 * the page's, because from `file:` it could refer to any other file of the user's.
 */
export async function openDocument(file: string, options: BrowserWindowConstructorOptions) {
  const url = `app://document/${randomUUID()}`;
  documents.set(url, await readFile(file));
  const window = new BrowserWindow({
    ...options,
    webPreferences: { javascript: false, sandbox: true, spellcheck: false },
  });
  try {
    await window.loadURL(url);
    return window;
  } catch (error) {
    window.destroy();
    throw error;
  } finally {
    documents.delete(url);
  }
}
