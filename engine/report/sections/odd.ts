import { MAP_CREDIT } from "../../analysis/map/legend.ts";
import { conditionTest } from "../../kernel/audience.ts";
import { variablesOf } from "../../kernel/system.ts";
import type { TimelineEntry } from "../../kernel/timeline.ts";
import { activeSystems, networkOf } from "../../study/design/declarations.ts";
import { INTERVENTIONS, outcomeSettings, type Study } from "../../study/design/schema.ts";
import { count } from "../../wording.ts";
import { castSize, isCompact } from "../../study/design/size.ts";
import { inReportOf } from "../in-report.ts";
import { heading, list, paragraph, table, type Block } from "../blocks.ts";
import { plural, joined, statedPercent } from "../numbers.ts";
import { byArm, type StudyRecord } from "../record.ts";
import { settingsInWords, settingsTable, settingsUnder } from "../settings.ts";
import { exposure, schedule } from "./methods.ts";

/** A table of survey columns would otherwise fill pages. */
const MOST_TRAITS = 60;
const SUMMARIES = outcomeSettings.shape.summary.meta()!.options as Record<string, string>;
const TESTS = conditionTest.meta()!.options as Record<string, string>;

/** Each system that any arm has, with the first arm that has it, starting from the comparison arm. */
function systemsOf({ base, arms }: StudyRecord) {
  const all = [base, ...arms].flatMap((arm) =>
    activeSystems(arm.study).map((active) => ({ ...active, arm })),
  );
  return Array.from(Map.groupBy(all, ({ system }) => system.id).values(), ([first]) => first!);
}

function purpose({ study, outcomes }: StudyRecord): Block[] {
  return [
    heading(3, "Purpose and patterns"),
    paragraph(
      "",
      study.description || "The study states no purpose.",
      outcomes.length > 0 && "It is judged by the outcomes below.",
    ),
    ...table(
      "The outcomes.",
      [["Outcome"], ["Metric"], ["Summary over time"]],
      outcomes.map(({ title, metricTitle, summary }) => [title, metricTitle, SUMMARIES[summary]!]),
    ),
    ...study.references.map(({ label, source, note }) =>
      paragraph(`Pattern for comparison: ${label}`, source, note),
    ),
  ];
}

function entities(record: StudyRecord): Block[] {
  const { base, finished } = record;
  const { columns } = (base.runs[0] ?? finished[0]!).header.population;
  const traits = columns.slice(0, MOST_TRAITS).map(({ title }) => title);
  if (columns.length > MOST_TRAITS) traits.push(`${count(columns.length - MOST_TRAITS)} more`);
  const variables = variablesOf(systemsOf(record)).map(
    ({ variable: { title, description, unit, range } }) => [
      title,
      description,
      unit,
      range?.join(" to ").replaceAll("-", "−") ?? "–",
    ],
  );
  const { durationDays, calendar } = base.study;
  return [
    heading(3, "Entities, state variables and scales"),
    paragraph(
      "",
      ...(isCompact(base.study)
        ? [
            `The entities are ${plural(base.agents, "agent")} and the ties between them.`,
            `An agent has ${inReportOf(base.study).agentState ?? "a state"}, and one of ${plural(castSize(base.study), "profile")} with a respondent's traits: ${joined(traits) || "none"}.`,
          ]
        : [
            `The entities are ${plural(base.agents, "agent")}, their households and the ties between them, and whatever the submodels add.`,
            `An agent has a name, a household, an occupation, memories, and a respondent's traits: ${joined(traits) || "none"}.`,
          ]),
      `A run lasts ${durationDays} simulated ${durationDays === 1 ? "day" : "days"} from midnight on ${calendar.start}, and time is kept in whole seconds.`,
      base.city ? `Space is the street network of ${base.city.title}.` : "The model has no geographic space.",
    ),
    ...table(
      "State variables of each agent.",
      [["Variable"], ["Meaning"], ["Unit"], ["Range", "number"]],
      variables,
    ),
  ];
}

function timelineRow(study: Study, { id, action, atHour, everyHours, untilHour, share, who }: TimelineEntry) {
  const { title } = INTERVENTIONS.find((intervention) => intervention.action === action)!;
  const audience = [
    ...(who.agents.length > 0 ? [`Agents ${who.agents.join(", ")}`] : []),
    ...who.where.map(({ subject, is, value }) => `${subject} ${TESTS[is]} ${value}`),
    ...(share < 1 ? [`A random ${statedPercent(share)}`] : []),
  ];
  const repeats =
    everyHours > 0 ? `, then every ${everyHours} h${untilHour > 0 ? ` until hour ${untilHour}` : ""}` : "";
  const settings = settingsUnder(study, `timeline.${id}.settings`).map((field) =>
    settingsInWords([field], study),
  );
  return [
    `${title} (${id})`,
    `Hour ${atHour}${repeats}`,
    audience.join("\n") || "Everyone",
    settings.join("\n") || "–",
  ];
}

function processes(record: StudyRecord): Block[] {
  const { study, title } = record.base;
  const paces = settingsUnder(study, "systems").filter(({ path }) =>
    /\.(tick|step|round)(Minutes|Hours|Days)$/.test(path),
  );
  return [
    heading(3, "Process overview and scheduling"),
    paragraph(
      "",
      "All submodels share one queue of events, ordered by time, priority and the order of entry. Each keeps its own pace, and time with no event is skipped.",
      ...paces.map((field) => `${field.group!.title} › ${settingsInWords([field], study)}.`),
      byArm(record, schedule),
      study.timeline.length === 0 && `The timeline of “${title}” is empty.`,
    ),
    ...table(
      `The timeline of “${title}”. Hours count from the start of the run.`,
      [["What"], ["When"], ["Who"], ["Settings"]],
      study.timeline.map((entry) => timelineRow(study, entry)),
    ),
  ];
}

