import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { app, safeStorage } from "electron";
import type { Vault } from "../engine/connections/secrets.ts";
import { keepOutOfLog } from "./log.ts";

const OWNER_ONLY = 0o600;

const folder = () => join(app.getPath("userData"), "secrets-1");
const pathOf = (name: string) => join(folder(), hash("sha256", name));

/** A file for each secret, in the user's profile, encrypted with a key from the system's keyring. */
export const vault: Vault = {
  isSecure: async () =>
    safeStorage.isEncryptionAvailable() &&
    (process.platform !== "linux" || safeStorage.getSelectedStorageBackend() !== "basic_text"),

  async read(name) {
    if (!existsSync(pathOf(name))) return undefined;
    const sealed = await readFile(pathOf(name));
    try {
      const secret = safeStorage.decryptString(sealed);
      keepOutOfLog(secret);
      return secret;
    } catch {
      // The keyring is locked or was reset, so the user is asked for the secret again.
      return undefined;
    }
  },

  async write(name, secret) {
    if (secret === null) return rm(pathOf(name), { force: true });
    keepOutOfLog(secret);
    await mkdir(folder(), { recursive: true });
    await writeFile(pathOf(name), safeStorage.encryptString(secret), { mode: OWNER_ONLY });
  },
};
