import type { z } from "zod";
import { count, group, oneOf, quantity, words } from "../../kernel/parameters.ts";

export const FEWEST = { training: 20, audits: 5 };

const mixture = { readBy: "mixture" } as const;

export const mixtureSettings = group(
  "Mixture",
  "The model answers a sample, and a surrogate that has learnt from those answers does the routine rest.",
  {
    training: count({
      title: "Training answers",
      description:
        "For each kind of question, before the surrogate may take it over. Each treatment needs a fifth as many.",
      min: FEWEST.training,
      max: 20_000,
      default: 100,
      ...mixture,
    }),
    audits: count({
      title: "Audit answers",
      description:
        "For each kind of question and run. These decisions are drawn at random and put to the model instead.",
      min: FEWEST.audits,
      max: 20_000,
      default: 30,
      ...mixture,
    }),
    focal: words({
      title: "Focal agents",
      description: "By number. The model makes all their decisions, as it does for characters.",
      most: 1000,
      ...mixture,
    }),
    speech: oneOf({
      title: "The model writes for",
      description:
        "A surrogate cannot write. Others' messages carry their meaning in stock words, and count as rules.",
      options: { focal: "Focal agents and outsiders", everyone: "Everyone" },
      default: "focal",
      ...mixture,
    }),
    tolerance: quantity({
      title: "Tolerated gap",
      description:
        "When audits show that the share of some answer is off by more than this, the model answers more.",
      unit: "points",
      min: 0,
      max: 100,
      default: 2,
      advanced: true,
      ...mixture,
    }),
    retrainHours: quantity({
      title: "Retrain every",
      description: "In simulated time, on all that the model has answered in this run.",
      unit: "hours",
      min: 0.1,
      max: 1_000_000,
      default: 8,
      advanced: true,
      ...mixture,
    }),
  },
);

export type MixtureSettings = z.output<typeof mixtureSettings>;

const POINTS = 100;

/** As a share. */
export const toleranceOf = ({ tolerance }: MixtureSettings) => tolerance / POINTS;

/** The answers that one kind of question may have from the model, once a quota has been applied. */
export interface Allowance {
  training: number;
  audits: number;
  /** For each run: for drift, and for what is unfamiliar and no treatment. */
  spare: number;
}

const SPARE_PER_TRAINING = 0.5;
const TREATMENT_PER_TRAINING = 0.2;

/** `share` is how much of the settings a quota pays for. */
export function allowanceOf({ training, audits }: MixtureSettings, share = 1): Allowance {
  return {
    training: Math.max(FEWEST.training, Math.floor(training * share)),
    audits: Math.max(FEWEST.audits, Math.floor(audits * share)),
    spare: Math.floor(training * share * SPARE_PER_TRAINING),
  };
}

/** The answers that the surrogate needs under a treatment before it may answer under it. */
export const perTreatment = ({ training }: Allowance) =>
  Math.max(FEWEST.audits, Math.round(training * TREATMENT_PER_TRAINING));
