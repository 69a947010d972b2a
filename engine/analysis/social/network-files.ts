import { stringify } from "csv-stringify/sync";
import { isMutual, type Network } from "../../kernel/network.ts";
import { labelOf, type People } from "../../kernel/people.ts";
import { CSV_OPTIONS } from "../export/csv.ts";

/** XML cannot hold most control characters, even as references. */
const escaped = (text: string) =>
  text
    .replaceAll(/[^\P{Cc}\t\n\r]|\p{Cs}|[\ufffe\uffff]/gu, "\ufffd")
    .replaceAll(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Nodes go by the agents' numbers, as in every other export. */
function nodeTable(people: People) {
  const columns = ["Id", "Label", "source_id", ...people.columns.map(({ id }) => id)];
  const rows = people.members.map(({ name, sourceId }, agent) => [
    String(agent),
    name,
    sourceId,
    ...people.columns.map((column) => {
      const value = people.attribute(agent, column.id);
      return column.labels ? labelOf(column, value) : value;
    }),
  ]);
  return { columns, rows };
}

function graphMl(people: People, network: Network): string {
  const { columns, rows } = nodeTable(people);
  const typeOf = (column: number) =>
    rows.some((row) => typeof row[column] === "string") ? "string" : "double";
  const data = (key: string, value: string | number | null) =>
    value === null ? "" : `<data key="${key}">${escaped(String(value))}</data>`;
  // NetworkX reads no graph that mixes directions, so follower ties are told by their kind alone.
  const isDirected = network.ties.size > 0 && !network.ties.values().some(isMutual);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ...columns
      .slice(1)
      .map(
        (name, index) =>
          `<key id="n${index}" for="node" attr.name="${escaped(index === 0 ? "label" : name)}" attr.type="${typeOf(index + 1)}"/>`,
      ),
    '<key id="kind" for="edge" attr.name="kind" attr.type="string"/>',
    ...["strength", "weight"].map(
      (name) => `<key id="${name}" for="edge" attr.name="${name}" attr.type="double"/>`,
    ),
    `<graph edgedefault="${isDirected ? "directed" : "undirected"}">`,
    ...rows.map(
      ([id, ...cells]) =>
        `<node id="${id}">${cells.map((cell, index) => data(`n${index}`, cell)).join("")}</node>`,
    ),
    ...Array.from(
      network.ties,
      ({ a, b, kind, strength }) =>
        `<edge source="${a}" target="${b}">${data("kind", kind)}${data("strength", strength)}${data("weight", strength)}</edge>`,
    ),
    "</graph>",
    "</graphml>",
    "",
  ].join("\n");
}

export const NETWORK_FILES = {
  "network.graphml": graphMl,
  "nodes.csv"(people: People) {
    const { columns, rows } = nodeTable(people);
    return stringify(rows, { ...CSV_OPTIONS, columns });
  },
  "edges.csv"(_: People, network: Network) {
    const rows = Array.from(network.ties, (tie) => [
      tie.a,
      tie.b,
      isMutual(tie) ? "Undirected" : "Directed",
      tie.kind,
      tie.strength,
      tie.strength,
    ]);
    return stringify(rows, {
      ...CSV_OPTIONS,
      columns: ["Source", "Target", "Type", "Kind", "Strength", "Weight"],
    });
  },
};

export type NetworkFile = keyof typeof NETWORK_FILES;
