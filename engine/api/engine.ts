import { Biographies } from "../analysis/crowd/biographies.ts";
import { MovementShelf } from "../analysis/map/movements.ts";
import { RunShelf } from "../analysis/open-run.ts";
import { Results } from "../analysis/results.ts";
import { Bridge } from "../bridge/bridge.ts";
import { Cluster } from "../cluster/cluster.ts";
import { Secrets, type Vault } from "../connections/secrets.ts";
import { Fieldwork } from "../fieldwork/fieldwork.ts";
import { ModelChecks } from "../fitness/checks.ts";
import { noteLoaded } from "../fitness/kept.ts";
import { Catalogue } from "../inputs/catalogue.ts";
import { defaultMapServers, MapDownloads, type MapServers } from "../inputs/city/download.ts";
import { modelsFolder } from "../installation.ts";
import type { ModelSource } from "../minds/language-model.ts";
import { ModelSlot } from "../minds/model-slot.ts";
import { ModelLibrary } from "../minds/models/library.ts";
import { ModelServers } from "../minds/remote/servers.ts";
import { Workspace } from "../store/workspace.ts";
import { RunQueue } from "../study/queue/run-queue.ts";
import { Imports } from "./imports.ts";

export interface EngineOptions {
  workspace: string;
  /** Takes the place of the user's GGUF files. */
  models?: ModelSource;
  mapServers?: MapServers;
  vault?: Vault;
}

/** The long-lived parts behind the API, for one workspace. */
export class Engine {
  readonly workspace: Workspace;
  readonly secrets: Secrets;
  readonly servers: ModelServers;
  readonly library: ModelLibrary;
  readonly models: ModelSource;
  readonly slot: ModelSlot;
  readonly checks: ModelChecks;
  readonly cluster: Cluster;
  readonly queue: RunQueue;
  readonly results: Results;
  readonly runs: RunShelf;
  readonly biographies = new Biographies();
  readonly fieldwork: Fieldwork;
  readonly movements: MovementShelf;
  readonly catalogue: Catalogue;
  readonly mapDownloads: MapDownloads;
  readonly imports: Imports;
  readonly bridge: Bridge;
  readonly modelName = (reference: string) => this.library.nameOf(reference);

  constructor(options: EngineOptions) {
    this.workspace = new Workspace(options.workspace);
    this.secrets = new Secrets(options.vault);
    this.servers = new ModelServers(this.workspace.servers, this.secrets);
    this.library = new ModelLibrary(this.workspace.models, this.servers, modelsFolder(), () =>
      this.workspace.scratchFolder(),
    );
    this.models = options.models ?? this.library;
    this.slot = new ModelSlot(this.models, (reference, sha256) =>
      noteLoaded(this.workspace.models, reference, sha256),
    );
    this.checks = new ModelChecks(this.workspace.models, this.slot);
    this.cluster = new Cluster(this.workspace.settings, this.secrets);
    this.queue = new RunQueue(this);
    this.results = new Results(this.workspace, this.modelName);
    this.runs = new RunShelf(this.workspace);
    this.fieldwork = new Fieldwork(this.workspace.rounds);
    this.movements = new MovementShelf(this.workspace, this.runs);
    this.catalogue = new Catalogue(this.workspace.inputs);
    this.mapDownloads = new MapDownloads(options.mapServers ?? defaultMapServers());
    this.imports = new Imports(this.workspace, this.mapDownloads);
    this.bridge = new Bridge(this);
  }

  /** Running studies are left ready to resume. */
  async close(): Promise<void> {
    this.bridge.refuseRequests();
    await Promise.allSettled([
      this.queue.stopAll(),
      this.biographies.close(),
      this.fieldwork.stopAll(),
      this.checks.close(),
      this.library.downloads.stopAll(),
      this.imports.stopAll(),
    ]);
    await this.bridge.close();
    this.servers.stop();
    await this.slot.close();
    this.workspace.close();
  }
}
