import { z } from "zod";
import { networkSettings } from "../../inputs/network/settings.ts";
import { populationSettings } from "../../inputs/population.ts";
import { calendarSettings, LAST_HOUR } from "../../kernel/calendar.ts";
import { count, entries, group, oneOf, quantity, text } from "../../kernel/parameters.ts";
import { scheduleSettings } from "../../kernel/schedule.ts";
import { timingSettings, type TimelineEntry } from "../../kernel/timeline.ts";
import { mindSettings } from "../../minds/settings.ts";
import { SYSTEMS } from "../../systems/registry.ts";
import { LONGEST_QUESTION } from "../../systems/survey/questionnaire.ts";

export const STUDY_VERSION = 1;
const MOST_ENTRIES = 200;
const PROSE_LIMIT = 5000;
export const MOST_SALT = 1_000_000;
export const MOST_QUESTIONS = 50;

const listOf = <Item extends z.ZodType>(item: Item) =>
  z.array(item, "must be a list").max(MOST_ENTRIES, `must have at most ${MOST_ENTRIES} entries`);
const prose = z.string("must be text").max(PROSE_LIMIT);
const title = z.string("must be text").trim().max(200).default("");
/** Ids become parts of paths and file names, on file systems that may ignore case. */
const id = z
  .string("is missing, or is not text")
  .regex(
    /^[a-z][a-z0-9-]{0,39}$/,
    "must be up to 40 lower-case letters, digits and hyphens, starting with a letter",
  );
/** Dotted paths into the study, with the values to put there. */
const overrides = z.record(z.string(), z.unknown(), "must map paths to values").default({});

export const INTERVENTIONS = SYSTEMS.flatMap((system) =>
  Object.entries(system.interventions).map(([name, intervention]) => ({
    action: `${system.id}.${name}`,
    system: system.id,
    ...intervention,
  })),
);

const entryKinds = INTERVENTIONS.map(({ action, settings }) =>
  z.strictObject({ id, action: z.literal(action), ...timingSettings, settings }),
);
const timelineEntry = z.discriminatedUnion(
  "action",
  entryKinds as [(typeof entryKinds)[number]],
  `must be one of ${INTERVENTIONS.map(({ action }) => action).join(", ")}`,
) as z.ZodType<TimelineEntry>;

const arm = z.strictObject({
  id,
  title,
  /** The arm's level of each experimental factor, carried into the exports. */
  factors: z.record(z.string(), z.union([z.string(), z.number()])).default({}),
  overrides,
});

export const outcomeSettings = z.strictObject({
  id,
  title,
  metric: z
    .string("must name a metric")
    .meta({ title: "Metric", description: "What is measured.", names: "metric" }),
  summary: oneOf({
    title: "Summary",
    description: "How the metric's values over time become one number for the run.",
    options: {
      final: "At the end",
      change: "Change from the start",
      mean: "Mean",
      max: "Highest",
      min: "Lowest",
    },
    default: "final",
  }),
});

/** Published figures to show beside the results. They are a comparison, and never a pass mark. */
const reference = z.strictObject({
  label: z.string().max(200),
  source: prose,
  note: prose.default(""),
  /** By arm, then by outcome. */
  values: z.record(z.string(), z.record(z.string(), z.number())).default({}),
  /** By arm, then by outcome: published differences from a control, which stand beside the arm's effects. */
  effects: z.record(z.string(), z.record(z.string(), z.number())).default({}),
  /** By metric, then by its part, or by the day from 1 for a daily metric. They stand beside every arm. */
  figures: z.record(z.string(), z.record(z.string(), z.number())).default({}),
  /** The metrics to whose figures a rule was fitted. Their charts say calibration, and not validation. */
  calibrated: listOf(z.string()).default([]),
  /** Where the figures are from, as a two-letter code, so that a chart can say when the city is elsewhere. */
  country: z
    .string()
    .regex(/^([A-Z]{2})?$/, "must be a two-letter country code such as US")
    .default(""),
});

const budgetSettings = group(
  "Budget",
  "The study pauses when any is used up. 0 means no limit. A mixture plans to stay within the time and the calls.",
  {
    minutes: quantity({
      title: "Most time",
      description: "On this computer's clock, over all runs.",
      unit: "minutes",
      min: 0,
      max: 1_000_000,
      default: 0,
    }),
    modelCalls: count({
      title: "Most model calls",
      description: "Each order of a question's options is one call. Answers from the cache are free.",
      min: 0,
      max: 1_000_000_000,
      default: 0,
    }),
    tokens: count({
      title: "Most tokens",
      description: "Read and written by model servers. A model on this computer uses none.",
      min: 0,
      max: 1_000_000_000_000,
      default: 0,
    }),
    dollars: quantity({
      title: "Most cost",
      description: "On model servers, at the prices that you gave for each.",
      unit: "dollars",
      min: 0,
      max: 1_000_000,
      default: 0,
    }),
  },
);

