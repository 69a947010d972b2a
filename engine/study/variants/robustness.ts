import { isDeepStrictEqual } from "node:util";
import { InputError, type Issue } from "../../errors.ts";
import { LONGEST_TITLE } from "../../wording.ts";
import { modelOf, resolveArm, rulesCannotTellApart, versusOf } from "../design/arms.ts";
import { activeSystems } from "../design/declarations.ts";
import { valueAt } from "../design/paths.ts";
import { modelKindFor } from "../design/size.ts";
import { MOST_SALT, type Arm, type Study } from "../design/schema.ts";

export const ORIGINAL = "original";
export const PLACEBO = "placebo";
const MOST_ARMS = 24;

type Overrides = Arm["overrides"];

interface Variation {
  title: string;
  /** What it changes in one arm's study, or why it does not apply. */
  change: (arm: Study, secondModel: string | null) => Overrides | string;
}

const NO_PROMPTS = "Rules read no prompts.";
const NOT_ALL_REWORDED =
  "Texts that you wrote or edited, such as a survey's questions, are not paraphrased. In French and Chinese only the instructions and answer formats are.";
const ALREADY_REVERSED =
  "Position bias is corrected, so scales and choices of two are already asked both ways. Reversing tests only longer lists of options.";

const flipping = (setting: "paraphrase" | "reverseOptions" | "shufflePersonas") => (arm: Study) =>
  modelOf(arm) === null ? NO_PROMPTS : { [`mind.${setting}`]: !arm.mind[setting] };

function otherSchedule(arm: Study): Overrides | string {
  if (activeSystems(arm).every(({ system }) => system.ignoresSchedule)) return "No system takes turns.";
  return { "schedule.order": arm.schedule.order === "synchronous" ? "random" : "synchronous" };
}

function otherExposure(arm: Study): Overrides | string {
  const changes = activeSystems(arm).flatMap(({ system, parameters }) =>
    Object.entries(system.otherExposure?.(parameters) ?? {}).map(
      ([path, value]) => [`systems.${system.id}.${path}`, value] as const,
    ),
  );
  return changes.length > 0 ? Object.fromEntries(changes) : "No system has a setting for who sees what.";
}

function otherModel(arm: Study, secondModel: string | null): Overrides | string {
  if (secondModel === null) return "None was chosen.";
  if (secondModel === modelOf(arm)) return "The study already uses that model.";
  return { "mind.kind": modelKindFor(arm), "mind.model": secondModel };
}

export const VARIATIONS: Record<string, Variation> = {
  [ORIGINAL]: { title: "As designed", change: () => ({}) },
  paraphrase: { title: "Paraphrased prompts", change: flipping("paraphrase") },
  reversed: { title: "Reversed options", change: flipping("reverseOptions") },
  schedule: { title: "Another schedule", change: otherSchedule },
  exposure: { title: "Other exposure", change: otherExposure },
  model: { title: "A second model", change: otherModel },
  personas: { title: "Shuffled personas", change: flipping("shufflePersonas") },
  rules: {
    title: "Rule baseline",
    change: (arm) => (modelOf(arm) === null ? "The study already uses rules." : { "mind.kind": "rules" }),
  },
  [PLACEBO]: { title: "Placebo", change: ({ salt }) => ({ salt: (salt + 1) % MOST_SALT }) },
};

/** Which arm is compared with which. In a robustness check, each variation has a control of its own. */
export function contrastsOf(study: Study): { arm: string; versus: string }[] {
  const control = study.arms.find(({ id }) => id === versusOf(study))!;
  const others = study.arms.filter((arm) => arm !== control);
  if (study.robustnessOf === undefined) return others.map(({ id }) => ({ arm: id, versus: control.id }));
  return others.flatMap(({ id, factors }) => {
    const variation = study.arms.filter((arm) => arm.factors.check === factors.check);
    // The placebo stands alone, as does each variation of a study with one arm.
    if (variation.length === 1) return [{ arm: id, versus: control.id }];
    const versus = variation.find((arm) => arm.factors.arm === control.factors.arm) ?? control;
    return versus.id === id ? [] : [{ arm: id, versus: versus.id }];
  });
}

interface Order {
  /** The study's id. */
  of: string;
  secondModel: string | null;
  issuesOf: (document: Study) => Issue[];
}

