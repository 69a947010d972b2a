import type { ColumnMapping } from "./mapping.ts";

/** What is known of a column beforehand. `labels` are by code, and yield to those in the file. */
export interface KnownColumn extends Partial<
  Pick<ColumnMapping, "title" | "use" | "role" | "kind" | "missing">
> {
  labels?: Record<string, string>;
  /** Its codes in the order of the scale, where that is not their own. */
  order?: string[];
}

export interface KnownSurvey {
  title: string;
  /** Whether its answers are published, and so may be in a model's training data. */
  isPublic: boolean;
  note: string;
  /** A file has all of these columns. Names are in lower case, with no spaces. */
  signs: string[];
  columns: Record<string, KnownColumn>;
  /** For the columns that are not listed. */
  others: KnownColumn;
  negativeIsMissing: boolean;
  /** Several answers are written as 1,3, which is then no decimal. */
  listsWithCommas?: boolean;
  /** What is cut from labels, such as instructions to interviewers. */
  clutter?: RegExp;
}

const from = (first: number, labels: string) =>
  Object.fromEntries(labels.split("|").map((label, place) => [first + place, label]));
const trait = (title: string, kind: ColumnMapping["kind"], labels?: Record<string, string>): KnownColumn => ({
  title,
  kind,
  labels,
  use: "persona",
});
const each = (names: string, column: KnownColumn) =>
  Object.fromEntries(names.split(" ").map((name) => [name, column]));
const SEX: KnownColumn = { ...trait("Sex", "ordered", from(1, "Male|Female")), role: "gender" };
const AGE: KnownColumn = { ...trait("Age", "number"), role: "age" };

const WORLD_VALUES: KnownSurvey = {
  title: "World Values Survey, wave 7",
  isPublic: true,
  note: "Negative codes are missing. W_WEIGHT weights within a country, so filter a study to one country.",
  signs: ["q260", "q262", "w_weight"],
  negativeIsMissing: true,
  others: { use: "kept" },
  columns: {
    d_interview: { role: "id" },
    w_weight: { role: "weight" },
    b_country_alpha: trait("Country", "categories"),
    h_urbrural: trait("Settlement", "ordered", from(1, "Urban|Rural")),
    q260: SEX,
    q262: AGE,
    q273: trait(
      "Marital status",
      "categories",
      from(1, "Married|Living together as married|Divorced|Separated|Widowed|Single"),
    ),
    q274: trait("Number of children", "number"),
    q275: trait(
      "Education",
      "ordered",
      from(
        0,
        "None or early childhood|Primary|Lower secondary|Upper secondary|Post-secondary, not tertiary|Short-cycle tertiary|Bachelor|Master|Doctorate",
      ),
    ),
    q279: trait(
      "Employment",
      "categories",
      from(1, "Full time|Part time|Self-employed|Retired|Homemaker|Student|Unemployed|Other"),
    ),
    q287: trait(
      "Social class",
      "ordered",
      from(1, "Upper class|Upper middle class|Lower middle class|Working class|Lower class"),
    ),
    q288: trait("Income group, from 1 (lowest) to 10", "number"),
    q289: trait(
      "Religion",
      "categories",
      from(0, "None|Roman Catholic|Protestant|Orthodox|Jewish|Muslim|Hindu|Buddhist|Other Christian|Other"),
    ),
  },
};

const ANES_WEIGHT =
  "The post-election weight is proposed, which suits questions from either interview but leaves out those who gave only the first.";

