import { hash, randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Secrets } from "../../connections/secrets.ts";
import { InputError } from "../../errors.ts";
import type { ServerRecords } from "../../store/server-records.ts";
import type { LoadedModel, Usage } from "../language-model.ts";
import { basesOf, nameInReference, originOf, referenceFor, shortName } from "./address.ts";
import { agreed, excusingAbsent, testEndpoints } from "./connection-test.ts";
import { Endpoint } from "./endpoint.ts";
import type { Completion } from "./replies.ts";
import { ServerModel } from "./server-model.ts";
import { apiKey, type SavedServer, type ServerSettings } from "./settings.ts";
import { added, NO_USAGE, priced } from "./usage.ts";

const secretName = (address: string) => `model-server ${originOf(address)}`;

export interface ServerOrder {
  settings: ServerSettings;
  /** For all of its addresses. Without it, each keeps the one that it has. */
  key?: string;
  /** The reference of the server that is being edited. */
  replaces?: string;
}

/** The servers that the user has added. Only these are ever sent anything. */
export class ModelServers {
  /** Since the engine started, on all servers. */
  used: Usage = NO_USAGE;
  readonly #records: ServerRecords;
  readonly #secrets: Secrets;
  readonly #closing = new AbortController();
  /** A study and an interview share a model while both use it, and so share its limits. */
  readonly #inUse = new Map<string, { model: ServerModel; users: number }>();

  constructor(records: ServerRecords, secrets: Secrets) {
    this.#records = records;
    this.#secrets = secrets;
    setMaxListeners(0, this.#closing.signal);
  }

  list(): SavedServer[] {
    return this.#records.list();
  }

  find(reference: string): SavedServer | undefined {
    return this.list().find((server) => server.reference === reference);
  }

  get(reference: string): SavedServer {
    const server = this.find(reference);
    if (server !== undefined) return server;
    throw new InputError(
      "model-missing",
      `${reference} is not among your model servers. Add the server under Connect, or with --model, and choose its model.`,
    );
  }

  /** The latest that has this address, of those whose model may go by this name. */
  at(address: string, model = ""): SavedServer | undefined {
    const bases = basesOf(address);
    return this.list().findLast(
      (server) =>
        server.endpoints.some((endpoint) => bases.includes(endpoint.address)) &&
        ["", server.model, shortName(server.model)].includes(model),
    );
  }

  /** The largest of this model that has no address but these, so that naming one address of a pool leaves the pool whole. */
  #within({ endpoints }: ServerSettings, model: string | undefined): SavedServer | undefined {
    const bases = endpoints.flatMap(({ address }) => basesOf(address));
    return this.list()
      .filter(
        (server) =>
          server.model === model && server.endpoints.every(({ address }) => bases.includes(address)),
      )
      .sort((a, b) => a.endpoints.length - b.endpoints.length)
      .at(-1);
  }

  nameOf(reference: string): string {
    const server = this.find(reference);
    return server ? shortName(server.model) : nameInReference(reference);
  }

