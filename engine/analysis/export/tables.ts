import { hoursToSeconds } from "../../kernel/calendar.ts";
import { OUTSIDER } from "../../kernel/people.ts";
import { faded } from "../../kernel/self/levels.ts";
import { variablesOf, type AnySystem, type Variable } from "../../kernel/system.ts";
import type { RunFile, RunHeader } from "../../store/run-file.ts";
import type { StoredRun } from "../../store/workspace.ts";
import { activeSystems } from "../../study/design/declarations.ts";
import { endTimeOf } from "../../study/run/stage.ts";
import type { Study } from "../../study/design/schema.ts";
import type { Cell } from "./csv.ts";
import type { Effect } from "../effects.ts";
import type { factorEffectsOf } from "../factors.ts";

export interface ExportedRun extends StoredRun {
  file: RunFile;
  header: RunHeader;
}

export interface ExportedStudy {
  study: Study;
  systems: AnySystem[];
  variables: Variable[];
  /** The population's columns, over all arms. */
  columns: RunHeader["population"]["columns"];
  hasWeights: boolean;
  effects: Effect[];
}

export type Row = Record<string, Cell>;

/** A file of the export. Its columns map each name to its meaning, for the codebook. */
export interface Table {
  name: string;
  columns: Record<string, string>;
  /** Either the rows of one finished run, which then get the run's own columns, or all the rows. */
  rows: ((run: ExportedRun) => Iterable<Row>) | Row[];
}

export const RUN = {
  run: "Id of the run",
  arm: "Id of the arm",
  replicate: "Replicate, from 0. It has the same seed in every arm",
  seed: "Seed of the run",
};
export const TIME = { time: "Simulated seconds since the start" };
export const AGENT = { agent: "Index of the agent within its run, from 0" };

const P_VALUES = {
  p: "Two-sided p-value of the paired t test",
  p_holm: "That value after Holm's correction over the outcomes",
};

export const agentCell = (agent: number) => (agent === OUTSIDER ? null : agent);

function runsTable({ study }: ExportedStudy): Table {
  const factors = [...new Set(study.arms.flatMap((arm) => Object.keys(arm.factors)))];
  return {
    name: "runs",
    columns: {
      ...RUN,
      ...Object.fromEntries(factors.map((factor) => [`factor_${factor}`, `The arm's level of ${factor}`])),
      mind: "What made the decisions: rules, model or mixture",
      model: "Name of the model",
      model_sha256: "Hash of the model file, or of what a server said of its model",
      device: "What the model ran on",
      agents: "Number of agents",
      city: "Name of the city, if the run has one",
      decisions_rules: "Decisions made by rules",
      decisions_model: "Decisions made by the model",
      decisions_cache: "Decisions taken from the exact cache of the model's answers",
      decisions_failed: "Answers that failed. The agent then kept their state",
      digest: "Hash of the run's events and metrics, which a replay must reproduce",
      engine_version: "Version of Populace",
      embedder: "The embedding model that retrieved memories, if any",
      by_hand: "Interventions made by hand or from outside. With any, the run is left out of effects.csv",
      decisions_surrogate: "Decisions made by a mixture's surrogate",
      profiles: "Distinct profiles among the agents",
      model_calls:
        "Calls that the model answered in the run. A decision takes one for each order of its options",
      cached_calls: "Calls that the cache answered",
      training_calls: "Calls that taught the frozen surrogate. Runs with the same one share them",
      surrogate_sha256: "Hash of the frozen surrogate",
    },
    rows: ({ arm, header, result }) => {
      const levels = Object.entries(study.arms.find(({ id }) => id === arm)!.factors);
      const counts = Object.entries(result!.decisions);
      const { backing } = result!;
      const row = {
        ...Object.fromEntries(levels.map(([factor, level]) => [`factor_${factor}`, level])),
        ...Object.fromEntries(counts.map(([source, count]) => [`decisions_${source}`, count])),
        mind: header.study.mind.kind,
        model: header.model?.name,
        model_sha256: header.model?.sha256,
        device: header.model?.device,
        agents: header.study.population.agents + header.study.population.characters.length,
        embedder: header.embedder?.name,
        by_hand: result!.byHand,
        city: header.city?.title,
        digest: result!.digest,
        engine_version: header.engineVersion,
        profiles: backing?.profiles,
        model_calls: backing?.modelCalls,
        cached_calls: backing?.cachedCalls,
        training_calls: backing?.mixture?.trainingCalls,
        surrogate_sha256: header.surrogate,
      };
      return [row];
    },
  };
}

const PERSON = {
  ...RUN,
  ...AGENT,
  source_id: "The respondent's id in the survey, or a character's id",
  name: "Modelled, unless the population has names",
  "household.index":
    "Index of the agent's household within the run. Modelled, unless the population gives it",
  "occupation.modelled": "worker, student or none",
};
const WEIGHT = { weight: "What the agent counts for in survey shares" };

/** A population's column gives way to one of the table's own that has its name. */
export function traitName({ hasWeights }: ExportedStudy, column: string): string {
  return Object.hasOwn(PERSON, column) || (hasWeights && column === "weight") ? `trait.${column}` : column;
}