const ANES: KnownSurvey = {
  title: "ANES 2020 Time Series",
  isPublic: true,
  note: `Negative codes are missing. ${ANES_WEIGHT} V200010a is the pre-election weight.`,
  signs: ["v200001", "v201507x"],
  negativeIsMissing: true,
  others: { use: "kept" },
  columns: {
    v200001: { role: "id" },
    v200010b: { role: "weight" },
    v201507x: AGE,
    v201600: SEX,
    v201549x: trait(
      "Race and ethnicity",
      "categories",
      from(
        1,
        "White|Black|Hispanic|Asian or Pacific Islander|Native American or Alaska Native|Multiple races",
      ),
    ),
    v201511x: trait(
      "Education",
      "ordered",
      from(1, "Less than high school|High school|Some college|Bachelor's degree|Graduate degree"),
    ),
    v201508: trait(
      "Marital status",
      "categories",
      from(1, "Married|Married, spouse absent|Widowed|Divorced|Separated|Never married"),
    ),
    v201231x: trait(
      "Party",
      "ordered",
      from(
        1,
        "Strong Democrat|Not very strong Democrat|Independent-Democrat|Independent|Independent-Republican|Not very strong Republican|Strong Republican",
      ),
    ),
    v201200: {
      ...trait(
        "Ideology",
        "ordered",
        from(
          1,
          "Extremely liberal|Liberal|Slightly liberal|Moderate|Slightly conservative|Conservative|Extremely conservative",
        ),
      ),
      missing: ["99"],
    },
  },
};

const ANES_IN_RCPA3: KnownSurvey = {
  title: ANES.title,
  isPublic: true,
  note: `The columns are named as in R's package RCPA3. ${ANES_WEIGHT} wt is the pre-election weight.`,
  signs: ["case.id", "wt", "partyid7"],
  negativeIsMissing: true,
  others: { use: "kept" },
  clutter: /\s*(\{|\(if also|\(e\.g| - High school).*$|^R (?=[a-z])/g,
  columns: {
    "wt.post": { role: "weight" },
    stateabbr: trait("State", "categories"),
    "race.ethnicity": trait("Race and ethnicity", "categories"),
    marital: trait("Marital status", "categories"),
    "work.status": trait("Work", "categories"),
    "religion.group": trait("Religion", "categories"),
    age: AGE,
    gender: { ...trait("Gender", "ordered"), role: "gender" },
    "rural.urban": trait("Place", "ordered"),
    "hh.income": trait("Household income", "ordered"),
    "social.class": trait("Social class", "ordered"),
    "hh.num.child": trait("Children in the household", "ordered"),
    partyid7: trait("Party", "ordered"),
    libcon7: trait("Ideology", "ordered"),
    education: { ...trait("Education", "ordered"), missing: ["95"] },
    "gun.buying": { use: "kept", order: ["1", "3", "2"] },
  },
};

const QUALTRICS: KnownSurvey = {
  title: "a Qualtrics export",
  isPublic: false,
  note: "Times, addresses, locations and recipients' details are not imported. Previews and unfinished responses are, so filter a study by Status and Finished.",
  signs: ["responseid", "startdate"],
  negativeIsMissing: false,
  others: { missing: ["-99"] },
  listsWithCommas: true,
  columns: {
    responseid: { role: "id" },
    ...each("status responsetype progress finished userlanguage distributionchannel", { use: "kept" }),
    "duration(inseconds)": { use: "kept" },
    ...each("startdate enddate recordeddate ipaddress locationlatitude locationlongitude", {
      use: "skipped",
    }),
    ...each("recipientlastname recipientfirstname recipientemail externalreference externaldatareference", {
      use: "skipped",
    }),
  },
};

/** Qualtrics has both StartDate and Start Date. */
const keyOf = (name: string) => name.toLowerCase().replaceAll(" ", "");

export function knownOf(survey: KnownSurvey | undefined, name: string): KnownColumn {
  const key = keyOf(name);
  return (survey && Object.hasOwn(survey.columns, key) ? survey.columns[key] : survey?.others) ?? {};
}

export function surveyWith(names: string[]): KnownSurvey | undefined {
  const own = new Set(names.map(keyOf));
  return [WORLD_VALUES, ANES, ANES_IN_RCPA3, QUALTRICS].find(({ signs }) =>
    signs.every((sign) => own.has(sign)),
  );
}
