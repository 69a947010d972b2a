import { valueAt, type Field, type Study } from "../../engine/api/shared.ts";
import { inWorkingOrder, isSwitch } from "./variable-fields.ts";

export const MOST_ARMS = 200;
const LONGEST_LEVEL = 30;
const LONGEST_STEM = 35;
const LONGEST_TITLE = 200;
const SIGNIFICANT_DIGITS = 10;

/** One setting, and the values that it takes. */
export interface Factor {
  name: string;
  field: Field | null;
  levels: unknown[];
}

/** From one end to the other in even steps. Whole numbers are rounded, and none comes twice. */
export function sweep({ type }: Field, from: number, to: number, steps: number): number[] {
  const values = Array.from({ length: steps }, (_, step) => from + ((to - from) * step) / (steps - 1));
  const tidy = (value: number) =>
    type === "integer" ? Math.round(value) : Number(value.toPrecision(SIGNIFICANT_DIGITS));
  return [...new Set(values.map(tidy))];
}

export function firstLevels(field: Field, study: Study): unknown[] {
  const present = valueAt(study, field.path);
  if (field.type === "boolean") return [false, true];
  if (field.options) return [present, Object.keys(field.options).find((option) => option !== present)];
  return [present, present];
}

/** Long or clashing words give way to letters. */
function levelNames({ field, levels }: Factor): (string | number)[] {
  const names = levels.map((level) => {
    if (typeof level === "boolean") return level ? "on" : "off";
    if (typeof level === "number") return level;
    const words = field!.options?.[String(level)] ?? String(level);
    return field!.names === "model" ? words.split(/[\\/]/).at(-1)!.slice(0, LONGEST_LEVEL) : words;
  });
  const areFit =
    new Set(names).size === names.length &&
    names.every((name) => name !== "" && String(name).length <= LONGEST_LEVEL);
  return areFit ? names : levels.map((_, index) => `version ${index + 1}`);
}

export const armCount = (factors: Factor[]) =>
  factors.reduce((product, { levels }) => product * levels.length, 1);

/** What keeps the factors from being crossed. */
export function problemWith(factors: Factor[]): string | undefined {
  const repeats = (values: unknown[]) =>
    new Set(values.map((value) => JSON.stringify(value))).size < values.length;
  if (factors.some(({ field }) => field === null)) return "Choose a setting for each factor.";
  if (repeats(factors.map(({ field }) => field!.path))) return "Two factors vary the same setting.";
  if (factors.some(({ name }) => name.trim() === "") || repeats(factors.map(({ name }) => name.trim())))
    return "Give each factor a name of its own.";
  const repeating = factors.find(({ levels }) => repeats(levels));
  if (repeating) return `Two levels of ${repeating.name} are the same.`;
  return armCount(factors) > MOST_ARMS
    ? `That makes ${armCount(factors)} arms, and a study has at most ${MOST_ARMS}.`
    : undefined;
}

/** One arm for each combination of levels. The first has every factor's first level. */
export function crossed(factors: Factor[]): Study["arms"] {
  const choices = factors.map((factor) =>
    levelNames(factor).map((level, index) => ({
      name: factor.name.trim(),
      field: factor.field!,
      level,
      value: factor.levels[index],
    })),
  );
  const cells = choices.reduce<(typeof choices)[number][]>(
    (earlier, own) => earlier.flatMap((cell) => own.map((choice) => [...cell, choice])),
    [[]],
  );
  const stems = cells.map((cell) =>
    (
      cell
        .map(({ level }) => level)
        .join(" ")
        .toLowerCase()
        .match(/[a-z0-9]+/g) ?? []
    )
      .join("-")
      .replace(/^(?![a-z])/, "arm-")
      .slice(0, LONGEST_STEM)
      .replace(/-$/, ""),
  );
  const areDistinct = new Set(stems).size === stems.length;
  return cells.map((cell, index) => ({
    id: areDistinct ? stems[index]! : `arm-${index + 1}`,
    title: cell
      .map(({ name, level }) => `${name}: ${level}`)
      .join(", ")
      .slice(0, LONGEST_TITLE),
    factors: Object.fromEntries(cell.map(({ name, level }) => [name, level])),
    overrides: inWorkingOrder(
      Object.fromEntries(
        cell.flatMap(({ field, value }) =>
          !isSwitch(field) ? [[field.path, value]] : value ? [] : [[field.path, null]],
        ),
      ),
    ),
  }));
}

/** The factors that the arms have now, each with the first setting that follows its levels. */
export function factorsIn(study: Study, fields: Field[]): Factor[] {
  const valueIn = ({ overrides }: Study["arms"][number], field: Field) =>
    isSwitch(field) ? overrides[field.path] !== null : (overrides[field.path] ?? valueAt(study, field.path));
  return Object.keys(study.arms[0]!.factors).flatMap((name) => {
    const byLevel = [...Map.groupBy(study.arms, ({ factors }) => factors[name]).values()];
    const variety = (arms: Study["arms"], field: Field) =>
      new Set(arms.map((arm) => JSON.stringify(valueIn(arm, field)))).size;
    const field = fields.find(
      (each) =>
        byLevel.length > 1 &&
        variety(study.arms, each) === byLevel.length &&
        byLevel.every((arms) => variety(arms, each) === 1),
    );
    return field ? { name, field, levels: byLevel.map(([arm]) => valueIn(arm!, field)) } : [];
  });
}

/** The settings in which the present arms differ from the study, and which arms made from these factors would not have. */
export function droppedBy(factors: Factor[], study: Study): string[] {
  const varied = new Set(factors.map(({ field }) => field?.path));
  const changes = study.arms.flatMap(({ overrides }) => Object.entries(overrides));
  const lost = changes.filter(
    ([path, value]) => !varied.has(path) && JSON.stringify(value) !== JSON.stringify(valueAt(study, path)),
  );
  return [...new Set(lost.map(([path]) => path))];
}

/** Where a factor's level is the value that an arm gives a setting, it and the arm's name follow that value. */
export function withOverride(
  arm: Study["arms"][number],
  path: string,
  value: unknown,
): Study["arms"][number] {
  const changed = { ...arm, overrides: { ...arm.overrides, [path]: value } };
  const [factor, ...others] = Object.keys(arm.factors).filter(
    (name) => arm.factors[name] === arm.overrides[path],
  );
  if (factor === undefined || others.length > 0 || (typeof value !== "number" && typeof value !== "string"))
    return changed;
  const title = arm.title.replace(`${factor}: ${arm.factors[factor]}`, () => `${factor}: ${value}`);
  return { ...changed, title, factors: { ...arm.factors, [factor]: value } };
}
