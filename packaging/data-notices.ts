import { globSync, readFileSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import type { DataNotice } from "../engine/notices.ts";

/** A paragraph of Markdown as one line of text, without its links, code marks and emphasis. */
function plain(markdown: string): string {
  return markdown
    .replace(/^#+ /, "")
    .replaceAll(/\[([^\]]+)\]\([^)]+\)/g, "$1")
    .replaceAll(/`|\b_|_\b/g, "")
    .replaceAll(/\s+/g, " ");
}

function readNotice(path: string): DataNotice {
  const [title = "", ...paragraphs] = readFileSync(path, "utf8")
    .trim()
    .split(/\r?\n\r?\n/)
    .map(plain);
  const licences = globSync("LICENSE-*", { cwd: dirname(path) }).map((file) => ({
    name: basename(file, extname(file)).replace("LICENSE-", ""),
    text: readFileSync(join(dirname(path), file), "utf8").trim(),
  }));
  return { title, paragraphs, licences };
}

/** One for each NOTICE.md under the folder. */
export function dataNotices(assets: string): DataNotice[] {
  return globSync("**/NOTICE.md", { cwd: assets })
    .sort()
    .map((file) => readNotice(join(assets, file)));
}