export const studySchema = z.strictObject(
  {
    version: z.literal(STUDY_VERSION, `must be ${STUDY_VERSION}`).default(STUDY_VERSION),
    title: text({
      title: "Title",
      description: "Names the study in lists and exports.",
      default: "Untitled study",
    }),
    description: text({
      title: "Description",
      description: "What the study asks.",
      advanced: true,
      limit: PROSE_LIMIT,
      default: "",
    }),
    guide: z.partialRecord(z.enum(["notice", "try", "limits", "sources"]), listOf(prose)).default({}),
    replicates: count({
      title: "Replicates",
      description: "Runs per arm. Intervals come from replicates, so one gives none.",
      min: 1,
      max: 1000,
      default: 10,
    }),
    seed: count({
      title: "Seed",
      description: "The same seed and answers give the same runs.",
      advanced: true,
      min: 0,
      max: 2 ** 32 - 1,
      default: 1,
    }),
    salt: count({
      title: "Salt",
      description:
        "Another number gives the same people and network other luck in all that they decide. An arm that differs only in this is a placebo.",
      advanced: true,
      min: 0,
      max: MOST_SALT,
      default: 0,
    }),
    durationDays: quantity({
      title: "Duration",
      description: "How long each run lasts in simulated time.",
      unit: "days",
      min: 0.01,
      max: 36_500,
      default: 3,
    }),
    pauseAtHour: quantity({
      title: "Pause at",
      description: "Every run waits here, so that you can look and intervene by hand. 0 means no pause.",
      unit: "hours",
      advanced: true,
      min: 0,
      max: LAST_HOUR,
      default: 0,
    }),
    interview: entries(
      {
        title: "Interview guide",
        description:
          "Questions that are ready to put to a group, or to one agent across the arms, once the study has run.",
        noun: "interview question",
        most: MOST_QUESTIONS,
        advanced: true,
      },
      {
        label: text({ title: "Kind", description: "What it probes.", default: "Memory" }),
        text: text({
          title: "Question",
          description: "As it is put.",
          limit: LONGEST_QUESTION,
          default: "What happened today?",
        }),
      },
    ),
    calendar: calendarSettings,
    population: populationSettings,
    network: networkSettings,
    schedule: scheduleSettings,
    mind: mindSettings,
    budget: budgetSettings,
    /** For a mixture, the budget in calls, and the share of its training and audit answers that those pay for. Set at the start. */
    quota: z
      .strictObject({
        modelCalls: z.int().min(0),
        callsPerMinute: z.number().min(0),
        share: z.number().min(0).max(1),
      })
      .optional(),
    /** A system is on when it has an entry here. */
    systems: z.strictObject(
      Object.fromEntries(
        SYSTEMS.filter(({ isAlwaysOn }) => !isAlwaysOn).map((system) => [
          system.id,
          z.any().pipe(system.parameters).optional(),
        ]),
      ),
      'is missing: a study needs a system, such as { "opinion": {} }',
    ) as z.ZodType<Record<string, unknown>>,
    timeline: listOf(timelineEntry).default([]),
    arms: listOf(arm)
      .min(1, "must have at least one arm")
      .prefault([{ id: "main" }]),
    /** The arm with which the others are compared. The first, if unset. */
    versus: id.optional(),
    outcomes: listOf(outcomeSettings).default([]),
    references: listOf(reference).default([]),
    /** The run whose past, up to this hour, all of this study's runs share. */
    branch: z.strictObject({ run: z.string().max(200), atHour: z.number().min(0).max(LAST_HOUR) }).optional(),
    /** The study of which this one is the robustness check. */
    robustnessOf: z.string().max(200).optional(),
    /** The design as it was frozen, as JSON text, with the hash of that text. */
    frozen: z
      .strictObject({ at: z.iso.datetime(), sha256: z.string().regex(/^[0-9a-f]{64}$/), design: z.string() })
      .optional(),
    /** Shrinks the study to about a hundred model calls. */
    smoke: overrides,
  },
  "must be a JSON object",
);

export type Study = z.output<typeof studySchema>;
export type Arm = Study["arms"][number];
export type Outcome = Study["outcomes"][number];
