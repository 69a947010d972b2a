import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Notice } from "../engine/notices.ts";

const NOTICE_FILE = /^(licen[cs]e|copying|notice|third.?party)(?!.*\.[cm]?[jt]s$)/i;
const PACKAGE_FOLDER = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/;

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

const manifestIn = (folder: string) =>
  JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Manifest;

/** The package that a bundled module came from. Nothing, for the project's own and the bundler's. */
export function packageOfModule(id: string): string | undefined {
  return id.startsWith("\0") ? undefined : PACKAGE_FOLDER.exec(id.replaceAll("\\", "/"))?.[0];
}

/** Where Node would find the package. Nothing, for an optional one that is for another system. */
export function installedFolder(name: string, from: string): string | undefined {
  const folder = join(from, "node_modules", name);
  if (existsSync(folder)) return realpathSync(folder);
  return dirname(from) === from ? undefined : installedFolder(name, dirname(from));
}

export function withDependencies(folders: string[]): string[] {
  const found = new Set(folders);
  // A set's iterator also visits what is added on the way.
  for (const folder of found) {
    const { dependencies, optionalDependencies } = manifestIn(folder);
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      const installed = installedFolder(name, folder);
      if (installed !== undefined) found.add(installed);
    }
  }
  return [...found];
}

/** Stands in for a licence file that the package's authors left out. */
function statedTerms({ name, license, author }: Manifest): string {
  const credit = (typeof author === "object" ? author.name : author) ?? `the authors of ${name}`;
  const statement = `By ${credit}. The package has no licence file, and states its licence as ${license}.`;
  if (license !== "MIT") return statement;
  const ownLicence = readFileSync(join(import.meta.dirname, "../LICENSE"), "utf8").trim();
  return `${statement}\n\n${ownLicence.slice(ownLicence.indexOf("Permission is"))}`;
}

export function noticeOfPackage(folder: string): Notice {
  const manifest = manifestIn(folder);
  const { name, version, license = "Not stated" } = manifest;
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && NOTICE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  return { name, version, licence: license, text: texts.join("\n\n") || statedTerms(manifest) };
}