  async hasSavedKey({ endpoints }: ServerSettings): Promise<boolean> {
    const keys = await Promise.all(endpoints.map(({ address }) => this.#secrets.get(secretName(address))));
    return keys.some((key) => key !== undefined);
  }

  async #connect(base: string, { keyVariable, timeoutSeconds }: ServerSettings, typed?: string) {
    const given = typed ?? (await this.#secrets.get(secretName(base))) ?? process.env[keyVariable];
    if (!given) return new Endpoint(base, undefined, timeoutSeconds);
    const { data: key } = apiKey.safeParse(given);
    if (key === undefined)
      throw new InputError("server-key", `${keyVariable} holds something that is no key.`);
    return new Endpoint(base, key, timeoutSeconds);
  }

  /** Sends a few small questions with no persona in them, and saves nothing but their cost. */
  async test({ settings, key, replaces }: ServerOrder, isPatient = false) {
    let usage = NO_USAGE;
    const onReply = (reply: Completion) => {
      if (reply.usage) usage = added(usage, priced(reply.usage, settings, "counted"));
    };
    const probing = { isPatient, signal: this.#closing.signal, onReply };
    const findings = await testEndpoints(settings, (base) => this.#connect(base, settings, key), probing);
    if (replaces !== undefined) this.#note(replaces, usage);
    return { findings, usage };
  }

  /** Another model, or another way of asking it, gets another reference, so that no study changes midway. */
  async save(order: ServerOrder, isNeeded: (reference: string) => boolean): Promise<SavedServer> {
    const { settings, key, replaces } = order;
    const replaced = replaces === undefined ? undefined : this.get(replaces);
    const { findings, usage } = await this.test({ settings, key }, true);
    const served = findings.find((finding) => "profile" in finding)?.profile.model;
    const earlier = replaced ?? this.#within(settings, served);
    const { bases, profile } = agreed(excusingAbsent(findings, settings, earlier));
    const salt = earlier?.salt ?? randomUUID();
    const sha256 = hash("sha256", JSON.stringify([salt, profile]));
    const server = {
      ...settings,
      ...profile,
      endpoints: settings.endpoints.map((endpoint, index) => ({ ...endpoint, address: bases[index]! })),
      reference: referenceFor(shortName(profile.model), sha256),
      sha256,
      salt,
    };
    if (replaced && replaced.reference !== server.reference && isNeeded(replaced.reference)) {
      throw new InputError(
        "server-changed",
        `${this.nameOf(replaced.reference)} now serves another model, or must be asked in another way, and an unfinished study needs it as it was. Finish or cancel that study, or add this as a new server.`,
      );
    }
    if (key !== undefined) for (const base of bases) await this.#secrets.set(secretName(base), key);
    this.#records.save(server);
    this.#inUse.delete(server.reference);
    this.#note(server.reference, usage);
    if (replaced && replaced.reference !== server.reference) this.#records.remove(replaced.reference);
    if (replaced) await this.#forgetUnusedKeys(replaced);
    return server;
  }

  async remove(reference: string): Promise<void> {
    const server = this.get(reference);
    if (this.#inUse.has(reference))
      throw new InputError(
        "model-busy",
        `${this.nameOf(reference)} is in use. Pause the running study first.`,
      );
    this.#records.remove(reference);
    await this.#forgetUnusedKeys(server);
  }

  async forgetKey(reference: string): Promise<void> {
    for (const { address } of this.get(reference).endpoints)
      await this.#secrets.set(secretName(address), null);
  }

  async #forgetUnusedKeys({ endpoints }: SavedServer): Promise<void> {
    const needed = this.list().flatMap((server) =>
      server.endpoints.map(({ address }) => secretName(address)),
    );
    for (const name of endpoints.map(({ address }) => secretName(address)))
      if (!needed.includes(name)) await this.#secrets.set(name, null);
  }

  /** Sends nothing yet. Each endpoint is checked before its first question. */
  async load(reference: string): Promise<LoadedModel> {
    const server = this.get(reference);
    const endpoints = await Promise.all(
      server.endpoints.map(({ address }) => this.#connect(address, server)),
    );
    const shared = this.#inUse.get(reference) ?? {
      model: new ServerModel(server, endpoints, (usage) => this.#note(reference, usage)),
      users: 0,
    };
    this.#inUse.set(reference, shared);
    shared.users += 1;
    const { model } = shared;
    const withClosing = (signal: AbortSignal | undefined) => signal ?? this.#closing.signal;
    return {
      identity: model.identity,
      meter: model.meter,
      keepsPrefixes: false,
      width: model.identity.sequences,
      troubles: () => model.troubles,
      weigh: (request, options) => model.weigh(request, { ...options, signal: withClosing(options?.signal) }),
      write: (request, options) => model.write(request, { ...options, signal: withClosing(options?.signal) }),
      dispose: async () => {
        shared.users -= 1;
        if (shared.users === 0 && this.#inUse.get(reference) === shared) this.#inUse.delete(reference);
      },
    };
  }

  #note(reference: string, usage: Usage): void {
    this.used = added(this.used, usage);
    this.#records.addUsage(reference, usage);
  }

  /** Ends the requests that no study or job would end, such as those of an interview. */
  stop(): void {
    this.#closing.abort();
  }
}
