import { setTimeout as delay } from "node:timers/promises";
import type { MqttClient } from "mqtt";
import { messageOf } from "../errors.ts";
import { openClient } from "./client.ts";
import type { BridgeSettings } from "./settings.ts";
import { payloadOf, topicsUnder, type Topics } from "./topics.ts";

const RECONNECT_MILLISECONDS = 1000;
/** A broker that has not acknowledged anything for this long is taken to be stuck. */
const SILENCE_MILLISECONDS = 2000;
const FAREWELL_MILLISECONDS = 500;

export interface Incoming {
  topic: string;
  payload: Buffer;
  isRetained: boolean;
}

/** `closed` means that the link was closed before the broker had answered. */
export type Delivery = "taken" | "refused" | "closed";

/** The connection to the broker, which keeps trying for as long as it is open. */
export class Link {
  readonly topics: Topics;
  /** Resolves once the first attempt has succeeded or failed. */
  readonly firstAttempt: Promise<void>;
  readonly #client: MqttClient;
  readonly #takesInput: boolean;
  readonly #unanswered = new Set<(delivery: Delivery) => void>();
  #loss: string | null = null;
  #refusal: string | null = null;
  #heardAt = performance.now();
  #isClosed = false;

  constructor(
    settings: BridgeSettings,
    password: string | undefined,
    onRequest: (request: Incoming) => void,
  ) {
    const attempted = Promise.withResolvers<void>();
    this.firstAttempt = attempted.promise;
    this.topics = topicsUnder(settings.prefix);
    this.#takesInput = settings.takesInput;
    const options = {
      reconnectPeriod: RECONNECT_MILLISECONDS,
      reconnectOnConnackError: true,
      resubscribe: false,
      will: { topic: this.topics.bridge, payload: Buffer.from(this.#presence(false)), qos: 1, retain: true },
    } as const;
    this.#client = openClient(settings, password, options, (cause) => {
      if (!this.#isClosed) this.#loss = cause;
      attempted.resolve();
    });
    this.#client.on("connect", () => void this.#greet().then(attempted.resolve));
    this.#client.on("message", (topic, payload, { retain }) => {
      if (this.#takesInput) onRequest({ topic, payload, isRetained: retain });
    });
  }

  /** What has gone wrong since the last connection was made. Some brokers hang up on a client whom they refuse. */
  get problem(): string | null {
    return [this.#refusal, this.#loss].filter(Boolean).join(" ") || null;
  }

  get isConnected(): boolean {
    return this.#client.connected;
  }

  get isStuck(): boolean {
    return this.#unanswered.size > 0 && performance.now() - this.#heardAt > SILENCE_MILLISECONDS;
  }

  get unanswered(): number {
    return this.#unanswered.size;
  }

  /** Waits for the broker's word, over any reconnections. The client holds the payload until then, so callers limit how many. */
  publish(topic: string, payload: string, retain = false): Promise<Delivery> {
    if (this.#isClosed) return Promise.resolve("closed");
    const { promise, resolve } = Promise.withResolvers<Delivery>();
    if (this.#unanswered.size === 0) this.#heardAt = performance.now();
    this.#unanswered.add(resolve);
    this.#client.publish(topic, payload, { qos: 1, retain }, (error) => {
      this.#unanswered.delete(resolve);
      this.#heardAt = performance.now();
      if (error && !this.#isClosed)
        this.#refusal = `The broker refused a publication under ${this.topics.root}. ${messageOf(error)}.`;
      resolve(error ? "refused" : "taken");
    });
    return promise;
  }

  /** Where the farewell does not get through, the broker sends it as this client's will. */
  async close(): Promise<void> {
    if (this.isConnected && !this.isStuck) {
      const farewell = this.publish(this.topics.bridge, this.#presence(false), true);
      await Promise.race([farewell, delay(FAREWELL_MILLISECONDS, undefined, { ref: false })]);
    }
    this.#isClosed = true;
    const isClean = this.isConnected && this.#unanswered.size === 0;
    for (const resolve of this.#unanswered) resolve("closed");
    await Promise.race([
      this.#client.endAsync(!isClean),
      delay(isClean ? FAREWELL_MILLISECONDS : 0, undefined, { ref: false }),
    ]);
    this.#client.stream.destroy();
  }

  #presence(online: boolean): string {
    return payloadOf({ online, input: online && this.#takesInput });
  }

  /** It subscribes first, so that whoever sees it online can send requests. */
  async #greet(): Promise<void> {
    [this.#loss, this.#refusal] = [null, null];
    this.#heardAt = performance.now();
    try {
      if (this.#takesInput) await this.#client.subscribeAsync(this.topics.requests, { qos: 1 });
    } catch (error) {
      if (this.isConnected) this.#refusal = `The broker does not pass on requests. ${messageOf(error)}.`;
    }
    if (this.isConnected) await this.publish(this.topics.bridge, this.#presence(true), true);
  }
}
