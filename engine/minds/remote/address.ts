import { InputError } from "../../errors.ts";

const REFERENCE_PREFIX = "server:";
const LONGEST_SLUG = 40;
const HASH_SHOWN = 6;
const VERSION_SEGMENT = /\/v\d[a-z\d]*(\/|$)/i;

/** A study names a server's model by such a reference, and never by its address. */
export const isServerReference = (model: string) => model.startsWith(REFERENCE_PREFIX);

export const isAddress = (model: string) => /^\s*https?:/i.test(model);

export function referenceFor(name: string, sha256: string): string {
  const words = name.toLowerCase().match(/[a-z\d.]+/g) ?? ["model"];
  return `${REFERENCE_PREFIX}${words.join("-").slice(0, LONGEST_SLUG)}-${sha256.slice(0, HASH_SHOWN)}`;
}

/** For a server that this workspace does not know. */
export const nameInReference = (reference: string) =>
  reference.slice(REFERENCE_PREFIX.length).replace(/-[\da-f]{6}$/, "");

/** A server may call its model by the path of the file, which often has a user's name in it. */
export function shortName(served: string): string {
  const isPath = /^([a-z]:|~|\.{1,2})?[/\\]|\.gguf$/i.test(served);
  return (isPath ? served.split(/[/\\]/).findLast(Boolean) : served)?.replace(/\.gguf$/i, "") || "model";
}

/** No error repeats the text, since it may hold a key. */
function parse(text: string): URL {
  const url = URL.parse(text.trim());
  if (url === null || !["http:", "https:"].includes(url.protocol)) {
    throw new InputError(
      "bad-server-address",
      "A server's address starts with http:// or https://, as in http://localhost:8080.",
    );
  }
  if (url.username !== "" || url.password !== "" || url.search !== "" || url.hash !== "") {
    throw new InputError(
      "bad-server-address",
      "A server's address must not hold a name, a password, a ? or a #, since it is saved as it is. Give the key by itself.",
    );
  }
  return url;
}

/** Where the API may be, likeliest first. An address may leave out /v1, or go on to /chat/completions. */
export function basesOf(address: string): string[] {
  const { origin, pathname } = parse(address);
  const path = pathname.replace(/(\/chat\/completions|\/models)?\/*$/, "");
  return VERSION_SEGMENT.test(path) ? [origin + path] : [`${origin}${path}/v1`, origin + path];
}

export const originOf = (address: string) => parse(address).origin;
export const hostOf = (address: string) => parse(address).host;

export const isLoopback = (address: string) =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(parse(address).hostname);

/** Whether others on the network could read what is sent. */
export const isInTheClear = (address: string) => parse(address).protocol === "http:" && !isLoopback(address);
