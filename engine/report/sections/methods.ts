import { sum } from "simple-statistics";
import { MAP_CREDIT } from "../../analysis/map/legend.ts";
import { deviceInWords } from "../../minds/language-model.ts";
import { WITHHELD } from "../../bundle/format.ts";
import { reportByHash } from "../../fitness/kept.ts";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { frameOf } from "../../inputs/frame.ts";
import { effectiveSize } from "../../inputs/people/raking.ts";
import type { PopulationDescription } from "../../inputs/population.ts";
import { totalDecisions } from "../../kernel/question.ts";
import { LANGUAGES } from "../../minds/settings.ts";
import { fieldsIn } from "../../study/design/declarations.ts";
import { isUsed } from "../../study/design/fields.ts";
import { leaksIn } from "../../study/design/leaks.ts";
import { valueAt } from "../../study/design/paths.ts";
import { castSize, isCompact } from "../../study/design/size.ts";
import { sumDecisions } from "../../study/queue/status.ts";
import { count, usageInWords } from "../../wording.ts";
import { inReportOf } from "../in-report.ts";
import { heading, list, paragraph, table, type Block, type Sentence } from "../blocks.ts";
import { plural, joined, number, percent, statedPercent } from "../numbers.ts";
import { byArm, type ReportedArm, type StudyRecord } from "../record.ts";
import { settingsInWords, settingsUnder, valueInWords } from "../settings.ts";
import { mixture } from "./mixture.ts";
import { howServersWereAsked, keepsOwnTemperature, readingOnServer } from "./servers.ts";

const MOST_NAMED_RUNS = 20;
/** The general settings of a population that the prose tells, or that only shape households and jobs. */
const TOLD_OF_PEOPLE =
  /^population\.(agents|source|fixed|characters|householdSize|studentShare|workerShare|persona)\b/;

const usesModel = ({ study }: ReportedArm) => study.mind.kind !== "rules";
const told = ({ study }: ReportedArm, path: string) =>
  valueInWords(settingsUnder(study, path)[0]!, study).toLowerCase();

function named(ids: string[]): string {
  const more = ids.length - MOST_NAMED_RUNS;
  return joined([...ids.slice(0, MOST_NAMED_RUNS), ...(more > 0 ? [`${count(more)} more`] : [])]);
}

/** Only the weight's name is on record. The rest needs the population itself. */
function weighting(
  { study }: ReportedArm,
  { id, weight }: PopulationDescription,
  catalogue: Catalogue,
): string {
  const named = weight ? `The survey weight is “${weight.title}”.` : "The data have no survey weight.";
  if (!catalogue.list("population").some((each) => each.id === id)) return named;
  const { ids, leftOut, weights } = frameOf(catalogue.get("population", id), study.population);
  return `${named} ${plural(ids.length, "respondent")} could be drawn, with an effective sample size of ${count(effectiveSize(weights))}. ${count(leftOut.byFilter)} were left out by a filter, and ${count(leftOut.withoutWeight)} for having no weight.`;
}

function people(arm: ReportedArm, catalogue: Catalogue): Sentence[] {
  const { study, runs } = arm;
  const { agents, fixed, characters } = study.population;
  const population = runs[0]?.header.population;
  if (population === undefined) return [];
  const heldOut = population.columns.filter(({ use }) => use === "heldOut").map(({ title }) => `“${title}”`);
  const drawing = settingsUnder(study, "population").filter(
    ({ path, default: usual }) => !TOLD_OF_PEOPLE.test(path) && usual !== undefined,
  );
  return [
    `Each run has ${plural(agents, "agent")}, who ${isCompact(study) ? `take turns at playing ${count(castSize(study))} drawn` : "play"} respondents of “${population.title}”.`,
    `The people are ${fixed ? "the same in every" : "drawn anew for each"} replicate.`,
    weighting(arm, population, catalogue),
    drawing.length > 0 && `${settingsInWords(drawing, study)}.`,
    characters.length > 0 && `The researcher added ${plural(characters.length, "written character")}.`,
    heldOut.length > 0 && `Marked as held out of the persona: ${joined(heldOut)}.`,
    ...leaksIn(study, population),
    `Source of the data: ${population.credit}`,
  ];
}