function concepts(record: StudyRecord): Block[] {
  const { arms, base, results, outcomes } = record;
  const questions = systemsOf(record).flatMap(({ system }) => system.questions);
  const { learning, collectives, observation } = inReportOf(base.study);
  const hasModel = arms.some(({ study }) => study.mind.kind !== "rules");
  return [
    heading(3, "Design concepts"),
    paragraph(
      "Basic principles",
      "A mind makes the agents' decisions, and the world enforces what follows: money, position, time and who sees what are kept by code.",
    ),
    paragraph(
      "Emergence",
      outcomes.length > 0
        ? `The results of interest are ${joined(outcomes.map(({ title }) => `“${title}”`))}.`
        : "The study names no outcome.",
      "What the timeline does is imposed. The rest arises from the agents' decisions under the submodels.",
    ),
    paragraph(
      "Adaptation, objectives and prediction",
      `Agents can meet ${plural(questions.length, "kind")} of decision, which are listed with the submodels.`,
      hasModel && "A language model answers as the person described, with no stated objective or forecast.",
      "Under rules, an agent has only the aims and expectations that each rule states.",
    ),
    paragraph(
      "Learning",
      arms.some(({ mixture }) => mixture)
        ? "A mixture's surrogate is retrained during a run, to follow the model. The model itself is not trained."
        : "No mind is trained during a run.",
      learning ?? "Experience acts through an agent's state and memories.",
      hasModel &&
        !isCompact(base.study) &&
        `A prompt holds at most ${base.study.mind.memories} recent memories.`,
    ),
    paragraph(
      "Sensing and interaction",
      "An agent knows their own traits, state and memories, and what a decision presents to them.",
      byArm(record, exposure),
    ),
    paragraph(
      "Stochasticity",
      "The sample of respondents, the ties, the order of turns and every choice are random draws, each keyed by the run's seed.",
    ),
    paragraph(
      "Collectives",
      collectives ?? "Households are given at the start. Any other group is defined by its submodel.",
    ),
    paragraph(
      "Observation",
      observation ?? "Events and changes of state are recorded for every agent.",
      `The submodels declare ${plural(results.metrics.length, "metric")} of the whole run. Measuring and asking change nothing in it.`,
    ),
  ];
}

function initialization({ base: { study } }: StudyRecord): Block[] {
  return [
    heading(3, "Initialization"),
    paragraph(
      "",
      "People and ties are drawn before time begins. Each submodel then sets its starting state from its parameters.",
    ),
    ...settingsTable("The population.", settingsUnder(study, "population"), study),
    ...settingsTable("The network.", settingsUnder(study, "network"), study),
  ];
}

function inputData({ finished, arms, study }: StudyRecord): Block[] {
  const inputs = new Set([
    ...finished.map(({ header: { population } }) => `Population “${population.title}”. ${population.credit}`),
    ...arms.flatMap(({ city }) => (city ? [`City “${city.title}”. ${MAP_CREDIT}.`] : [])),
    ...arms.flatMap((arm) => networkOf(arm.study) ?? []).map((id) => `The imported network ${id}.`),
  ]);
  const { holidays } = study.calendar;
  return [
    heading(3, "Input data"),
    paragraph(
      "",
      "Nothing but the timeline and the calendar drives a run from outside as it goes.",
      holidays.length > 0 && `The holidays are ${joined(holidays)}.`,
      "These data set it up, and their hashes are under “Methods”:",
    ),
    ...list([...inputs]),
  ];
}

function submodels(record: StudyRecord): Block[] {
  const { base, arms } = record;
  const ofSystems = systemsOf(record)
    .filter(({ system }) => !system.isAlwaysOn)
    .flatMap(({ system, arm }) => {
      const { title, description } = system.parameters.meta()!;
      return [
        heading(4, title!),
        paragraph(
          "",
          description,
          arm !== base && `It is off in “${base.title}”, and these are its values in “${arm.title}”.`,
        ),
        ...settingsTable(
          `${title}: parameters.`,
          settingsUnder(arm.study, `systems.${system.id}`),
          arm.study,
        ),
        ...table(
          `${title}: decisions, and the rule that makes each where no model does.`,
          [["Decision"], ["Form"], ["Rule"]],
          system.questions.map((question) => [question.title, question.form, question.ruleInWords]),
        ),
      ];
    });
  const modelled = [base, ...arms].find(({ study }) => study.mind.kind !== "rules");
  const ofMind = modelled && [
    heading(4, "Mind"),
    ...settingsTable(
      `The mind in “${modelled.title}”.`,
      settingsUnder(modelled.study, "mind").filter(
        ({ readBy }) => readBy !== "mixture" || modelled.study.mind.kind === "mixture",
      ),
      modelled.study,
    ),
  ];
  return [heading(3, "Submodels"), ...ofSystems, ...(ofMind ?? [])];
}

export function odd(record: StudyRecord): Block[] {
  const elements = [purpose, entities, processes, concepts, initialization, inputData, submodels];
  return [
    heading(2, "Model description (ODD)"),
    paragraph(
      "",
      "This follows the ODD protocol (Grimm et al. 2020, Journal of Artificial Societies and Social Simulation 23(2), 7), and is generated from the study's declarations.",
      record.arms.length > 1 &&
        `Values are those of “${record.base.title}”. The table of arms says how the others differ.`,
    ),
    ...elements.flatMap((element) => element(record)),
  ];
}
