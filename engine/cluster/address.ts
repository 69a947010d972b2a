import { InputError } from "../errors.ts";

export const PASSWORD_VARIABLE = "POPULACE_QUEUE_PASSWORD";
const USUAL_PORT = "6379";

/** All that is needed to reach a queue. */
export interface QueueTarget {
  /** Without the password, so it may be stored and shown. */
  address: string;
  password?: string;
  /** An authority to trust, as PEM, in place of the usual ones. */
  certificate?: string;
}

/** The messages never repeat the text, which may hold a password. */
const badAddress = (problem: string) =>
  new InputError(
    "bad-queue-address",
    `The queue's address ${problem}. Its form is redis://HOST:PORT, or rediss://HOST:PORT with TLS.`,
  );

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw badAddress("has a % in its name or password, which must be written %25");
  }
}

/** Parts the password from an address, and gives each queue one spelling. */
export function parseQueueUrl(text: string): Pick<QueueTarget, "address" | "password"> {
  const trimmed = text.trim();
  const whole = trimmed.includes("://") ? trimmed : `redis://${trimmed}`;
  const url = URL.parse(whole);
  if (url === null || url.hostname === "" || url.search !== "" || url.hash !== "")
    throw badAddress("cannot be read. Any of / ? # in a password must be percent-encoded");
  const scheme = url.protocol.replace("valkey", "redis");
  if (scheme !== "redis:" && scheme !== "rediss:") throw badAddress("is not that of Redis or Valkey");
  const database = /^\/?(\d{0,5})\/?$/.exec(url.pathname)?.[1];
  if (database === undefined) throw badAddress("may end only in the number of a database");

  // Some programs read that word as a password, and others as a user.
  if (url.username !== "" && !/\/\/[^/]*:[^/]*@/.test(whole))
    throw badAddress("has one word before the @. Write :PASSWORD@, USER:@ or USER:PASSWORD@");

  const user = ["", "default"].includes(url.username) ? "" : `${encodeURIComponent(decoded(url.username))}:@`;
  const place = `${url.hostname.toLowerCase()}:${url.port || USUAL_PORT}`;
  return {
    address: `${scheme}//${user}${place}${Number(database) === 0 ? "" : `/${Number(database)}`}`,
    password: url.password === "" ? undefined : decoded(url.password),
  };
}

export function partsOf(address: string) {
  const { protocol, hostname, port, username, pathname } = new URL(address);
  return {
    host: hostname.replace(/^\[(.*)\]$/, "$1"),
    port: Number(port),
    db: Number(pathname.slice(1)),
    username: decodeURIComponent(username) || undefined,
    isTls: protocol === "rediss:",
  };
}
