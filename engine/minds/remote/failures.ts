import { networkFault } from "../../connections/network-faults.ts";
import { messageOf, PopulaceError } from "../../errors.ts";
import { DEFAULTS } from "./settings.ts";

const LONGEST_QUOTE = 300;
/** An endpoint with so many since its last success is taken to be down. */
export const MOST_STRIKES = 8;
const LONGEST_WAIT_SECONDS = 120;

/**
 * What each cause calls for. `strikes` count toward giving an endpoint up, and it first rests for `restMilliseconds`.
 * An endpoint is `out` where only the user can help, and with `request` no other endpoint would do better.
 */
const REMEDIES = {
  "server-refused": { strikes: 1, restMilliseconds: 125 },
  "server-unknown-host": { strikes: 2, restMilliseconds: 250 },
  "server-unreachable": { strikes: 1, restMilliseconds: 125 },
  "server-loading": { strikes: 0.5, restMilliseconds: 500 },
  "server-rate-limit": { strikes: 0.5, restMilliseconds: 250 },
  "server-error": { strikes: 1, restMilliseconds: 125 },
  "server-timeout": { strikes: 3, restMilliseconds: 125 },
  "server-bad-reply": { strikes: 1, restMilliseconds: 10 },
  "server-no-probabilities": { strikes: 1, restMilliseconds: 10 },
  "server-not-an-api": { strikes: 2, restMilliseconds: 125 },
  "server-tls": "out",
  "server-key": "out",
  "server-quota": "out",
  "server-redirect": "out",
  "server-wrong-path": "out",
  "server-unknown-model": "out",
  "server-other-model": "out",
  "server-rejected": "request",
  "prompt-too-long": "request",
} as const;

export class ServerFailure extends PopulaceError {
  readonly remedy: (typeof REMEDIES)[keyof typeof REMEDIES];
  /** How long the server asked to be left alone. */
  readonly waitMilliseconds: number | undefined;

  constructor(code: keyof typeof REMEDIES, message: string, waitMilliseconds?: number) {
    super(code, message);
    this.remedy = REMEDIES[code];
    this.waitMilliseconds = waitMilliseconds;
  }
}

export const isPassing = (error: unknown): error is ServerFailure & { remedy: object } =>
  error instanceof ServerFailure && typeof error.remedy === "object";

/** The milliseconds that a Retry-After header asks for, in seconds or as a date. */
export function retryAfter(header: string | null, now: number): number | undefined {
  if (header === null) return undefined;
  if (/^\d+(\.\d+)?$/.test(header)) return Number(header) * 1000;
  // The oldest of HTTP's formats names no zone, and means GMT.
  const date = /^[A-Z][a-z]{2}/.test(header) ? Date.parse(header.replace(/( GMT)?$/, " GMT")) : NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - now);
}

export const isWebPage = (body: string) => /^\s*</.test(body);

/** What a server says is wrong, from any of the shapes that servers use. */
export function complaintIn(body: string): string {
  if (isWebPage(body)) return "";
  try {
    const { error, message, detail } = JSON.parse(body) as Record<string, unknown>;
    const said = (error as { message?: unknown } | undefined)?.message ?? error ?? message ?? detail ?? "";
    return typeof said === "string" ? said : JSON.stringify(said);
  } catch {
    return body;
  }
}

/** A sentence to add to a message, or nothing. */
export function quoted(complaint: string): string {
  const quote = complaint.replaceAll(/[\s\p{Cc}]+/gu, " ").trim();
  return quote === "" ? "" : ` It said: “${quote.slice(0, LONGEST_QUOTE)}”`;
}

export interface Refusal {
  host: string;
  path: string;
  status: number;
  headers: Headers;
  /** With the key taken out. */
  complaint: string;
  hasKey: boolean;
}

function ofOverload({ host, status, headers, complaint }: Refusal, said: string): ServerFailure {
  // The server's own clock tells how far off its date is.
  const wait = retryAfter(headers.get("retry-after"), Date.parse(headers.get("date") ?? "") || Date.now());
  if (wait !== undefined && wait > LONGEST_WAIT_SECONDS * 1000)
    return new ServerFailure(
      "server-quota",
      `${host} asks for a wait of ${Math.ceil(wait / 1000)} s.${said}`,
    );
  if (status === 429)
    return new ServerFailure("server-rate-limit", `${host} is getting too many requests (429).${said}`, wait);
  if (status === 503 && /loading/i.test(complaint))
    return new ServerFailure("server-loading", `${host} is still loading its model.`, wait);
  return new ServerFailure("server-error", `${host} failed with error ${status}.${said}`, wait);
}

export function failureOfStatus(refusal: Refusal): ServerFailure {
  const { host, path, status, headers, complaint, hasKey } = refusal;
  const said = quoted(complaint);
  if (status < 400) {
    const target = URL.parse(headers.get("location") ?? "")?.origin ?? "another path";
    return new ServerFailure(
      "server-redirect",
      `${host} redirects to ${target}, and nothing is sent on. Give that address if you trust it.`,
    );
  }
  // What a server says about a key often shows a part of it, so that is left out.
  if (status === 401 || status === 403) {
    const problem = hasKey
      ? `does not accept the key (${status}).`
      : `wants a key, and none is set (${status}). Type it in the app, or put it in the server's variable, by default ${DEFAULTS.keyVariable}.`;
    return new ServerFailure("server-key", `${host} ${problem}`);
  }
  if (status === 402 || (status === 429 && /current quota|insufficient/i.test(complaint)))
    return new ServerFailure("server-quota", `The account at ${host} has no credit left (${status}).${said}`);
  if (status >= 500 || status === 429 || status === 408) return ofOverload(refusal, said);
  if (/\bmodel\b.*(not found|not exist)|(unknown|invalid|no such) model/i.test(said))
    return new ServerFailure("server-unknown-model", `${host} does not have this model.${said}`);
  if (status === 404 || status === 405)
    return new ServerFailure(
      "server-wrong-path",
      `${host} has no API at ${path} (${status}). Check the path.`,
    );
  if (status === 413 || /context (size|length|window)|too long/i.test(complaint))
    return new ServerFailure("prompt-too-long", `A prompt is too long for the context at ${host}.${said}`);
  return new ServerFailure("server-rejected", `${host} rejected a request (${status}).${said}`);
}

/** `error` is what `fetch` threw. */
export function failureOfNetwork(host: string, error: unknown): ServerFailure {
  const cause = (error as { cause?: unknown }).cause ?? error;
  const code = (cause as { code?: string }).code ?? messageOf(cause);
  const fault = networkFault(code, host);
  if (fault !== undefined) return new ServerFailure(`server-${fault.kind}`, fault.message);
  if (/CERT|SSL|TLS/.test(code))
    return new ServerFailure("server-tls", `No secure connection to ${host} could be made (${code}).`);
  if (code === "bad port")
    return new ServerFailure("server-wrong-path", `The port of ${host} is reserved for another protocol.`);
  if (code.startsWith("HPE_") || (cause as Error).name === "HTTPParserError")
    return new ServerFailure(
      "server-not-an-api",
      `${host} does not speak HTTP. Check the port, or try https://.`,
    );
  if (/ECONNRESET|EPIPE|UND_ERR_SOCKET|CONTENT_LENGTH/.test(code))
    return new ServerFailure(
      "server-bad-reply",
      `${host} closed the connection before its reply was complete.`,
    );
  if (/TIMEOUT|TIMEDOUT/.test(code))
    return new ServerFailure("server-timeout", `${host} did not answer. A firewall may be in the way.`);
  return new ServerFailure("server-unreachable", `${host} cannot be reached (${code}).`);
}
