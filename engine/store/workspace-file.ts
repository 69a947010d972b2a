import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { InputError, isDamage, PopulaceError } from "../errors.ts";
import { openDatabase, type Connection } from "./database.ts";
import { peekAtHeader } from "./file-header.ts";
import { WORKSPACE_FORMAT } from "./formats.ts";

/** The other tables can be large, and a check of them would hold up the start. */
const CHECKED_TABLES = ["studies", "runs", "settings"];

/** File locks belong to the process, so it must know what it has open. */
const connections = new Map<string, Connection[]>();

const unusable = (folder: string, fault: "damaged" | "missing") =>
  new PopulaceError(
    "damaged-workspace",
    `The workspace ${folder} cannot be opened, because its workspace.sqlite is ${fault}. Nothing in it has been changed. Give the folder another name. Then put a backup of the whole folder in its place, or start with an empty workspace.`,
  );

function isSound(path: string): boolean {
  // A connection that can write moves the log into the file as it closes. One that cannot leaves a new log behind.
  const database = new Database(path, { readonly: existsSync(`${path}-wal`) });
  try {
    const tables = database.prepare<[], string>("SELECT name FROM sqlite_schema").pluck().all();
    return CHECKED_TABLES.filter((table) => tables.includes(table)).every(
      (table) => database.pragma(`quick_check(${table})`, { simple: true }) === "ok",
    );
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  } finally {
    database.close();
  }
}

function hasRunFiles(folder: string): boolean {
  const runs = join(folder, "runs");
  return existsSync(runs) && readdirSync(runs).some((name) => name.endsWith(".sqlite"));
}

function requireUsable(folder: string, path: string): void {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (!size && !hasRunFiles(folder)) return;
  // In a new workspace, the run files would be leftovers and offered for removal.
  if (size === undefined) throw unusable(folder, "missing");
  const header = peekAtHeader(path);
  if (header === undefined) throw unusable(folder, "damaged");
  const { applicationId, migrations } = WORKSPACE_FORMAT;
  if (header.applicationId === applicationId && header.version > migrations.length) {
    throw new InputError(
      "newer-format",
      `The workspace ${folder} was made by a newer Populace. Nothing in it has been changed. Update to open it, or use another folder.`,
    );
  }
  if (!isSound(path)) throw unusable(folder, "damaged");
}

/** Opens a folder's `workspace.sqlite`. One that is newer or damaged is refused before anything is written. */
export function openWorkspaceFile(folder: string): Connection {
  const path = join(realpathSync(folder), "workspace.sqlite");
  const open = (connections.get(path) ?? []).filter((connection) => connection.open);
  if (open.length === 0) requireUsable(folder, path);
  const database = openDatabase(path, WORKSPACE_FORMAT);
  connections.set(path, [...open, database]);
  return database;
}
