import { labelOf, type People } from "../kernel/people.ts";
import { pick } from "../kernel/random.ts";
import { faded } from "../kernel/self/levels.ts";
import { variablesOf } from "../kernel/system.ts";
import type { LedgerEntry } from "../minds/ledger.ts";
import type { AgentPageQuery, AgentValues } from "../store/history-view.ts";
import type { OpenRun } from "./open-run.ts";

/** Enough points to draw a fading value as a curve. */
const CURVE_POINTS = 150;

/** The option that the engine drew from a decision's distribution, or the words said. */
export function outcomeOf({ answer, options, draw }: LedgerEntry): string | null {
  if (typeof answer !== "object" || answer === null) return answer as string | null;
  return "refusal" in answer ? `Refused: ${answer.refusal}` : options[pick(answer, draw)]!;
}

function variablesAt(run: OpenRun, agent: number, time: number) {
  return variablesOf(run.systems).map(({ variable, parameters }) => {
    const { id, title, unit, range, isGradual, caveat, partOf } = variable;
    const changes = run.view.changes(id, agent, time);
    const fading = variable.fades?.(parameters);
    const step = Math.max(1, Math.round(time / CURVE_POINTS));
    const curve = changes.flatMap((change, index) => {
      if (fading === undefined) return [change];
      const until = changes[index + 1]?.time ?? time;
      const between = Array.from(
        { length: Math.ceil((until - change.time) / step) },
        (_, count) => change.time + count * step,
      );
      return [...between, until].map((at) => ({
        time: at,
        value: faded(change.value, at - change.time, fading),
      }));
    });
    const last = curve.at(-1);
    const inWords = last ? variable.words(last.value, parameters) : null;
    return {
      id,
      title,
      unit,
      range,
      isGradual,
      caveat,
      partOf,
      changes,
      curve: fading ? curve : null,
      inWords,
    };
  });
}

function attributesOf(people: People, agent: number) {
  return people.columns.map((column) => ({
    id: column.id,
    title: column.title,
    value: labelOf(column, people.attribute(agent, column.id)),
  }));
}

/** A crowd is listed and searched by number only. */
function crowdPage(
  run: OpenRun,
  { search, offset, limit }: Pick<AgentPageQuery, "search" | "offset" | "limit">,
) {
  const isFound = /^\d+$/.test(search) && Number(search) < run.headcount;
  const [first, total] = search === "" ? [0, run.headcount] : [Number(search), Number(isFound)];
  const rows = Array.from(
    { length: Math.max(0, Math.min(limit, total - offset)) },
    (_, index): AgentValues => ({
      agent: first + offset + index,
      first: null,
      current: null,
      change: null,
    }),
  );
  return { total, rows };
}

export function agentPage(
  run: OpenRun,
  query: Omit<AgentPageQuery, "variable" | "time"> & { time?: number },
) {
  const { people } = run.stage.cast;
  // How a need or an emotion stood at the start and at the end says little.
  const { variable } = variablesOf(run.systems).find((each) => each.variable.partOf === undefined) ?? {};
  const { total, rows } = run.isCrowd
    ? crowdPage(run, query)
    : run.view.agentPage({ ...query, time: run.moment(query.time), variable: variable?.id ?? "" });
  return {
    total,
    variableTitle: variable?.title ?? null,
    rows: rows.map((row) => ({
      ...row,
      name: run.nameOf(row.agent),
      attributes: attributesOf(people, run.personOf(row.agent)),
    })),
  };
}

export function agentDetail(run: OpenRun, agent: number, asOf: number | undefined) {
  run.requireAgent(agent);
  const time = run.moment(asOf);
  const { header, cast, narrator } = run.stage;
  const played = run.personOf(agent);
  const selves = run.selvesOf([played], time);
  const { people } = selves;
  const { person, changedTraits } = selves.of(played, time);
  const household = run.isCrowd ? [] : people.households[person.household]!;
  const named = (other: number) => ({ agent: other, name: people.name(other) });
  return {
    agent,
    time,
    latestTime: run.latestTime,
    name: person.name,
    sourceId: person.sourceId,
    isCharacter: person.character !== undefined,
    credit: header.population.credit,
    persona: narrator.persona(person, changedTraits),
    /** Only in a crowd. */
    sharedProfile: run.isCrowd ? played : null,
    attributes: attributesOf(people, played),
    contacts: cast.network.contactsOf(played).map(named),
    housemates: household.filter((other) => other !== agent).map(named),
    systems: run.systems.map(({ system }) => system.id),
    variables: variablesAt(run, agent, time),
    model: header.model && { ...header.model, reference: header.study.mind.model },
    isMixed: header.study.mind.kind === "mixture",
    rules: run.systems
      .flatMap(({ system }) => system.questions)
      .map(({ title, ruleInWords }) => ({ title, ruleInWords })),
  };
}

export function decisionPage(
  run: OpenRun,
  agent: number,
  asOf: number | undefined,
  offset: number,
  limit: number,
) {
  const titles = new Map(
    run.systems.flatMap(({ system }) => system.questions.map(({ id, title }) => [id, title])),
  );
  const { total, entries } = run.view.decisionsOf(agent, run.moment(asOf), offset, limit);
  const decisions = entries.map((entry) => ({
    ...entry,
    title: titles.get(entry.question)!,
    outcome: outcomeOf(entry),
  }));
  return { total, decisions };
}
