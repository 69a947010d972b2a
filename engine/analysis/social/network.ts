import { InputError } from "../../errors.ts";
import { groupsBy, homophily, meanClustering, neighboursOf } from "../../kernel/network-measures.ts";
import { Network, TIE_KINDS, type Tie } from "../../kernel/network.ts";
import { faded } from "../../kernel/self/levels.ts";
import { variablesOf } from "../../kernel/system.ts";
import type { OpenRun } from "../open-run.ts";
import { interactionsIn, type History, type InteractionFilter } from "./journals.ts";
import { platformOf } from "./platform-record.ts";

type Change = ReturnType<typeof interactionsIn> extends Generator<infer Each> ? Each : never;
type OnChange = (tie: Tie, change: Change) => void;

/** Does to a network what the platform did. `onChange` gets each tie that an act made, changed or ended. */
export function applyChanges(network: Network, changes: Iterable<Change>, onChange?: OnChange): void {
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
}

/** The same, to a copy. */
export function networkAfter(
  start: Network,
  history: History,
  { where = () => true, ...span }: InteractionFilter,
): Network {
  const network = new Network(start.size, start.ties);
  const changes = interactionsIn(history, {
    ...span,
    where: (act, agent, other, message) => act !== "exposure" && where(act, agent, other, message),
  });
  applyChanges(network, changes);
  return network;
}

export const networkAt = (run: OpenRun, until?: number) =>
  networkAfter(run.stage.cast.network, platformOf(run), { until });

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
