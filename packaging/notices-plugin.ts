import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import type { Notice, Notices } from "../engine/notices.ts";
import { dataNotices } from "./data-notices.ts";
import { installedFolder, noticeOfPackage, packageOfModule, withDependencies } from "./package-notices.ts";

const ROOT = join(import.meta.dirname, "..");
/** Shipped as they are, with all that they depend on. */
const NATIVE = ["better-sqlite3", "node-llama-cpp"];
/** Published with its dependencies already inside, so the bundler does not see them. */
const PREBUNDLED = ["maplibre-gl"];
const CHROMIUM =
  "Electron contains Chromium, Node.js, FFmpeg and their libraries. Their notices are in LICENSES.chromium.html, which is installed with the desktop app.";
const RULE = `\n\n${"-".repeat(80)}\n\n`;

const read = (path: string) => readFileSync(join(ROOT, path), "utf8").trim();
const folderOf = (name: string) => installedFolder(name, ROOT)!;

/** What is compiled into the native packages, whose own licence files do not cover it. */
function compiledNotices(): Notice[] {
  const { tag } = JSON.parse(read("node_modules/node-llama-cpp/llama/llama.cpp.info.json")) as {
    tag: string;
  };
  const sqlite = /#define SQLITE_VERSION +"(.+)"/.exec(
    read("node_modules/better-sqlite3/deps/sqlite3/sqlite3.h"),
  )![1]!;
  const inLlama = (name: string, version: string) => ({
    name,
    version,
    licence: "MIT",
    text: read(`packaging/licences/${name}.txt`),
  });
  return [
    inLlama("llama.cpp", tag),
    inLlama("cpp-httplib", `in llama.cpp ${tag}`),
    inLlama("nlohmann-json", `in llama.cpp ${tag}`),
    { name: "SQLite", version: sqlite, licence: "blessing", text: "SQLite is in the public domain." },
  ];
}

function softwareNotices(bundled: Set<string>): Notice[] {
  const electron = noticeOfPackage(folderOf("electron"));
  const folders = [...bundled, ...withDependencies([...NATIVE, ...PREBUNDLED].map(folderOf))];
  const all = [
    ...folders.map(noticeOfPackage),
    { ...electron, text: `${electron.text}\n\n${CHROMIUM}` },
    ...compiledNotices(),
  ];
  const distinct = new Map(all.map((notice) => [`${notice.name} ${notice.version}`, notice]));
  return [...distinct.keys()].sort((a, b) => a.localeCompare(b, "en")).map((key) => distinct.get(key)!);
}

function asText({ program, data, software }: Notices): string {
  const entry = ({ name, version, licence, text }: Notice) => `${name} ${version} (${licence})\n\n${text}`;
  const aboutData = data.map(({ title, paragraphs, licences }) =>
    [title, ...paragraphs, ...licences.map(({ text }) => text)].join("\n\n"),
  );
  return `${[entry(program), ...aboutData, ...software.map(entry)].join(RULE)}\n`;
}

/** Notes each package that ends up in a bundle, and after the last one writes the notices to `dist`. */
export function noticesPlugin(): Plugin {
  const bundled = new Set<string>();
  return {
    name: "populace:notices",
    sharedDuringBuild: true,
    renderChunk(_code, { moduleIds }) {
      for (const folder of moduleIds.map(packageOfModule)) if (folder !== undefined) bundled.add(folder);
    },
    async buildApp(builder) {
      for (const environment of Object.values(builder.environments)) await builder.build(environment);
      const notices: Notices = {
        version: 1,
        program: noticeOfPackage(ROOT),
        data: dataNotices(join(ROOT, "assets")),
        software: softwareNotices(bundled),
      };
      writeFileSync(join(ROOT, "dist/notices.json"), JSON.stringify(notices));
      writeFileSync(join(ROOT, "dist/NOTICES.txt"), asText(notices));
    },
  };
}
