import type { RunShelf } from "../analysis/open-run.ts";
import type { Catalogue } from "../inputs/catalogue.ts";
import { lexicalRelevance, type Relevance } from "../kernel/self/relevance.ts";
import { withCache } from "../minds/answer-cache.ts";
import { embeddingRelevance, passingVectors } from "../minds/embeddings.ts";
import type { LanguageModel, LoadedModel } from "../minds/language-model.ts";
import type { ModelSlot } from "../minds/model-slot.ts";
import type { Workspace } from "../store/workspace.ts";
import { embedderOf } from "../study/declarations.ts";
import type { Study } from "../study/schema.ts";

/** What asking after the fact needs of the engine. */
export interface Means {
  workspace: Workspace;
  runs: RunShelf;
  slot: ModelSlot;
  catalogue: Catalogue;
}

/** Retrieval as the run had it. */
export async function relevanceFor({ slot }: Means, study: Study): Promise<Relevance> {
  const reference = embedderOf(study);
  if (reference === undefined) return lexicalRelevance;
  return embeddingRelevance(await slot.embedder(reference), passingVectors());
}

/** Lends a model whose calls end with the signal, and use the cache if the study does. */
export function withModel<Result>(
  { slot, workspace }: Means,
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
