import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { messageOf } from "../errors.ts";
import type { Connection } from "./connection.ts";
import type { BridgeMeans } from "./means.ts";
import { noticeOf } from "./notice.ts";
import { RequestLog } from "./request-log.ts";
import type { Counts } from "./run-feed.ts";
import { parseSettings, PASSWORD_VARIABLE, secretNameOf, type BridgeSettings } from "./settings.ts";

const SETTINGS_KEY = "bridge";
const FLUSH_MILLISECONDS = 2000;

/** A change of the pace or the model needs no new connection. */
const wiringOf = (settings: BridgeSettings) => ({ ...settings, pace: 0, model: "" });

/** The optional bridge to an MQTT broker. It is off until a host starts it, whatever the workspace has saved. */
export class Bridge {
  readonly log = new RequestLog();
  readonly #means: BridgeMeans;
  readonly #counts: Counts = { published: 0, dropped: 0, deferred: 0, droppedReplies: 0 };
  readonly #oneChangeAtATime = pLimit(1);
  /** Runs that wait for the next connection. */
  readonly #missed = new Set<string>();
  #settings: BridgeSettings | undefined;
  #connection: Connection | undefined;
  #problem: string | null = null;

  constructor(means: BridgeMeans) {
    this.#means = means;
  }

  /** Whether runs are being published, or would be if the broker were there. */
  get isOn(): boolean {
    return this.#settings?.isOn ?? false;
  }

  /** What leaves the machine, in words. Nothing while the bridge is off. */
  get notice(): string | null {
    return this.#settings ? noticeOf(this.#settings) : null;
  }

  saved(): BridgeSettings {
    return parseSettings(this.#means.workspace.settings.get(SETTINGS_KEY) ?? {});
  }

  /** For the hosts that have the MQTT tab. */
  startAsSaved(): void {
    const start = async () => {
      if (this.#means.workspace.settings.get(SETTINGS_KEY) !== undefined) await this.start(this.saved());
    };
    start().catch((error: unknown) => (this.#problem = messageOf(error)));
  }

  /** A `password` that is left out stays as it is, and `null` forgets it. */
  async save(settings: BridgeSettings, password?: string | null): Promise<void> {
    if (password !== undefined) await this.#means.secrets.set(secretNameOf(settings), password);
    this.#means.workspace.settings.set(SETTINGS_KEY, settings);
    const isWired = this.#connection !== undefined && password === undefined;
    if (isWired && isDeepStrictEqual(wiringOf(settings), wiringOf(this.#settings!))) this.#adopt(settings);
    else await this.start(settings);
  }

  /** Goes by these settings without saving them. It does not wait for the broker. */
  start(settings: BridgeSettings): Promise<void> {
    this.#adopt(settings);
    return this.#oneChangeAtATime(async () => {
      await this.#disconnect(AbortSignal.timeout(FLUSH_MILLISECONDS), settings.isOn);
      if (settings.isOn) await this.#connect(settings);
    });
  }

  /** Resolves once the first attempt to connect has succeeded or failed. */
  async firstAttempt(): Promise<void> {
    await this.#connection?.link.firstAttempt;
  }

  async passwordFor(settings: BridgeSettings): Promise<string | undefined> {
    return (await this.#means.secrets.get(secretNameOf(settings))) ?? process.env[PASSWORD_VARIABLE];
  }

  async test(settings: BridgeSettings, password?: string): Promise<void> {
    const { testConnection } = await import("./connection.ts");
    await testConnection(settings, password ?? (await this.passwordFor(settings)));
  }

  status() {
    const { link, publisher } = this.#connection ?? {};
    const connected = link?.isStuck ? "stuck" : "connected";
    const unconnected = link?.problem ? "retrying" : "connecting";
    return {
      state: !this.isOn ? "off" : link?.isConnected ? connected : unconnected,
      problem: link?.problem ?? publisher?.problem ?? this.#problem,
      waitingRuns: publisher?.waitingRuns ?? 0,
      ...this.#counts,
      requests: { ...this.log.counts },
    } as const;
  }

  /** For a host that is about to close, while its runs still stop. */
  refuseRequests(): void {
    this.#connection?.reception.stop();
  }

  /** What is left goes out while the broker keeps taking it, until the signal. */
  async close(signal?: AbortSignal): Promise<void> {
    if (this.#settings === undefined) return;
    this.#adopt({ ...this.#settings, isOn: false });
    await this.#oneChangeAtATime(() =>
      this.#disconnect(signal ?? AbortSignal.timeout(FLUSH_MILLISECONDS), false),
    );
  }

  #adopt(settings: BridgeSettings): void {
    const { live } = this.#means.queue;
    this.#settings = settings;
    live.setPace(settings.isOn ? settings.pace : 0);
    live.onChange = settings.isOn ? (run) => this.#note(run) : undefined;
  }

  #note(run: string): void {
    if (this.#connection) this.#connection.publisher.note(run);
    else this.#missed.add(run);
  }

  async #connect(settings: BridgeSettings): Promise<void> {
    const { Connection } = await import("./connection.ts");
    this.#connection = new Connection({
      means: this.#means,
      settings,
      password: settings.user === "" ? undefined : await this.passwordFor(settings),
      counts: this.#counts,
      log: this.log,
      model: () => this.#settings!.model,
    });
    this.#problem = null;
    this.#counts.deferred = 0;
    for (const run of [...this.#missed, ...this.#means.queue.live.ids()]) this.#note(run);
    this.#missed.clear();
  }

  async #disconnect(signal: AbortSignal, willReconnect: boolean): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    if (connection === undefined) return;
    const unsent = await connection.close(signal);
    if (willReconnect) for (const run of unsent) this.#missed.add(run);
    else connection.publisher.giveUpAll();
    this.#problem = connection.link.problem ?? connection.publisher.problem;
  }
}
