import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { sum } from "simple-statistics";
import catalogue from "../../../assets/models.json" with { type: "json" };
import { InputError } from "../../errors.ts";
import type { ModelRecords } from "../../store/model-records.ts";
import type { LoadedEmbedder, LoadedModel, ModelKind, ModelSource } from "../language-model.ts";
import { loadLlamaEmbedder } from "../llama/embedder.ts";
import { loadLlamaModel } from "../llama/load.ts";
import { isAddress, isServerReference } from "../remote/address.ts";
import { hostsOf } from "../remote/in-words.ts";
import type { ModelServers } from "../remote/servers.ts";
import { Downloads, isHubReference, type DownloadState } from "./downloads.ts";
import { checkGguf, hashGguf, modelName, partsOf } from "./gguf-file.ts";

export interface ListedModel extends Omit<DownloadState, "status"> {
  /** What a study's `mind.model` holds: an absolute path, an hf: address or a server: name. */
  reference: string;
  name: string;
  kind: ModelKind;
  bytes: number;
  status: DownloadState["status"] | "missing";
  /** For the suggested models only. */
  licence: string | null;
  note: string | null;
  /** For a server's model, where it is. */
  hosts?: string;
}

const NO_DOWNLOAD = { downloadedBytes: 0, totalBytes: 0, error: null, licence: null, note: null };

const suggested = (reference: string) => catalogue.models.find((model) => model.reference === reference);

/** An address that only a study gives is sent nothing, since the study may be a stranger's. */
const notAdded = () =>
  new InputError(
    "bad-model-address",
    "The study names a model by a web address, and a study cannot add a server. If you trust it, add it under Connect or with --model, and choose its model.",
  );

/** The models that a study may name: the suggested downloads, and what the user has added. */
export class ModelLibrary implements ModelSource {
  readonly downloads: Downloads;
  readonly #records: ModelRecords;
  readonly #servers: ModelServers;
  readonly #scratchFolder: () => string;

  constructor(
    records: ModelRecords,
    servers: ModelServers,
    downloadFolder: string,
    scratchFolder: () => string,
  ) {
    this.downloads = new Downloads(downloadFolder);
    this.#records = records;
    this.#servers = servers;
    this.#scratchFolder = scratchFolder;
  }

  list(): ListedModel[] {
    const added = this.#records.added().filter((reference) => !suggested(reference));
    return [
      ...catalogue.models.map((model) => ({
        ...model,
        kind: model.kind as ModelKind,
        ...this.downloads.state(model.reference),
      })),
      ...added.map((reference) => this.#describeAdded(reference)),
      ...this.#servers.list().map((server) => ({
        reference: server.reference,
        name: this.nameOf(server.reference),
        kind: "chat" as const,
        bytes: 0,
        status: "ready" as const,
        hosts: hostsOf(server),
        ...NO_DOWNLOAD,
      })),
    ];
  }

  #describeAdded(reference: string): ListedModel {
    const path = this.#pathOf(reference);
    const parts = path === undefined ? [] : partsOf(path);
    const isThere = parts.length > 0 && parts.every((part) => existsSync(part));
    const bytes = isThere ? sum(parts.map((part) => statSync(part).size)) : 0;
    return {
      reference,
      name: this.nameOf(reference),
      kind: this.#records.kindOf(reference),
      bytes,
      status: isThere ? "ready" : "missing",
      ...NO_DOWNLOAD,
    };
  }

  nameOf(reference: string): string {
    if (isServerReference(reference)) return this.#servers.nameOf(reference);
    return suggested(reference)?.name ?? modelName(reference);
  }

  /** Checks a file, or downloads an address, and returns the reference by which studies name it. */
  async add(fileOrAddress: string): Promise<string> {
    if (isAddress(fileOrAddress)) throw notAdded();
    if (isServerReference(fileOrAddress)) return this.#servers.get(fileOrAddress).reference;
    const reference = isHubReference(fileOrAddress) ? fileOrAddress : resolve(fileOrAddress);
    if (isHubReference(reference)) await this.downloads.fetch(reference);
    this.#records.add(reference, await checkGguf(this.#requirePath(reference)));
    return reference;
  }

  /** Deletes a download. A file of the user's own is only forgotten. */
  async remove(reference: string): Promise<void> {
    if (isServerReference(reference)) return this.#servers.remove(reference);
    if (isHubReference(reference)) await this.downloads.remove(reference);
    this.#records.forget(reference);
  }

  async check(reference: string, kind: ModelKind = "chat"): Promise<void> {
    if (isAddress(reference)) throw notAdded();
    if (isServerReference(reference)) {
      if (kind === "chat") return void this.#servers.get(reference);
      throw new InputError("model-unsuitable", "An embedding model must be a file on this computer.");
    }
    this.#requireListed(reference);
    if ((await checkGguf(this.#requirePath(reference))) === kind) return;
    const problem =
      kind === "chat" ? "is an embedding model, and cannot answer questions" : "is not an embedding model";
    throw new InputError("model-unsuitable", `${this.nameOf(reference)} ${problem}.`);
  }

  /** A study or a page can name any path, and only one that the user has opened may be read. */
  #requireListed(reference: string): void {
    if (suggested(reference) || this.#records.added().includes(reference)) return;
    throw new InputError(
      "model-missing",
      `${reference} is not among your models. Open it on the Models page first.`,
    );
  }

  async loadEmbedder(reference: string): Promise<LoadedEmbedder> {
    await this.check(reference, "embedder");
    const path = this.#requirePath(reference);
    return loadLlamaEmbedder(path, { name: this.nameOf(reference), sha256: await this.#hashOf(path) });
  }

  async load(reference: string, contextTokens: number): Promise<LoadedModel> {
    if (isServerReference(reference)) return this.#servers.load(reference);
    await this.check(reference);
    const path = this.#requirePath(reference);
    const sha256 = await this.#hashOf(path);
    return loadLlamaModel({
      path,
      name: this.nameOf(reference),
      sha256,
      contextTokens,
      scratchFolder: this.#scratchFolder(),
    });
  }

  #pathOf(reference: string): string | undefined {
    return isHubReference(reference) ? this.downloads.pathOf(reference) : reference;
  }

  #requirePath(reference: string): string {
    const path = this.#pathOf(reference);
    if (path === undefined)
      throw new InputError("model-missing", `${this.nameOf(reference)} has not been downloaded.`);
    return path;
  }

  /** Hashing takes seconds per gigabyte, so it is repeated only when the file changes. */
  async sha256Of(reference: string): Promise<string> {
    if (isServerReference(reference)) return this.#servers.get(reference).sha256;
    this.#requireListed(reference);
    return this.#hashOf(this.#requirePath(reference));
  }

  async #hashOf(path: string): Promise<string> {
    const stats = partsOf(path).map((part) => statSync(part));
    const stamp = JSON.stringify([path, ...stats.map(({ size, mtimeMs }) => [size, mtimeMs])]);
    const sha256 = this.#records.hashOf(stamp) ?? (await hashGguf(path));
    this.#records.setHash(stamp, sha256);
    return sha256;
  }
}
