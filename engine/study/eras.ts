import type { Mind } from "../kernel/question.ts";
import { Random, SEED_RANGE } from "../kernel/random.ts";
import { replayMind, type Ledger } from "../minds/ledger.ts";
import { rulesMind } from "../minds/rules-mind.ts";
import type { Parent, RunHeader } from "../store/run-file.ts";

/** A stretch of a run with one salt and one kind of mind. Only a branch has more than one. */
type Era = Parent["eras"][number];

/** A branch's replicates share their seed, so each has a salt of its own. The first keeps the study's. */
function ownEra({ study, parent, replicate }: RunHeader): Era {
  const salt =
    parent === undefined || replicate === 0
      ? study.salt
      : 1 + new Random(study.salt, "future", replicate, parent.time).below(SEED_RANGE - 1);
  return { until: Infinity, salt, byModel: study.mind.kind === "model" };
}

export function eraAt(header: RunHeader, time: number): Era {
  return header.parent?.eras.find(({ until }) => time <= until) ?? ownEra(header);
}

export function erasUntil(header: RunHeader, time: number): Era[] {
  const ended = header.parent?.eras.filter(({ until }) => until < time) ?? [];
  return [...ended, { ...eraAt(header, time), until: time }];
}

/** Decides as the record has it, with no model. */
export function recordedMind(header: RunHeader, ledger: Ledger): Mind {
  const replay = replayMind(ledger);
  return {
    answer: (batch, counts) => (eraAt(header, batch.time).byModel ? replay : rulesMind).answer(batch, counts),
  };
}

/** A branch's own mind takes over only after the past that it shares. */
export function afterSharedPast(header: RunHeader, ledger: Ledger, own: Mind): Mind {
  if (header.parent === undefined) return own;
  const { time } = header.parent;
  const recorded = recordedMind(header, ledger);
  return { answer: (batch, counts) => (batch.time <= time ? recorded : own).answer(batch, counts) };
}
