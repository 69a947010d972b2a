import type { StreamName } from "./settings.ts";

/** Of topics and payloads. Fields may be added within a version. */
export const PROTOCOL_VERSION = 1;

export const REQUEST_KINDS = ["message", "interview", "survey"] as const;
export type RequestKind = (typeof REQUEST_KINDS)[number];

/** Takes the replies to requests with no usable id. No id can begin so. */
const NO_ID = "_invalid";

export const payloadOf = (fields: object) => JSON.stringify({ version: PROTOCOL_VERSION, ...fields });

/** Ids are percent-encoded, so that none can add a level or a wildcard. */
export function topicsUnder(prefix: string) {
  const root = `${prefix}/v${PROTOCOL_VERSION}`;
  return {
    root,
    bridge: `${root}/bridge`,
    test: `${root}/test`,
    ofRun: (run: string, part: StreamName | "status") => `${root}/runs/${encodeURIComponent(run)}/${part}`,
    requests: `${root}/requests/+`,
    reply: (id: string | null) => `${root}/replies/${encodeURIComponent(id ?? NO_ID)}`,
  };
}

export type Topics = ReturnType<typeof topicsUnder>;
