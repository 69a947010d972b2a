import { program } from "../../engine/hosts/cli/program.ts";
import type { Page } from "./pages.ts";

export const SUBCOMMANDS = program.commands.map((command) => command.name());

/** Running text shows a command as code that begins with one of these, or with a subcommand and its arguments. */
const INLINE = /^((populace|npm|npx|node|sudo|git|tar|chmod) |\.ci\/run$)/;
const MERE_PREFIX = /populace( --)?( COMMAND| …)?$/;
const SHELLS = ["sh", "bash", "shell", "console", "powershell"];
const HERE_DOCUMENT = /<<'?(\w+)/;
const THE_PROGRAM = /^(?:\w+=\S* )*(?:populace|npm run -s populace --) (.*)/s;

export interface Shown {
  text: string;
  /** Commands of one block follow each other in one terminal. One in running text has none. */
  block: number | null;
}

/** Each with its continued lines and its here-document, and without a comment. */
function commandsOfBlock(code: string): string[] {
  const lines = code.replaceAll(/\s*\\\n\s*/g, " ").split("\n");
  const commands: string[] = [];
  while (lines.length > 0) {
    const first = lines.shift()!.replace(/(^|\s+)#.*/, "");
    const end = HERE_DOCUMENT.exec(first)?.[1];
    const rest = end === undefined ? [] : lines.splice(0, lines.indexOf(end) + 1);
    if (first !== "") commands.push([first, ...rest].join("\n"));
  }
  return commands;
}

/** A synopsis such as `run TEMPLATE|FILE` or `resume [STUDY]` stands for each of its forms. */
function formsOf(synopsis: string): string[] {
  const [choice, optional] = /\[([^\]]+)\]|\b[\w-]+(?:\|[\w-]+)+/.exec(synopsis) ?? [];
  if (choice === undefined) return [synopsis.trim()];
  const options = optional === undefined ? choice.split("|") : ["", optional];
  return options.flatMap((option) => formsOf(synopsis.replace(choice, option)));
}

function commandsOfSpan(code: string): string[] {
  const [first, ...others] = code.split(" ");
  if (SUBCOMMANDS.includes(first!) && others.length > 0) return formsOf(`populace ${code}`);
  return INLINE.test(code) && !MERE_PREFIX.test(code) ? formsOf(code) : [];
}

export function commandsIn({ tokens }: Page): Shown[] {
  return tokens.flatMap((token, block): Shown[] => {
    if (token.type === "codespan") return commandsOfSpan(token.text).map((text) => ({ text, block: null }));
    if (token.type !== "code" || !SHELLS.includes(token.lang ?? "")) return [];
    return commandsOfBlock(token.text).map((text) => ({ text, block }));
  });
}

/** What follows the program's name, if it is a command of Populace. */
export const argumentsOf = (command: string) => THE_PROGRAM.exec(command)?.[1];