function agentsTable(exported: ExportedStudy): Table {
  const { columns, systems, variables, hasWeights } = exported;
  const ends = variables.flatMap(({ id, title }) => [
    [`${id}.start`, `${title} at time 0`],
    [`${id}.end`, `${title} at the end`],
  ]);
  const facts = systems.flatMap(({ events }) => events.filter(({ describesAgent }) => describesAgent));
  const fields = facts.flatMap(({ id, data }) =>
    Object.entries(data.shape).map(([name, field]) => [`${id}.${name}`, String(field.description)]),
  );
  return {
    name: "agents",
    columns: {
      ...PERSON,
      ...(hasWeights && WEIGHT),
      ...Object.fromEntries(
        columns.map(({ id, title }) => [
          traitName(exported, id),
          `${title}, as coded in the survey, at the start`,
        ]),
      ),
      ...(Object.fromEntries([...fields, ...ends]) as Record<string, string>),
    },
    *rows({ file, header }) {
      const { people } = file.cast(header);
      const own = variablesOf(activeSystems(header.study));
      for (const [agent, { sourceId, name, household, occupation }] of people.members.entries()) {
        const row: Row = {
          agent,
          source_id: sourceId,
          name,
          "household.index": household,
          "occupation.modelled": occupation,
          weight: people.weight(agent),
          ...Object.fromEntries(
            columns.map(({ id }) => [traitName(exported, id), people.attribute(agent, id)]),
          ),
        };
        for (const { type, data } of file.view.eventsOf(
          agent,
          facts.map(({ id }) => id),
          Number.MAX_SAFE_INTEGER,
          facts.length,
        )) {
          for (const [name, value] of Object.entries(data as Row)) row[`${type}.${name}`] = value;
        }
        for (const { variable, parameters } of own) {
          const { id } = variable;
          const changes = file.view.changes(id, agent, Number.MAX_SAFE_INTEGER);
          const [last, fading] = [changes.at(-1), variable.fades?.(parameters)];
          row[`${id}.start`] = changes[0]?.value;
          row[`${id}.end`] =
            last && fading ? faded(last.value, endTimeOf(header.study) - last.time, fading) : last?.value;
        }
        yield row;
      }
    },
  };
}

function eventsTable({ systems }: ExportedStudy): Table {
  const fields = systems.flatMap(({ events }) => events.flatMap(({ data }) => Object.keys(data.shape)));
  return {
    name: "events",
    columns: {
      ...RUN,
      ...TIME,
      type: "Kind of event",
      ...AGENT,
      other: "Index of the other agent, if there is one",
      ...Object.fromEntries(fields.map((field) => [field, "Depends on the kind of event"])),
    },
    *rows({ file }) {
      for (const { data, agent, other, ...event } of file.view.allEvents()) {
        yield { ...(data as Row), ...event, agent: agentCell(agent), other: agentCell(other) };
      }
    },
  };
}

export function tablesOf(exported: ExportedStudy): Table[] {
  return [
    runsTable(exported),
    {
      name: "metrics",
      columns: { ...RUN, ...TIME, metric: "What was measured", value: "Its value" },
      rows: ({ file }) =>
        [...file.view.metrics()].flatMap(([metric, samples]) =>
          samples.map((sample) => ({ ...sample, metric })),
        ),
    },
    {
      name: "outcomes",
      columns: { ...RUN, outcome: "Id of the outcome", value: "Its value in this run" },
      rows: ({ result }) => Object.entries(result!.outcomes).map(([outcome, value]) => ({ outcome, value })),
    },
    {
      name: "effects",
      columns: {
        outcome: "Id of the outcome",
        arm: "Id of the arm",
        versus: "Id of the arm with which it is compared",
        estimate: "Mean over replicates of the arm's outcome minus the other's",
        low: "Lower end of the 95% paired t interval. Empty with one replicate",
        high: "Upper end of that interval",
        replicates: "Pairs of finished runs",
        ...P_VALUES,
        mind: "What made the decisions",
        note: "What the interval covers, or why there is no estimate",
      },
      rows: exported.effects.map((effect) => ({ ...effect, p_holm: effect.pHolm })),
    },
    agentsTable(exported),
    {
      name: "states",
      columns: {
        ...RUN,
        ...TIME,
        ...AGENT,
        variable: "What changed",
        value: "Its value from this time on. An emotion fades from it",
      },
      rows: ({ file }) => file.view.allStates(),
    },
    eventsTable(exported),
  ];
}

export const BY_HAND_TABLE: Table = {
  name: "by-hand",
  columns: {
    ...RUN,
    ...TIME,
    action: "The kind of intervention",
    entry: "JSON: all of it, as an entry of a timeline. One from outside has the sender's id as `request`",
  },
  rows: ({ file }) =>
    file.byHand().map((entry) => ({
      time: hoursToSeconds(entry.atHour),
      action: entry.action,
      entry: JSON.stringify(entry),
    })),
};

export function varianceTable(rows: Row[]): Table {
  const columns = {
    outcome: "Id of the outcome",
    source: "A factor, or interaction (of factors), replicate (what all arms of one seed share) or residual",
    share: "Its share of the outcome's sum of squares (η²)",
    replicates: "Replicates that every arm has finished",
  };
  return { name: "variance", columns, rows };
}

export function factorsTable(effects: ReturnType<typeof factorEffectsOf>): Table {
  const columns = {
    outcome: "Id of the outcome",
    term: "A factor's level against the comparison arm's, or the interaction (×) of two factors",
    estimate: "Mean over replicates of that contrast, averaged over the other factors",
    low: "Lower end of its 95% t interval",
    high: "Upper end of that interval",
    replicates: "Replicates that all of its arms have finished",
    ...P_VALUES,
  };
  return { name: "factors", columns, rows: effects.map((effect) => ({ ...effect, p_holm: effect.pHolm })) };
}
