import { z } from "zod";
import { InputError } from "../errors.ts";
import type { PlannedRun } from "../study/design/arms.ts";

export const BUNDLE_FORMAT = "populace-bundle";
export const BUNDLE_VERSION = 1;

export const ENTRIES = {
  manifest: "manifest.json",
  readme: "README.txt",
  report: "report.html",
  study: "study.json",
  record: "record.json",
  fieldwork: "fieldwork.json",
};
export const runEntry = ({ arm, replicate }: PlannedRun) => `runs/${arm}-${replicate}.sqlite`;
export const inputEntry = (id: string, part: "content" | "scenery") => `inputs/${id}.${part}`;

export function isEntryName(name: string): boolean {
  return (
    Object.values(ENTRIES).includes(name) ||
    /^(runs\/[a-z0-9-]{1,60}\.sqlite|inputs\/[a-z0-9-]{1,60}\.(content|scenery))$/.test(name)
  );
}

/** What the bundle, the app and `replay` say of a bundle without microdata, in this order. */
export const WITHHELD = {
  leftOut:
    "It leaves out the microdata and what was built from them: the population, any imported network, and each agent's traits, name, prompts, answers, states and history, with the survey rounds and interviews.",
  lost: "So no run can be replayed, no digest can be checked, and no single agent can be shown or asked.",
  kept: "The design, the metrics over time, the outcomes, the effects and the report's survey shares can still be read, and each outcome can be checked against its run's metrics. Whoever has the data can import them, with the columns and weight that the report names, and run the design again.",
};

export function badBundle(name: string, problem: string): InputError {
  return new InputError("bad-bundle", `${name} cannot be opened: ${problem.replace(/\.$/, "")}.`);
}

/** As the workspace makes them. They become file names, and the ending keeps them apart from built-in inputs. */
const storedId = z
  .string()
  .regex(/^([a-z0-9]+-){1,12}[0-9a-f]{6}$/, "is not an id that Populace makes")
  .max(60);
const whole = z.int().nonnegative();
const sha256 = z.string().regex(/^[0-9a-f]{64}$/);
const decisions = z.object({ rules: whole, model: whole, cache: whole, surrogate: whole, failed: whole });
const planned = { arm: z.string(), replicate: whole, seed: whole };
const counts = z.record(z.string(), z.number());

export const manifestSchema = z.object({
  format: z.literal(BUNDLE_FORMAT),
  version: z.literal(BUNDLE_VERSION),
  engineVersion: z.string(),
  files: z.record(z.string(), z.object({ bytes: whole, sha256 })),
});
export type Manifest = z.output<typeof manifestSchema>;

const population = z.looseObject({
  title: z.string(),
  credit: z.string(),
  persona: z.string(),
  packed: z.looseObject({ sha256 }).optional(),
  columns: z.array(
    z.looseObject({ id: z.string(), title: z.string(), labels: z.record(z.string(), z.string()).optional() }),
  ),
});
const city = z.looseObject({
  title: z.string(),
  bounds: z.array(z.number()).length(4),
  counts,
  placesByKind: counts,
  warnings: z.array(z.string()),
});
const network = z.looseObject({ title: z.string(), counts, meanDegree: z.number(), clustering: z.number() });
const identity = z.looseObject({ name: z.string(), sha256: z.string() }).nullable();

const server = z.looseObject({ topLogprobs: whole, refuses: z.array(z.string()), answersAs: z.string() });

export const headerSchema = z.looseObject({
  ...planned,
  engineVersion: z.string(),
  population,
  city: city.nullable(),
  inputHashes: z.record(z.string(), z.string()),
  model: identity.and(z.looseObject({ server: server.optional() }).nullable()),
  embedder: identity.optional(),
});

const sums = z.tuple([z.number(), z.number(), z.number()]);
const audits = z.object({
  count: whole,
  weight: z.number(),
  squaredWeight: z.number(),
  distance: sums,
  gaps: z.array(z.tuple([z.string(), sums])),
});
const questionRecord = z.object({
  answered: z.object({
    focal: whole,
    unfamiliar: whole,
    audit: whole,
    drift: whole,
    surrogate: whole,
    stock: whole,
  }),
  training: whole,
  selection: z
    .looseObject({ recipe: z.object({ hidden: whole, penalty: z.number() }), error: z.number() })
    .nullable(),
  audits: audits.extend({ groups: z.array(z.tuple([z.string(), audits])).optional() }).nullable(),
  retrainings: whole,
  drifts: whole,
});
const backing = z.object({
  profiles: whole,
  modelCalls: whole,
  cachedCalls: whole,
  mixture: z
    .object({ surrogate: sha256, trainingCalls: whole, questions: z.record(z.string(), questionRecord) })
    .optional(),
});

export const progressSchema = z.object({ share: z.number(), decisions, backing: backing.optional() });

export const resultSchema = z.looseObject({
  digest: sha256,
  outcomes: z.record(z.string(), z.number().nullable()),
  decisions,
  byHand: whole.default(0),
  validMass: z.number().nullable(),
  orderGap: z.number().nullable(),
  hardware: z.string().optional(),
  devices: z.array(z.string()).optional(),
  seconds: z.number().optional(),
  backing: backing.optional(),
});

const usage = z.object({
  inputTokens: whole,
  outputTokens: whole,
  estimatedTokens: whole,
  dollars: z.number(),
});

export const recordSchema = z.object({
  id: storedId,
  createdAt: z.iso.datetime(),
  spent: z.object({ seconds: z.number(), modelCalls: z.number(), onServers: usage.optional() }),
  withoutMicrodata: z.boolean(),
  runs: z.array(
    z.object({
      ...planned,
      progress: progressSchema.nullable(),
      result: resultSchema.nullable(),
    }),
  ),
  inputs: z.array(
    z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("population"), description: population.extend({ id: storedId }) }),
      z.object({ kind: z.literal("city"), description: city.extend({ id: storedId }) }),
      z.object({ kind: z.literal("network"), description: network.extend({ id: storedId }) }),
    ]),
  ),
});
