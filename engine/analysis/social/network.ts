import { InputError } from "../../errors.ts";
import { groupsBy, homophily, meanClustering, neighboursOf } from "../../kernel/network-measures.ts";
import { Network, TIE_KINDS, type Tie } from "../../kernel/network.ts";
import { faded } from "../../kernel/self/levels.ts";
import { variablesOf } from "../../kernel/system.ts";
import type { HistoryView } from "../../store/history-view.ts";
import type { OpenRun } from "../open-run.ts";
import { interactionsIn, type InteractionFilter } from "./journals.ts";

/** Later than any run ends, and still a number in JSON. */
const NEVER = Number.MAX_SAFE_INTEGER;

type Change = ReturnType<typeof interactionsIn> extends Generator<infer Each> ? Each : never;

/** Replays what the platform did to a network. `onChange` gets each tie that an act made, changed or ended. */
export function networkAfter(
  start: Network,
  view: HistoryView,
  { until, where = () => true }: InteractionFilter,
  onChange?: (tie: Tie, change: Change) => void,
): Network {
  const network = new Network(start.size, start.ties);
  const changes = interactionsIn(view, {
    until,
    where: (act, ...rest) => act !== "exposure" && where(act, ...rest),
  });
  for (const change of changes) {
    const { act, agent, other, strength } = change;
    if (act === "follow") network.add({ a: agent, b: other!, kind: "follower", strength: strength! });
    if (strength === null && act !== "unfollow" && act !== "cut") continue;
    const tie = network.tieOf(agent, other!);
    const reverse = act === "cut" ? network.tieOf(other!, agent) : undefined;
    if (act === "cut") network.cut(agent, other!);
    else if (act === "unfollow") network.remove(tie!);
    else network.setStrength(tie!, strength!);
    for (const each of new Set([tie, reverse])) if (each) onChange?.(each, change);
  }
  return network;
}

export const networkAt = (run: OpenRun, until?: number) =>
  networkAfter(run.stage.cast.network, run.view, { until });

const isStructural = (act: string) => act === "follow" || act === "unfollow" || act === "cut";

/** Every tie that the run has had, with the times between which it stood, and when each account was suspended. */
export function graphOf(run: OpenRun) {
  const { people, network: start } = run.stage.cast;
  const [formed, ended] = [new Map<Tie, number>(), new Map<Tie, Change>()];
  const last = networkAfter(start, run.view, { where: isStructural }, (tie, change) =>
    change.act === "follow" ? formed.set(tie, change.time) : ended.set(tie, change),
  );
  const ties = [...last.ties, ...ended.keys()];
  const suspendedAt = new Float64Array(people.size).fill(NEVER);
  for (const { agent, time } of interactionsIn(run.view, { where: (act) => act === "suspend" }))
    suspendedAt[agent] = time;
  return {
    latestTime: run.latestTime,
    names: people.members.map(({ name }) => name),
    /** The two ends of each tie in turn. */
    ends: Uint32Array.from(ties.flatMap(({ a, b }) => [a, b])),
    formedAt: Float64Array.from(ties, (tie) => formed.get(tie) ?? 0),
    endedAt: Float64Array.from(ties, (tie) => ended.get(tie)?.time ?? NEVER),
    wasCut: Uint8Array.from(ties, (tie) => Number(ended.get(tie)?.act === "cut")),
    suspendedAt,
    variables: variablesOf(run.systems).flatMap(({ variable: { id, title, range } }) =>
      range ? [{ id, title, range }] : [],
    ),
  };
}

/** Everyone's value of a variable at one moment. */
export function levelsAt(run: OpenRun, id: string, asOf: number) {
  const bound = variablesOf(run.systems).find(({ variable }) => variable.id === id);
  if (bound === undefined) throw new InputError("bad-call", `This run has no state ${id}.`);
  const [time, fading] = [run.moment(asOf), bound.variable.fades?.(bound.parameters)];
  const values = new Float32Array(run.stage.cast.people.size).fill(NaN);
  for (const [agent, since, value] of run.view.everyonesState(id, time))
    values[agent] = fading ? faded(value, time - since, fading) : value;
  return { variable: id, time, values };
}

/** Degree, clustering and homophily at the start, or as far as the run has got. */
export function structureOf(run: OpenRun, at: "start" | "end") {
  const { people, network: start } = run.stage.cast;
  const network = at === "start" ? start : networkAt(run);
  const neighbours = neighboursOf(network);
  const byDegree = Map.groupBy(neighbours, ({ length }) => length);
  const byKind = Map.groupBy(network.ties, ({ kind }) => kind);
  return {
    agents: people.size,
    meanDegree: neighbours.reduce((sum, { length }) => sum + length, 0) / people.size,
    clustering: meanClustering(neighbours),
    degrees: Array.from(byDegree, ([degree, { length }]) => ({ degree, agents: length })).sort(
      (a, b) => a.degree - b.degree,
    ),
    kinds: TIE_KINDS.flatMap((kind) => {
      const ties = byKind.get(kind);
      return ties
        ? [
            {
              kind,
              ties: ties.length,
              strength: ties.reduce((sum, tie) => sum + tie.strength, 0) / ties.length,
            },
          ]
        : [];
    }),
    homophily: people.columns
      .filter(({ role = "age" }) => role === "age")
      .flatMap((column) => {
        const measured = homophily(network, groupsBy(people, column));
        return measured ? [{ title: column.title, ...measured }] : [];
      }),
  };
}
