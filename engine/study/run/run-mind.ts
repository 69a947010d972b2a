import type { Mind } from "../../kernel/question.ts";
import type { Relevance } from "../../kernel/self/relevance.ts";
import type { LanguageModel } from "../../minds/language-model.ts";
import { unpack } from "../../minds/mixture/frozen.ts";
import { MixtureMind, type SavedMixture } from "../../minds/mixture/mixture-mind.ts";
import { Observer } from "../../minds/mixture/observer.ts";
import { ModelMind } from "../../minds/model-mind.ts";
import { rulesMind } from "../../minds/rules-mind.ts";
import type { RunFile } from "../../store/run-file.ts";
import { endTimeOf, type Stage } from "./stage.ts";
import { allowanceIn, textsOf } from "../teaching/surrogate-plan.ts";

interface Means {
  model: LanguageModel;
  width: number | undefined;
  relevance: Relevance;
  onAnswer: () => void;
  /** The checkpoint's `mind`. */
  saved: unknown;
}

/** In a crowd, to name an agent is to name the profile that they play. */
function focalIn({ header, cast: { people } }: Stage): Set<number> {
  const characters = people.members.flatMap(({ character }, agent) => (character ? agent : []));
  return new Set([
    ...header.study.mind.mixture.focal.map((agent) => Number(agent) % people.size),
    ...characters,
  ]);
}

/** The mind that a run's study asks for. */
export function mindOf(
  stage: Stage,
  file: RunFile,
  { saved, ...means }: Means,
): { mind: Mind; mixture?: MixtureMind } {
  const { narrator, cohort, header, cast } = stage;
  const { study } = header;
  if (study.mind.kind === "rules") return { mind: rulesMind };
  const model = new ModelMind({ ...means, settings: study.mind, ledger: file.ledger(), narrator, cohort });
  if (study.mind.kind === "model") return { mind: model };
  const parts = {
    model,
    frozen: unpack(file.surrogates.packed()!),
    observer: new Observer(narrator, textsOf(study)),
    settings: study.mind.mixture,
    allowance: allowanceIn(study),
    focal: focalIn(stage),
    people: cast.people.size,
    startTime: header.parent?.time ?? 0,
    endTime: endTimeOf(study),
  };
  const mixture = new MixtureMind(parts, saved as SavedMixture | undefined);
  return { mind: mixture, mixture };
}
