import { disagreement, isNotable } from "./agreement.ts";
import type { Measure } from "./measure.ts";
import type { Pass } from "./panel.ts";
import { failedShare, orderGap, personaScore, validMass } from "./scores.ts";

const GRADES = ["fit", "doubtful", "unfit"] as const;
export type Grade = (typeof GRADES)[number];

/** A figure is fit up to `fit`, unfit past `unfit`, and doubtful between. Without `unfit` it is at worst doubtful. */
interface Limits {
  better: "higher" | "lower";
  fit: number;
  unfit?: number;
}

/** Conventions, which no model's results went into. The manual lists them. */
export const LIMITS = {
  validMass: { better: "higher", fit: 0.8, unfit: 0.25 },
  failed: { better: "lower", fit: 0.05, unfit: 0.2 },
  orderGap: { better: "lower", fit: 0.2, unfit: 0.5 },
  recall: { better: "higher", fit: 0.8, unfit: 0.6 },
  opinion: { better: "higher", fit: 0.65, unfit: 0.55 },
  drift: { better: "lower", fit: 0.1, unfit: 0.2 },
  difference: { better: "higher", fit: 0.05 },
  commonest: { better: "lower", fit: 0.9 },
  evenness: { better: "lower", fit: 0.95 },
} satisfies Record<string, Limits>;

export type Graded = keyof typeof LIMITS;

export function gradeOf(id: Graded, { estimate }: Measure): Grade | null {
  if (estimate === null) return null;
  const { better, fit, unfit }: Limits = LIMITS[id];
  const isPast = (limit: number) => (better === "higher" ? estimate < limit : estimate > limit);
  if (unfit !== undefined && isPast(unfit)) return "unfit";
  return isPast(fit) ? "doubtful" : "fit";
}

export function worstOf(grades: (Grade | null)[]): Grade {
  return GRADES.findLast((grade) => grades.includes(grade)) ?? "fit";
}

function validityOf(pass: Pass): Grade {
  const mass = pass.method === "probabilities" ? gradeOf("validMass", validMass(pass)) : null;
  return worstOf([mass, gradeOf("failed", failedShare(pass.replies))]);
}

function rankOf(pass: Pass): number {
  const grades = [
    validityOf(pass),
    gradeOf("orderGap", orderGap(pass)),
    gradeOf("recall", personaScore(pass, "recall")),
    gradeOf("opinion", personaScore(pass, "opinion")),
  ];
  return GRADES.indexOf(worstOf(grades));
}

/**
 * The cheapest method that gets valid answers, if any does. A dearer one takes its place only with a better
 * grade and with answers that really differ, since a few lucky draws would earn the grade alone.
 */
export function recommend(passes: Pass[]): Pass | undefined {
  let best: Pass | undefined;
  for (const pass of passes.filter((each) => validityOf(each) !== "unfit")) {
    if (best === undefined || (rankOf(pass) < rankOf(best) && isNotable(disagreement(best, pass))))
      best = pass;
  }
  return best;
}