function mind(arm: ReportedArm): Sentence[] {
  if (!usesModel(arm))
    return [
      "Decisions were made by stated rules, which are listed with the submodels. Rules are a baseline, and read no text.",
    ];
  const { kind, correctPositionBias, drawOneOrder, temperature, language } = arm.study.mind;
  const variations = settingsUnder(
    arm.study,
    "mind.reverseOptions",
    "mind.paraphrase",
    "mind.shufflePersonas",
  ).filter(({ path }) => valueAt(arm.study, path));
  const names = arm.runs.flatMap(({ header }) => header.model?.name ?? []);
  const correction = drawOneOrder
    ? "Against position bias, each question was put in one order of its options, drawn at random."
    : "Against position bias, scales were put in both directions and options in every rotation, and the answers were averaged.";
  return [
    `Decisions were made by the language model ${joined(names) || arm.mind}${kind === "mixture" ? ", and by a surrogate that was distilled from it" : ""}.`,
    `Prompts were in ${LANGUAGES[language]}.`,
    variations.length > 0 && `${settingsInWords(variations, arm.study)}.`,
    `Choices were read by ${readingOnServer(arm) ?? told(arm, "mind.reading")}, and the engine drew each from the resulting distribution.`,
    ...howServersWereAsked(arm),
    correctPositionBias ? correction : "Position bias was not corrected.",
    `Text was sampled at ${keepsOwnTemperature(arm) ? "the server's own temperature" : `temperature ${temperature}`}.`,
  ];
}

export function schedule(arm: ReportedArm): string {
  const own = inReportOf(arm.study).schedule;
  if (own !== undefined) return own;
  const { order, activeShare, priorityBy } = arm.study.schedule;
  return [
    `The order of turns is “${told(arm, "schedule.order")}”${order === "priority" ? `, by ${priorityBy}` : ""},`,
    `with ${statedPercent(activeShare)} of the agents active on each tick.`,
    order === "synchronous"
      ? "All of them read the state from before the tick."
      : "An agent sees what earlier agents did on the same tick.",
  ].join(" ");
}

export function exposure({ study }: ReportedArm): string {
  const own = inReportOf(study).exposure;
  if (own !== undefined) return `${own.text} ${settingsInWords(settingsUnder(study, ...own.paths), study)}.`;
  const fields = fieldsIn(study).filter(
    (field) => /^systems\..*\bexposure\b/.test(field.path) && isUsed(field, study),
  );
  const network = settingsUnder(study, "network.shape", "network.source", "network.contacts");
  return [
    `Ties (${settingsInWords(network, study)}) are ${study.network.fixed ? "the same in every" : "drawn anew for each"} replicate.`,
    fields.length > 0
      ? `What reaches an agent is set as follows. ${settingsInWords(fields, study)}.`
      : "There is no feed, and what else reaches an agent follows from the parameters of the submodels.",
  ].join(" ");
}

function failures({ finished }: StudyRecord): string {
  const decisions = sumDecisions(finished);
  const asked = totalDecisions(decisions) - decisions.rules - decisions.surrogate;
  if (asked === 0) return `Rules made all ${plural(decisions.rules, "decision")}, and cannot fail to answer.`;
  return [
    `Of ${plural(asked, "decision")} put to a model, ${count(decisions.cache)} came from the cache of answers to identical prompts,`,
    `and ${count(decisions.failed)} failed (${percent(decisions.failed / asked)}).`,
    "No rule or guess stands in for a failed answer: the agent does nothing new on that turn.",
  ].join(" ");
}

function leftOut({ runs, finished }: StudyRecord): string {
  const touched = finished.filter(({ result }) => result.byHand > 0).map(({ id }) => id);
  const unfinished = runs.filter(({ result, damage }) => !result && !damage).map(({ id }) => id);
  const damaged = runs.filter(({ damage }) => damage).map(({ id }) => id);
  return [
    touched.length > 0
      ? `Left out for an intervention by hand or from outside: ${named(touched)}.`
      : "No run was touched by hand.",
    unfinished.length > 0 ? `Left out as unfinished: ${named(unfinished)}.` : "Every planned run finished.",
    ...(damaged.length > 0 ? [`Left out for a damaged or missing file: ${named(damaged)}.`] : []),
  ].join(" ");
}

