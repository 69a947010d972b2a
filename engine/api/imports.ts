import { randomUUID } from "node:crypto";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError, toFailure, type Failure } from "../errors.ts";
import type { CityDescription } from "../inputs/city/city.ts";
import { requireDownloadable, type MapDownloads } from "../inputs/city/download.ts";
import type { BuiltCity, CityOrder, ImportProgress } from "../inputs/city/import.ts";
import type { InputFile } from "../inputs/files.ts";
import { importNetwork, type NetworkOrder } from "../inputs/network/import.ts";
import { LARGEST_MAP_BYTES } from "../inputs/osm/read.ts";
import { importQuestionnaire } from "../inputs/surveyjs.ts";
import type { Bounds } from "../kernel/city-map.ts";
import { idFor, type Workspace } from "../store/workspace.ts";
import { RunThread } from "../study/queue/run-thread.ts";
import { LONGEST_TITLE, titleOf } from "../wording.ts";
import { PeopleImport } from "./people-import.ts";

export type CityRequest = Omit<CityOrder, "map"> & { map: InputFile | Bounds };

export type CityImportState =
  | { status: "idle" }
  | ({ status: "working" } & ImportProgress)
  | { status: "failed"; failure: Failure }
  | { status: "ready"; description: CityDescription };

type Previewed = BuiltCity & { description: CityDescription };

/** Brings cities, populations, networks and questionnaires into a workspace. Nothing is stored until an import has wholly succeeded. */
export class Imports {
  state: CityImportState = { status: "idle" };
  /** A city that has been built, and that the user has neither kept nor discarded. */
  previewed: Previewed | undefined;
  readonly people: PeopleImport;
  readonly #workspace: Workspace;
  readonly #downloads: MapDownloads;
  readonly #uploads = new Map<string, { path: string; bytes: number }>();
  #stop = new AbortController();
  #work = Promise.resolve();

  constructor(workspace: Workspace, downloads: MapDownloads) {
    this.#workspace = workspace;
    this.#downloads = downloads;
    this.people = new PeopleImport(workspace, (file) => this.#forgetUploads([file]));
  }

  #scratchFile(): string {
    return join(this.#workspace.scratchFolder(), randomUUID());
  }

  /** A page cannot name a path, so it sends a file in parts. Without an id, this begins a new one. */
  upload(id: string | undefined, part: Uint8Array): string {
    const key = id ?? randomUUID();
    if (id === undefined) this.#uploads.set(key, { path: this.#scratchFile(), bytes: 0 });
    const upload = this.#upload(key);
    upload.bytes += part.length;
    if (upload.bytes > LARGEST_MAP_BYTES) {
      this.#forgetUploads([{ ...upload, name: "" }]);
      throw new InputError("bad-file", `A file may have at most ${LARGEST_MAP_BYTES / 1e9} GB.`);
    }
    try {
      appendFileSync(upload.path, part);
    } catch (error) {
      this.#forgetUploads([{ path: upload.path, name: key }]);
      throw error;
    }
    return key;
  }

  #upload(id: string) {
    const upload = this.#uploads.get(id);
    if (upload === undefined) throw new InputError("bad-call", "The file has to be chosen again.");
    return upload;
  }

  uploaded({ upload, name }: { upload: string; name: string }): InputFile {
    return { path: this.#upload(upload).path, name };
  }

  #forgetUploads(files: (InputFile | Bounds | undefined)[]): void {
    for (const [id, { path }] of this.#uploads) {
      if (!files.some((file) => file !== undefined && "path" in file && file.path === path)) continue;
      rmSync(path, { force: true });
      this.#uploads.delete(id);
    }
  }

  addNetwork(order: NetworkOrder) {
    try {
      const { description, content, warnings } = importNetwork(order);
      const identified = { id: idFor(order.title, "network"), ...description };
      this.#workspace.inputs.add("network", { description: identified, content });
      return { ...identified, warnings };
    } finally {
      this.#forgetUploads([order.file, order.nodes]);
    }
  }

  /** With no title, it takes the file's own, or else its name. */
  addQuestionnaire(file: InputFile, given?: string) {
    try {
      const { items, warnings, ...read } = importQuestionnaire(file);
      const title = given ?? read.title?.slice(0, LONGEST_TITLE) ?? titleOf(file.name);
      const description = { id: idFor(title, "survey"), title, items };
      this.#workspace.inputs.add("survey", { description, content: new Uint8Array() });
      return { ...description, counts: { questions: items.length }, warnings };
    } finally {
      this.#forgetUploads([file]);
    }
  }

  /** Returns at once. `state` tells how it goes, and `settled` waits for the end. */
  startCity(request: CityRequest): void {
    if (this.state.status === "working")
      throw new InputError("import-running", "Another city is being imported.");
    if (Array.isArray(request.map)) requireDownloadable(request.map);
    this.#stop = new AbortController();
    this.previewed = undefined;
    this.state = { status: "working", step: "Starting", share: null };
    this.#work = this.#build(request, this.#stop.signal).then(
      (built) => {
        this.previewed = {
          ...built,
          description: { id: idFor(request.title, "city"), ...built.description },
        };
        this.state = { status: "ready", description: this.previewed.description };
      },
      (error: unknown) => void (this.state = { status: "failed", failure: toFailure(error) }),
    );
  }

  async #build({ map, ...order }: CityRequest, signal: AbortSignal): Promise<BuiltCity> {
    const report = (progress: ImportProgress) => {
      if (!signal.aborted) this.state = { status: "working", ...progress };
    };
    const download = { path: this.#scratchFile(), name: "The downloaded map" };
    try {
      if (Array.isArray(map))
        await this.#downloads.download(map, download.path, signal, (step) => report({ step, share: null }));
      await using thread = new RunThread();
      return await thread.importCity({ ...order, map: Array.isArray(map) ? download : map }, signal, report);
    } finally {
      rmSync(download.path, { force: true });
      this.#forgetUploads([map, order.gtfs, order.zones]);
    }
  }

  async settled(): Promise<CityImportState> {
    await this.#work;
    return this.state;
  }

  keepCity(): CityDescription {
    const city = this.previewed;
    if (city === undefined) throw new InputError("nothing-to-keep", "No imported city is waiting.");
    this.#workspace.inputs.add("city", city, city.scenery);
    this.previewed = undefined;
    this.state = { status: "idle" };
    return city.description;
  }

  async stopAll(): Promise<void> {
    await Promise.all([this.discardCity(), this.people.discard()]);
  }

  /** Stops an import that is under way, or drops its result. */
  async discardCity(): Promise<void> {
    this.#stop.abort();
    await this.#work;
    this.previewed = undefined;
    this.state = { status: "idle" };
  }
}
