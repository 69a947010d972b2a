import type { Role } from "./mapping.ts";

/** These come before a population's own columns in exports, or have a meaning in the persona's template. */
const RESERVED_IDS = [
  "run",
  "arm",
  "replicate",
  "seed",
  "agent",
  "source_id",
  "name",
  "weight",
  "is",
  "facts",
  "constructor",
];
const LONGEST_ID = 60;

const ROLES: [Role, RegExp][] = [
  [
    "id",
    /^((respondent|resp|response|person|participant|case|source|agent)_?)?id$|^uid$|^id_?(no|num|number)$/,
  ],
  ["id", /^row_names$/],
  ["name", /^(full_?)?name$/],
  ["age", /^age(_years)?$/],
  ["gender", /^(gender|sex|female|sexe|sexo|geschlecht)$/],
  ["household", /^(household|hh)(_?id)?$/],
  ["longitude", /^(home_?)?(lon|lng|long|longitude)$/],
  ["latitude", /^(home_?)?(lat|latitude)$/],
  ["weight", /^anweight$/],
  ["weight", /^(pspwght|wtssall|wtssps|weight_?final)$/],
  ["weight", /^((survey|sample|sampling|person|final|post|common|p)_?)?(weight|wt|wgt)$/],
  ["friends", /^friends$/],
];

/** A heading in letters, digits and underscores. */
function stemOf(heading: string): string {
  const plain = heading.normalize("NFD").replaceAll(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? []).join("_").slice(0, LONGEST_ID);
}

/** Ids that are safe in dotted paths and in templates. */
export function columnIds(headings: string[]): string[] {
  const taken = new Set(RESERVED_IDS);
  return headings.map((heading, index) => {
    const own = stemOf(heading);
    const stem = /^[a-z]/.test(own) ? own : `column_${own || index + 1}`;
    let id = stem;
    for (let copy = 2; taken.has(id); copy++) id = `${stem}_${copy}`;
    taken.add(id);
    return id;
  });
}

/** The columns whose headings suggest a role, likeliest first. */
export function rolesSuggested(headings: string[]): [column: number, role: Role][] {
  const stems = headings.map(stemOf);
  return ROLES.flatMap(([role, pattern]) =>
    stems.flatMap((stem, column): [number, Role][] => (pattern.test(stem) ? [[column, role]] : [])),
  );
}

/** Such a heading fits kilograms as well as a survey's weights. */
export const namesBareWeight = (words: string) => /^(weight|wt|wgt)$/.test(stemOf(words));

export function namesWeight(words: string): boolean {
  const stem = stemOf(words);
  const isOfBody =
    /birth|body|loss|gain|(over|under)_?weight|(^|_)(kgs?|kilos?|lbs?|pounds|g|grams)($|_)/.test(stem);
  return !isOfBody && /weight|wght|wgt|^w$|^wt|wt\d*($|_)/.test(stem);
}

export const namesRecordNumber = (words: string) =>
  /(^|_)(id|pid|uuid|guid|serial)$/.test(stemOf(words)) && !/party|pol|gender|^pid$/.test(stemOf(words));

export const namesPersonalDetail = (words: string) =>
  /^((respondent|contact|home|work|your)_?)?(e_?mail(_?address)?|(tele|cell_?|mobile_?)?phone(_?(no|number))?|tel|mobile(_?number)?|(first|last|middle|given|family|sur|fore|user)_?name|(street_?|postal_?|ip_?)?address|ip|ssn)$/.test(
    stemOf(words),
  );

export const namesUnorderedAnswers = (words: string) =>
  /(^|_)(race|ethnic\w*|religion|denomination|marital|country|state|region|occupation|employment|language)($|_)/.test(
    stemOf(words),
  );

export const namesDemographic = (words: string) =>
  /(^|_)(age|gender|sex|race|ethnicity|educ|education|income|marital|occupation|employment|religion|region|state|country|class|party|ideology)($|_)/.test(
    stemOf(words),
  );
