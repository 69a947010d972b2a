import type { Mind } from "../../kernel/question.ts";
import { Random, SEED_RANGE } from "../../kernel/random.ts";
import { keyOf, replayMind } from "../../minds/ledger.ts";
import { pageReader } from "../../minds/mixture/pages.ts";
import { rulesMind } from "../../minds/rules-mind.ts";
import type { Parent, RunFile, RunHeader } from "../../store/run-file.ts";

/** A stretch of a run with one salt and one kind of mind. Only a branch has more than one. */
type Era = Parent["eras"][number];

/** A branch's replicates share their seed, so each has a salt of its own. The first keeps the study's. */
function ownEra({ study, parent, replicate }: RunHeader): Era {
  const salt =
    parent === undefined || replicate === 0
      ? study.salt
      : 1 + new Random(study.salt, "future", replicate, parent.time).below(SEED_RANGE - 1);
  const { kind } = study.mind;
  return { until: Infinity, salt, byModel: kind !== "rules", ...(kind === "mixture" && { isMixed: true }) };
}

export function eraAt(header: RunHeader, time: number): Era {
  return header.parent?.eras.find(({ until }) => time <= until) ?? ownEra(header);
}

export function erasUntil(header: RunHeader, time: number): Era[] {
  const ended = header.parent?.eras.filter(({ until }) => until < time) ?? [];
  return [...ended, { ...eraAt(header, time), until: time }];
}

/** Decides as the record has it, with no model and no surrogate. */
export function recordedMind(header: RunHeader, file: RunFile): Mind {
  const ledger = file.ledger();
  const readPage = pageReader((time) => file.surrogates.pageAt(time));
  const ofModel = replayMind((batch, asked) => ledger.find(keyOf(batch, asked)));
  const ofMixture = replayMind((batch, asked) => {
    const { question, parameters } = batch;
    const key = keyOf(batch, asked);
    if (question.form === "speech")
      return ledger.find(key) ?? { source: "rules", answer: question.rule(asked.features, parameters) };
    const answer = readPage(key);
    return answer ? { source: "surrogate", answer } : ledger.find(key);
  });
  const mindOf = ({ byModel, isMixed }: Era) => (isMixed ? ofMixture : byModel ? ofModel : rulesMind);
  return { answer: (batch, counts) => mindOf(eraAt(header, batch.time)).answer(batch, counts) };
}

/** A branch's own mind takes over only after the past that it shares. */
export function afterSharedPast(header: RunHeader, file: RunFile, own: Mind): Mind {
  if (header.parent === undefined) return own;
  const { time } = header.parent;
  const recorded = recordedMind(header, file);
  return { answer: (batch, counts) => (batch.time <= time ? recorded : own).answer(batch, counts) };
}
