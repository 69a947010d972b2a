import { hash } from "node:crypto";
import pLimit from "p-limit";
import { InputError, PopulaceError, toFailure } from "../errors.ts";
import { dayAndTime } from "../kernel/calendar.ts";
import { plural } from "../wording.ts";
import type { Incoming } from "./link.ts";
import type { BridgeMeans } from "./means.ts";
import { answerInterview, answerSurvey } from "./measuring.ts";
import { sendMessage } from "./messaging.ts";
import type { LoggedRequest, RequestLog } from "./request-log.ts";
import { idIn, kindOf, parseRequest, readJson, type Request } from "./requests.ts";

const REQUESTS_A_SECOND = 20;
const MOST_UNANSWERED = 100;
const REMEMBERED_REQUESTS = 1000;
const LONGEST_MESSAGE = 1000;
const MILLISECONDS = 1000;

/** Failures of the machine, and of finding a model, name its files. Only the app shows those. */
const KEPT_INSIDE = "Populace could not do this. Its MQTT tab or terminal has the cause.";
const NAMES_A_FILE = /[/\\][^\s/\\]+[/\\]|\.(gguf|sqlite)\b/i;

interface Served {
  fields: object;
  /** For the log. */
  inWords: string;
}

interface Desk {
  means: BridgeMeans;
  log: RequestLog;
  /** The user's choice of model for the bridge, which may change at any time. */
  model: () => string;
  reply: (id: string | null, fields: object) => void;
}

/** Checks each request from outside, sees that it counts once, and replies. */
export class Reception {
  readonly #desk: Desk;
  readonly #stop = new AbortController();
  /** Interviews and surveys take turns, so that they never crowd out a run. Messages do not wait for them. */
  readonly #inTurn = pLimit(1);
  /** By id, oldest first. One that failed is forgotten, so that it can be tried again. */
  readonly #known = new Map<string, { fingerprint: string; served: Promise<Served> }>();
  #unanswered = 0;
  #second = { began: 0, requests: 0 };

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  /** Never rejects. */
  async receive({ topic, payload, isRetained }: Incoming): Promise<void> {
    const { log, reply } = this.#desk;
    const logged = log.open(kindOf(topic));
    const head = () => ({ id: logged.id, kind: logged.kind, run: logged.run });
    try {
      const json = readJson(payload);
      logged.id = idIn(json);
      if (isRetained) {
        // It may have been served when it was fresh, so an error under its id would mislead.
        return log.close(logged, "ignored", "The broker had retained it, so it is not new.");
      }
      this.#countTowardsRate();
      const request = parseRequest(logged.kind, json);
      logged.run = request.run;
      const isRepeat = this.#known.has(request.id);
      const { fields, inWords } = await this.#serveOnce(request);
      log.close(logged, isRepeat ? "repeated" : "served", inWords);
      reply(logged.id, { ...head(), ok: true, ...fields });
    } catch (error) {
      this.#refuse(logged, error, head());
    }
  }

  /** Whatever has not begun is refused from now on. */
  stop(): void {
    this.#stop.abort(new PopulaceError("closing", "The bridge is closing."));
  }

  #refuse(logged: LoggedRequest, error: unknown, head: object): void {
    const { code, message: whole } = toFailure(error);
    const message = whole.slice(0, LONGEST_MESSAGE);
    this.#desk.log.close(logged, "refused", message);
    const isPrivate = code === "unexpected" || NAMES_A_FILE.test(whole);
    this.#desk.reply(logged.id, {
      ...head,
      ok: false,
      error: { code, message: isPrivate ? KEPT_INSIDE : message },
    });
  }

  #countTowardsRate(): void {
    const now = performance.now();
    if (now - this.#second.began >= MILLISECONDS) this.#second = { began: now, requests: 0 };
    if (++this.#second.requests > REQUESTS_A_SECOND)
      throw new InputError("too-fast", `The bridge takes at most ${REQUESTS_A_SECOND} requests a second.`);
  }

  async #serveOnce(request: Request): Promise<Served> {
    const fingerprint = hash("sha256", JSON.stringify(request));
    const earlier = this.#known.get(request.id);
    if (earlier !== undefined && earlier.fingerprint !== fingerprint)
      throw new InputError("id-taken", `The id ${request.id} belongs to another request.`);
    if (this.#unanswered >= MOST_UNANSWERED)
      throw new InputError("too-many-waiting", `${MOST_UNANSWERED} requests are waiting already.`);

    const served = earlier?.served ?? this.#serve(request);
    this.#known.set(request.id, { fingerprint, served });
    this.#unanswered += 1;
    try {
      const answer = await served;
      if (this.#known.size > REMEMBERED_REQUESTS) this.#known.delete(this.#known.keys().next().value!);
      return answer;
    } catch (error) {
      this.#known.delete(request.id);
      throw error;
    } finally {
      this.#unanswered -= 1;
    }
  }

  async #serve(request: Request): Promise<Served> {
    const { means, model } = this.#desk;
    const { signal } = this.#stop;
    signal.throwIfAborted();
    if (!means.workspace.hasRun(request.run))
      throw new InputError("no-such-run", `There is no run ${request.run}.`);

    if (request.kind === "message") {
      const receipt = await sendMessage(means, request);
      const verb = receipt.applied ? "was told" : "will be told, once the run goes on,";
      return {
        fields: { agent: request.agent, ...receipt },
        inWords: `Agent ${request.agent} ${verb} on ${dayAndTime(receipt.time)}: “${request.text}”`,
      };
    }
    return this.#inTurn(async () => {
      signal.throwIfAborted();
      if (request.kind === "interview") {
        const fields = await answerInterview(means, request, model());
        return { fields, inWords: `Agent ${request.agent} answered: “${fields.answer}”` };
      }
      const fields = await answerSurvey(means, request, model(), signal);
      return {
        fields,
        inWords: `${plural(fields.answers, "answer")} by ${fields.mind}, on the Surveys tab.`,
      };
    });
  }
}
