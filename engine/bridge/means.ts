import type { Secrets } from "../connections/secrets.ts";
import type { Fieldwork } from "../fieldwork/fieldwork.ts";
import type { Facilities } from "../fieldwork/facilities.ts";
import type { ModelSource } from "../minds/language-model.ts";
import type { RunQueue } from "../study/queue/run-queue.ts";

/** What the bridge needs of the engine. */
export interface BridgeMeans extends Facilities {
  secrets: Secrets;
  queue: RunQueue;
  fieldwork: Fieldwork;
  models: ModelSource;
  modelName: (reference: string) => string;
}