function hardware({ finished, spent }: StudyRecord): string {
  const computers = finished.flatMap(({ result }) => result.hardware ?? []);
  const seconds = finished.flatMap(({ result }) => result.seconds ?? []);
  const devices = finished.flatMap(({ header: { model } }) => (model ? deviceInWords(model) : []));
  const ofWorkers = new Set(finished.flatMap(({ result }) => result.devices ?? []));
  return [
    `The runs were made with Populace ${joined(finished.map(({ header }) => header.engineVersion))}.`,
    computers.length > 0 && `Computer: ${[...new Set(computers)].join("; ")}.`,
    computers.length < finished.length &&
      `The record names no computer for ${plural(finished.length - computers.length, "run")}.`,
    devices.length > 0 && `The model ran on ${joined(devices)}.`,
    ofWorkers.size > 0 && `The workers that answered had: ${[...ofWorkers].join("; ")}.`,
    spent.onServers && `On model servers, the study took ${usageInWords(spent.onServers)}.`,
    seconds.length > 0 &&
      `The times of ${plural(seconds.length, "run")} add up to ${number(sum(seconds))} seconds.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function hashes({ finished }: StudyRecord): Block[] {
  const rows = finished.flatMap(
    ({ header: { inputHashes, population, city, model, embedder, surrogate } }) => {
      const titles = new Map([
        ["population", population.title],
        ["city", city?.title],
      ]);
      return [
        ...Object.entries(inputHashes).map(([kind, sha256]) => [kind, titles.get(kind) ?? "–", sha256]),
        ...(population.source ? [["imported file", population.source.name, population.source.sha256]] : []),
        ...(model
          ? [[model.server ? "model, as a server described it" : "model", model.name, model.sha256]]
          : []),
        ...(surrogate ? [["surrogate", "Frozen", surrogate]] : []),
        ...(embedder ? [["embedder", embedder.name, embedder.sha256]] : []),
      ];
    },
  );
  const distinct = new Map(rows.map((row) => [row.join(), row]));
  return table(
    "Inputs and models, as the runs recorded them.",
    [["Kind"], ["Name"], ["SHA-256", "code"]],
    [...distinct.values()],
  );
}

function answerQuality({ arms }: StudyRecord): Block[] {
  const rows = arms.filter(usesModel).map(({ title, runs, validMass, orderGap }) => {
    const { model, cache, failed } = sumDecisions(runs);
    return [
      title,
      ...[model, cache, failed].map(count),
      ...[validMass, orderGap].map((mean) => (mean === null ? "–" : percent(mean))),
    ];
  });
  return table(
    "The model's answers by arm. Valid mass is its mean probability on the allowed answers. The order gap is how much of its probability moves when the options are reordered.",
    [
      ["Arm"],
      ["By the model", "number"],
      ["From the cache", "number"],
      ["Failed", "number"],
      ["Valid mass", "number"],
      ["Order gap", "number"],
    ],
    rows,
  );
}

/** As the workspace that writes the report knows them. */
function checksOfModels({ arms, facilities }: StudyRecord): string[] {
  return [...new Set(arms.flatMap(({ modelHashes }) => modelHashes))].flatMap((sha256) => {
    const check = reportByHash(facilities.workspace.models, sha256);
    return check
      ? [
          `A ${check.size} check found ${check.model.name} ${check.verdict} for studies.`,
          ...check.reasons,
        ].join(" ")
      : [];
  });
}

export function methods(record: StudyRecord): Block[] {
  const { study, arms, base, withoutMicrodata } = record;
  const hasModel = arms.some(usesModel);
  const cities = arms.flatMap(({ city }) => city?.title ?? []);
  return [
    heading(2, "Methods"),
    paragraph(
      "Population",
      byArm(record, (arm) => people(arm, record.facilities.catalogue)),
      cities.length > 0 && `They live in ${joined(cities)} (${MAP_CREDIT}).`,
    ),
    paragraph(
      "Decisions",
      byArm(record, mind),
      hasModel &&
        "A prompt holds the instructions, the persona, the agent's memories and the question. The templates are under “Prompts”.",
    ),
    ...hashes(record),
    paragraph("Schedule", byArm(record, schedule)),
    paragraph("Exposure", byArm(record, exposure)),
    paragraph(
      "Seeds and digests",
      `The study's seed is ${study.seed}, and a replicate has the same seed in every arm.`,
      "Each random draw is keyed by seed, purpose, agent and time, which keeps the arms paired.",
      "A run's digest is a chain of SHA-256 hashes over all that happened in it. Seeds and digests are listed under “Runs”.",
      "Given the run files, a replay reproduces each digest with no model, since every answer is on record.",
    ),
    paragraph("Failed answers", failures(record)),
    ...answerQuality(record),
    ...mixture(record),
    paragraph(
      "Estimator",
      "The run is the unit of inference. An outcome is one number for each run, and its mean over replicates has Student's 95% t interval.",
      arms.length > 1 &&
        `An effect is the mean difference between an arm and “${base.title}” over the replicates that both finished, with the 95% t interval of those paired differences.`,
      arms.length > 1 &&
        "Its p-value is that of the paired t test, and Holm's correction is over the arm's outcomes. Intervals are not widened.",
      "One replicate gives no interval.",
      arms.some((arm) => arm.mixture) &&
        "Intervals are conditional on the frozen surrogate, and leave out its error.",
    ),
    paragraph("Runs left out", leftOut(record)),
    paragraph("Software and hardware", hardware(record)),
    ...(withoutMicrodata
      ? [paragraph("Data availability", "This report comes with a bundle.", ...Object.values(WITHHELD))]
      : []),
    paragraph(
      "Limits",
      "Intervals cover simulation noise only, and more replicates make them as narrow as one likes.",
      "They leave out uncertainty about people, and about the model, its prompts and its parameters.",
    ),
    ...list(checksOfModels(record)),
    ...list(study.guide.limits ?? []),
  ];
}
