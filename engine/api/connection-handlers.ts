import { z } from "zod";
import { parseQueueUrl, partsOf } from "../cluster/address.ts";
import { departureTo } from "../minds/remote/in-words.ts";
import { modelsOf, resolveArm } from "../study/design/arms.ts";
import { studySchema, type Study } from "../study/design/schema.ts";
import { reasonToStay } from "../study/queue/reason-to-stay.ts";
import { queue } from "./cluster-handlers.ts";
import type { Engine } from "./engine.ts";
import { handler } from "./handler.ts";

function toServers({ servers }: Engine, models: string[]): string[] {
  return models.flatMap((model) => servers.find(model) ?? []).map(departureTo);
}

function toCluster({ bridge }: Engine, study: Study, url: string): string[] {
  const { address } = parseQueueUrl(url);
  const manner = partsOf(address).isTls ? "encrypted" : "unencrypted";
  const sent = `The study and its people's data go to the queue at ${address} and to its workers, ${manner}.`;
  return study.arms.map(({ id }) => reasonToStay(resolveArm(study, id), bridge) ?? sent);
}

export const connectionHandlers = {
  secretsAreKept: handler({}, ({ engine }) => engine.secrets.areKept()),

  /** What would leave this computer if a study ran, or if these models were asked, in sentences. */
  departures: handler(
    { document: studySchema.optional(), models: z.array(z.string()).default([]), queue },
    ({ engine }, { document, models, queue: url }) => {
      const sentences = toServers(engine, [...(document ? modelsOf(document) : []), ...models]);
      if (document && url) sentences.push(...toCluster(engine, document, url));
      if (document && engine.bridge.notice !== null) sentences.push(engine.bridge.notice);
      return [...new Set(sentences)];
    },
  ),
};
