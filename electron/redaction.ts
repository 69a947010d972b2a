import { pathToFileURL } from "node:url";

const LONGEST_LINE = 400;
const MOST_LINES = 40;
/** A shorter value would also be found where it is no secret. */
const SHORTEST_SECRET = 4;
const SECRET_NAME = "key|token|password|passwd|secret|authorization";
const HIDDEN = "[hidden]";

const PATTERNS: [RegExp, string][] = [
  // The user and password in an address, and its query.
  [/(:\/\/)[^\s/]*@/g, `$1${HIDDEN}@`],
  [/(:\/\/[^\s?]*\?)\S+/g, `$1${HIDDEN}`],
  [/\b(bearer|basic(?! incomes?\b)) \S+/gi, `$1 ${HIDDEN}`],
  [new RegExp(`((?:${SECRET_NAME})["']?\\s*[=:]\\s*)("[^"]*"|'[^']*'|\\S+)`, "gi"), `$1${HIDDEN}`],
  [/\b(sk-|hf_)[\w-]{8,}/g, HIDDEN],
];

/** An error quotes what it could not take, which may be a prompt or a persona. A quotation may be cut off. */
const QUOTATION = /"(?:[^"\\]|\\.)*"?|“[^”]*”?|`[^`]*`?|(?<!\w)'(?:[^'\\]|\\.|'(?=\w))*'?/gs;
/** Such as the name of a property, a module or a file. */
const ONE_WORD = /^.[!-~]{0,200}.$/;

export function secretsIn(environment: NodeJS.ProcessEnv): string[] {
  const isSecret = new RegExp(SECRET_NAME, "i");
  return Object.entries(environment).flatMap(([name, value]) => (value && isSecret.test(name) ? value : []));
}

/** Takes out of a log's entry whatever could be private, and bounds its size. */
export function redact(entry: string, home: string, secrets: Iterable<string>): string {
  let text = entry;
  for (const secret of secrets) if (secret.length >= SHORTEST_SECRET) text = text.replaceAll(secret, HIDDEN);
  const spellings = [
    pathToFileURL(home).href,
    home,
    home.replaceAll("\\", "/"),
    home.replaceAll("\\", "\\\\"),
  ];
  if (home.length > 1) for (const spelling of spellings) text = text.replaceAll(spelling, "~");
  text = text.slice(0, MOST_LINES * LONGEST_LINE);
  for (const [pattern, replacement] of PATTERNS) text = text.replace(pattern, replacement);
  return text
    .replace(QUOTATION, (quoted) => (ONE_WORD.test(quoted) ? quoted : "[text]"))
    .split("\n", MOST_LINES)
    .map((line) => line.slice(0, LONGEST_LINE))
    .join("\n");
}
