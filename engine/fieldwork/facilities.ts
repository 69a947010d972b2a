import type { Biographies } from "../analysis/crowd/biographies.ts";
import { selfFrom } from "../analysis/crowd/memories.ts";
import type { OpenRun, RunShelf } from "../analysis/open-run.ts";
import type { Catalogue } from "../inputs/catalogue.ts";
import { lexicalRelevance, type Relevance } from "../kernel/self/relevance.ts";
import type { Self } from "../kernel/self/selves.ts";
import { withCache } from "../minds/answer-cache.ts";
import { embeddingRelevance, passingVectors } from "../minds/embeddings.ts";
import type { LanguageModel, LoadedModel } from "../minds/language-model.ts";
import type { ModelSlot } from "../minds/model-slot.ts";
import type { Workspace } from "../store/workspace.ts";
import { embedderOf } from "../study/design/declarations.ts";
import type { Study } from "../study/design/schema.ts";

/** What asking after the fact needs of the engine. */
export interface Facilities {
  workspace: Workspace;
  runs: RunShelf;
  biographies: Biographies;
  slot: ModelSlot;
  catalogue: Catalogue;
}

/** These agents as they were. In a crowd their memories are worked out, which may take as long as the run. */
export async function selvesAt(
  { biographies }: Facilities,
  run: OpenRun,
  agents: number[],
  time: number,
): Promise<Self[]> {
  if (run.isCrowd)
    return Promise.all(
      agents.map(async (agent) => selfFrom(run, agent, await biographies.of(run, agent, time), time)),
    );
  const selves = run.selvesOf(agents, time);
  return agents.map((agent) => selves.of(agent, time));
}

/** Retrieval as the run had it. */
export async function relevanceFor({ slot }: Facilities, study: Study): Promise<Relevance> {
  const reference = embedderOf(study);
  if (reference === undefined) return lexicalRelevance;
  return embeddingRelevance(await slot.embedder(reference), passingVectors());
}

/** Lends a model whose calls end with the signal, and use the cache if the study does. */
export function withModel<Result>(
  { slot, workspace }: Facilities,
  need: { reference: string; study: Study; signal?: AbortSignal },
  work: (model: LanguageModel, identity: LoadedModel["identity"]) => Promise<Result>,
): Promise<Result> {
  const { reference, study, signal } = need;
  return slot.use({ reference, contextTokens: study.mind.contextTokens, whenBusy: "refuse" }, (loaded) => {
    const model: LanguageModel = {
      weigh: (request, options) => loaded.weigh(request, { signal, ...options }),
      write: (request, options) => loaded.write(request, { signal, ...options }),
    };
    const { identity } = loaded;
    return work(
      study.mind.useCache ? withCache(model, identity.sha256, workspace.models.cache) : model,
      identity,
    );
  });
}
