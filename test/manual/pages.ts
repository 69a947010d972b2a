import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { marked, type MarkedToken } from "marked";
import { ROOT } from "../support/files.ts";

export interface Page {
  /** From the top of the checkout. */
  path: string;
  text: string;
  /** In the order of the page, with those inside tables and lists. */
  tokens: MarkedToken[];
}

export function readPage(path: string): Page {
  const text = readFileSync(join(ROOT, path), "utf8");
  const tokens: MarkedToken[] = [];
  void marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token as MarkedToken));
  return { path, text, tokens };
}

export const readManual = () =>
  ["README.md", ...globSync("docs/*.md", { cwd: ROOT }).sort()].map((path) =>
    readPage(path.replaceAll("\\", "/")),
  );

export const tokensOf = <Type extends MarkedToken["type"]>({ tokens }: Page, type: Type) =>
  tokens.filter((token): token is Extract<MarkedToken, { type: Type }> => token.type === type);

/** The line that the page on adding a system has its reader add. */
export const registryLineIn = (page: Page) =>
  tokensOf(page, "code").find(({ text }) => text.startsWith("export { adoption }"))!.text;