/** The study with only one variation's arms, or why that cannot be run. */
function varied(study: Study, check: string, { secondModel, issuesOf }: Order): Study | string {
  const { title, change } = VARIATIONS[check]!;
  const kept = study.arms.filter(({ id }) => check !== PLACEBO || id === versusOf(study));
  const resolved = kept.map(({ id }) => resolveArm(study, id));
  const changes = resolved.map((arm) => change(arm, secondModel));
  const [first] = changes as [Overrides | string];
  const standing = resolved.map((arm) => Object.keys(first).map((path) => valueAt(arm, path)));
  const isSame = (list: unknown[]) => list.every((each) => isDeepStrictEqual(each, list[0]));
  if (!isSame(changes) || (typeof first !== "string" && !isSame(standing)))
    return "The arms themselves differ in this.";
  if (typeof first === "string") return first;

  const arms = kept.map((arm) => ({
    id: `${check}-${study.arms.indexOf(arm)}`,
    title: `${title}: ${arm.title || arm.id}`.slice(0, LONGEST_TITLE),
    factors: { ...arm.factors, check, arm: arm.id },
    overrides: { ...arm.overrides, ...first },
  }));
  const versus = arms.find(({ factors }) => factors.arm === versusOf(study))!.id;
  const result = { ...study, arms, versus };
  const [issue] = issuesOf(result);
  if (issue) return `It cannot run: ${issue.path.replace(/^arms\.\d+\.overrides\./, "")} ${issue.message}.`;
  const isBlind = ({ arm }: { arm: string }) =>
    rulesCannotTellApart(resolveArm(result, arm), resolveArm(result, versus));
  const contrasts = contrastsOf(result);
  if (check !== ORIGINAL && contrasts.length > 0 && contrasts.every(isBlind))
    return "The arms differ only in wording, which rules cannot read.";
  return result;
}

/** One study that runs the design again under each variation that applies, with the same seeds. */
export function robustnessCheckOf(study: Study, order: Order) {
  const refuse = (message: string) => new InputError("cannot-check", message);
  if (study.robustnessOf !== undefined) throw refuse("This study is itself a robustness check.");
  if (study.outcomes.length === 0) throw refuse("A robustness check needs a study with an outcome.");
  if (study.arms.length > MOST_ARMS) throw refuse(`A robustness check takes at most ${MOST_ARMS} arms.`);

  const base = { ...study, pauseAtHour: 0, frozen: undefined, guide: {}, references: [], smoke: {} };
  const results = Object.keys(VARIATIONS).map((check) => ({ check, result: varied(base, check, order) }));
  const original = results[0]!.result;
  if (typeof original === "string") throw refuse(original);
  const document: Study = {
    ...original,
    title: `Robustness of ${study.title}`.slice(0, LONGEST_TITLE),
    robustnessOf: order.of,
    arms: results.flatMap(({ result }) => (typeof result === "string" ? [] : result.arms)),
  };
  const variations = results.map(({ check, result }) => ({
    check,
    title: VARIATIONS[check]!.title,
    leftOut: typeof result === "string" ? result : null,
  }));
  const byReason = Map.groupBy(variations, ({ leftOut }) => leftOut);
  const limits = [...byReason].flatMap(([reason, all]) =>
    reason === null ? [] : `Left out: ${all.map(({ title }) => title.toLowerCase()).join(", ")}. ${reason}`,
  );
  const isCorrected = ({ id, factors }: Arm) =>
    factors.check === "reversed" && resolveArm(document, id).mind.correctPositionBias;
  if (document.arms.some(isCorrected)) limits.push(ALREADY_REVERSED);
  const keepsWording = ({ id, factors }: Arm) => {
    const { language, instructions, persona, prompts } = resolveArm(document, id).mind;
    const isEdited = instructions !== "" || persona !== "" || prompts.some(({ text }) => text !== "");
    return factors.check === "paraphrase" && (language !== "en" || isEdited || "survey" in document.systems);
  };
  if (document.arms.some(keepsWording)) limits.push(NOT_ALL_REWORDED);
  return { document: { ...document, guide: { limits } }, variations };
}

/** One variation's arms of a check, as the study that they would be by themselves. */
export function variationIn(study: Study, wanted: string): Study {
  const control = study.arms.find(({ id }) => id === versusOf(study))!;
  const own = study.arms.filter(({ factors }) => factors.check === wanted);
  const arms = own.map((arm) => {
    const levels = Object.entries(arm.factors).filter(([name]) => name !== "check" && name !== "arm");
    return { ...arm, factors: Object.fromEntries(levels) };
  });
  const versus = own.find(({ factors }) => factors.arm === control.factors.arm)?.id;
  return { ...study, arms, versus, robustnessOf: undefined };
}
