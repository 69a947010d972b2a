import { VERSION } from "../installation.ts";
import type { ModelIdentity } from "../minds/language-model.ts";
import type { Figure } from "./figure.ts";
import { sectionsOf, type Evidence, type Section } from "./findings.ts";
import { LIMITS, worstOf, type Grade, type Graded } from "./grades.ts";
import { METHOD_NAMES, type Method } from "./methods.ts";
import type { Size } from "./probe.ts";

/** Raise it when the format, the probe or the limits change. A result of another version counts as no result. */
export const REPORT_VERSION = 1;

interface Circumstances {
  model: ModelIdentity;
  size: Size;
  calls: number;
  seconds: number;
}

export interface FitnessReport extends Circumstances {
  version: typeof REPORT_VERSION;
  engineVersion: string;
  checkedAt: string;
  verdict: Grade;
  /** The recommended value of `mind.reading`, or `null` if none gets valid answers. */
  reading: Method | null;
  headline: string;
  /** Why the verdict is not better, worst first. */
  reasons: string[];
  advice: string;
  sections: Section[];
  notes: string[];
}

const HEADLINES: Record<Grade, string> = {
  fit: "is fit to play survey respondents, as far as this check can tell.",
  doubtful: "is doubtful. Check that a result holds on another model before you rely on it.",
  unfit: "is unfit to play survey respondents. Use it to try out a study, and draw no conclusions from it.",
};

const FAULTS: Record<Graded, string> = {
  validMass: "It often begins to say something other than an allowed answer",
  failed: "Too many of its answers fail",
  orderGap: "Its answers depend on the order of the options",
  recall: "It does not reliably recall facts in its persona",
  opinion: "Its opinions follow the persona's party too little",
  drift: "It loses the persona as memories fill the prompt",
  difference: "Its agents hardly differ from each other",
  commonest: "Its agents nearly all give one answer",
  evenness: "Its answers are spread almost evenly over the options",
};

function reasonOf({ id, title, unit, shown }: Figure): string {
  const { better, fit } = LIMITS[id as Graded];
  const limit = `${better === "higher" ? "at least" : "at most"} ${Math.round(100 * fit)}${unit === "share" ? "%" : ""}`;
  return `${FAULTS[id as Graded]} (${title.toLowerCase()}: ${shown.estimate}, where fit is ${limit}).`;
}

function adviceOn(reading: Method | null, size: Size): string {
  const onReading =
    reading === null
      ? "No way of reading a choice gets enough valid answers from it."
      : `Recommended way of reading a choice: ${METHOD_NAMES[reading]}.`;
  return size === "full"
    ? onReading
    : `${onReading} A quick check rests on very few answers, so run the full one before you decide.`;
}

function notesOn(games: Figure[]): string[] {
  const sources = [...new Set(games.flatMap(({ people }) => people?.source ?? []))];
  const onGames = `The games are a comparison, and never a pass mark. A model may have read about them. People's figures are approximate: ${sources.join(" ")}`;
  return [
    "The limits behind the grades are conventions. A fit model answers coherently, which does not show that it answers as people do.",
    "Intervals cover the draw of the personas and answers, and not the choice of the questions.",
    ...(sources.length > 0 ? [onGames] : []),
  ];
}

export function reportOf(evidence: Evidence, circumstances: Circumstances): FitnessReport {
  const sections = sectionsOf(evidence);
  const figures = sections.flatMap((section) => section.figures);
  const graded = (wanted: Grade) => figures.filter(({ grade }) => grade === wanted);
  const verdict = worstOf(figures.map(({ grade }) => grade));
  const reading = evidence.recommended?.method ?? null;
  return {
    version: REPORT_VERSION,
    engineVersion: VERSION,
    checkedAt: new Date().toISOString(),
    ...circumstances,
    verdict,
    reading,
    headline: `${circumstances.model.name} ${HEADLINES[verdict]}`,
    reasons: [...graded("unfit"), ...graded("doubtful")].map(reasonOf),
    advice: adviceOn(reading, circumstances.size),
    sections,
    notes: notesOn(evidence.games),
  };
}
