import type { RequestKind } from "./topics.ts";

const KEPT_REQUESTS = 50;
const LONGEST_DETAIL = 300;

type Fate = "served" | "repeated" | "refused" | "ignored";

export interface LoggedRequest {
  receivedAt: string;
  kind: RequestKind | null;
  id: string | null;
  run: string | null;
  fate: Fate | "waiting";
  detail: string;
}

/** The latest requests from outside with what became of them, and a count of all. */
export class RequestLog {
  readonly counts: Record<Fate, number> = { served: 0, repeated: 0, refused: 0, ignored: 0 };
  /** Newest first. */
  readonly recent: LoggedRequest[] = [];
  onClose: ((request: LoggedRequest) => void) | undefined;

  open(kind: RequestKind | null): LoggedRequest {
    const receivedAt = new Date().toISOString();
    const request: LoggedRequest = { receivedAt, kind, id: null, run: null, fate: "waiting", detail: "" };
    this.recent.unshift(request);
    this.recent.splice(KEPT_REQUESTS);
    return request;
  }

  close(request: LoggedRequest, fate: Fate, detail: string): void {
    request.fate = fate;
    request.detail = detail.length > LONGEST_DETAIL ? `${detail.slice(0, LONGEST_DETAIL)}…` : detail;
    this.counts[fate] += 1;
    this.onClose?.(request);
  }
}
