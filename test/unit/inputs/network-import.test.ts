import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { NETWORK_FILES } from "../../../engine/analysis/social/network-files.ts";
import { InputError } from "../../../engine/errors.ts";
import { importNetwork } from "../../../engine/inputs/network/import.ts";
import type { StoredNetwork } from "../../../engine/inputs/network/stored.ts";
import { People } from "../../../engine/kernel/people.ts";
import { withValues } from "../../../engine/study/design/paths.ts";
import { readTemplate } from "../../../engine/study/design/study-file.ts";
import { populace } from "../../support/cli.ts";
import { newFile, newFolder, readCsv } from "../../support/files.ts";
import { openLab, stageOf } from "../../support/lab.ts";
import { stageWith } from "../../support/party.ts";
import { fc } from "../../support/properties.ts";
import { hasNetworks, NETWORKS_FOLDER } from "../../support/shared-data.ts";

const fileOf = (name: string, text: string) => ({ name, path: newFile(name, text) });

function read(name: string, text: string, more: { nodes?: string; directed?: boolean } = {}) {
  const nodes = more.nodes === undefined ? undefined : fileOf("nodes.csv", more.nodes);
  const { description, content, warnings } = importNetwork({
    ...more,
    title: name,
    file: fileOf(name, text),
    nodes,
  });
  const stored = JSON.parse(content.toString()) as StoredNetwork;
  const edges = stored.edges.map(([a, b, ...rest]) => [stored.nodes[a], stored.nodes[b], ...rest]);
  return { ...description, warnings, edges };
}

const WEIGHTED = [
  ["Ann Lee", "B&o", "friend", 25],
  ["B&o", "Cy", "friend", 100],
];

describe("the same weighted network", () => {
  test.each(
    Object.entries({
      "list.txt": '# from to weight\n"Ann Lee"  B&o 0.5\n\nB&o Cy 2\n',
      "tabs.tsv": "Ann Lee\tB&o\t0.5\r\nB&o\tCy\t2\r\n",
      "gephi.csv": 'Source,Target,Type,Id,Weight\n"Ann Lee",B&o,Undirected,0,0.5\nB&o,Cy,Undirected,1,2\n',
      "saved.csv": "\uFEFFMy ties, 2020;;\n;;\nWEIGHT;from;TO\n0,5;Ann Lee;B&o\n;;\n2;B&o;Cy\n",
      "networkx.edgelist": "\"Ann Lee\" B&o {'weight': 0.5, 'a': 1}\nB&o Cy {'weight': 2}\n",
      "r.txt": '"from" "to" "weight"\n"1" "Ann Lee" "B&o" 0.5\n"2" "B&o" "Cy" 2\n"3" NA "Cy" 1\n',
      "r.csv": '"","V1","V2","weight"\n"1","Ann Lee","B&o",0.5\n# checked, twice\n"2","B&o","Cy",2\n',
      "networkx.csv": "Ann Lee,B&o,{'weight': 0.5, 'a': 1}\nB&o,Cy,{'weight': 2}\n",
      "net.gml": `Creator "x" graph [ # a comment [
        node [ id "Ann Lee" graphics [ x 1 ] ] node [ id "B&#38;o" ] node [ id "Cy" ]
        edge [ source "Ann Lee" target "B&amp;o" value 0.5 ] edge [ source "B&o" target "Cy" weight 2 ] ]`,
      "net.graphml": `<?xml version="1.0"?><graphml><key id="d0" for="edge" attr.name="Weight"><default>2</default></key>
        <graph edgedefault="undirected"><edge source="Ann Lee" target="B&amp;o"><data key="d0">0.5</data></edge>
        <node id="Ann Lee"/><node id="B&amp;o"/><node id="Cy"/><edge source="B&amp;o" target="Cy"/></graph></graphml>`,
      "net.gexf": `<gexf><graph defaultedgetype="directed"><attributes class="edge"><attribute id="0" title="weight"/></attributes>
        <nodes><node id="Ann Lee"/><node id="B&amp;o"/><node id="Cy"/></nodes><edges>
        <edge source="Ann Lee" target="B&amp;o" type="undirected" weight="0.5"/>
        <edge source="B&amp;o" target="Cy" type="mutual"><attvalues><attvalue for="0" value="2"/></attvalues></edge></edges></graph></gexf>`,
    }),
  )("is read from %s", (name, text) => {
    expect(read(name, text)).toMatchObject({ edges: WEIGHTED, counts: { nodes: 3, unknownIds: 0 } });
  });
});

test("self-loops, duplicates and unknown ids are counted and named", () => {
  const { counts, warnings } = read("edges.csv", "Source,Target\na,b\nc,c\nb,a\nB,x\n", {
    nodes: "Id,Label,sex\na,A,f\nb,B,m\nc,C,f\n",
  });
  expect(counts).toEqual({ nodes: 4, edges: 2, directed: 0, selfLoops: 1, duplicates: 1, unknownIds: 1 });
  expect(warnings).toEqual([
    expect.stringMatching(/^Self-loops.*“c” in row 3/),
    expect.stringMatching(/^Duplicate.*“b” and “a” in row 4/),
    expect.stringMatching(/^Unknown ids.*“x”/),
    expect.stringMatching(/another letter case.*“B” in row 5/),
    expect.stringContaining("(sex)"),
  ]);
});

test("hashtags are ids, and a name or a whole number is one id however it is spelled", () => {
  expect(read("a.csv", "# tags\n#a,#b\nc,#a\n#b,c\n").counts).toMatchObject({ nodes: 3, edges: 3 });
  expect(read("a.csv", "Source,Target\nJos\u00e9 Li,b\nJose\u0301\u00a0Li,c\n").counts.nodes).toBe(3);
  expect(read("a.csv", "1,2.0\n2,1e+05\n100000,1.0\n").counts).toMatchObject({ nodes: 3, edges: 3 });
});

test.each(["# Directed graph\n1\t2\n", "% asym unweighted\n1 2\n", "follower,followee\n1,2\n"])(
  "a list that says that it is directed is read so (%#)",
  (text) => {
    expect(read("a.txt", text).counts.directed).toBe(1);
  },
);

test("where a program has numbered the nodes, people are matched by the name that it kept", async () => {
  await using lab = openLab();
  const population = await lab.api("importPopulation", {
    title: "people",
    file: newFile("p.csv", "id,age\n1,20\n2,30\n3,40\n"),
  });
  const gml =
    'graph [ node [ id 1 name "3" ] node [ id 2 name "1" ] node [ id 3 name "2" ] edge [ source 1 target 2 ] ]';
  const network = await lab.api("importNetwork", { title: "ties", file: newFile("n.gml", gml) });
  const study = withValues(readTemplate("rumor"), {
    "network.shape": "imported",
    "network.source": network.id,
    "population.source": population.id,
    "population.agents": 3,
  });
  const { people, network: drawn } = stageOf(study, "local-sync", lab.engine.catalogue).cast;
  expect(
    [...drawn.ties].flatMap(({ a, b }) => [a, b].map((agent) => people.members[agent]!.sourceId)).sort(),
  ).toEqual(["1", "3"]);
});

test("directed edges are follows, and two can follow each other", () => {
  const follows = [
    ["1", "2", "follower", null],
    ["2", "1", "follower", null],
  ];
  expect(read("a.txt", "1 2\n2 1\n1 2", { directed: true })).toMatchObject({
    edges: follows,
    meanDegree: 1,
    counts: { duplicates: 1 },
  });
  expect(
    read("a.gml", "graph [ directed 1 edge [ source 1 target 2 ] edge [ source 2 target 1 ] ]").edges,
  ).toEqual(follows);
});

test.each([
  ["a.txt", "1 2\n3\n", "has one id in line 2"],
  ["a.txt", "% bip unweighted\n1 1\n1 2\n", "is bipartite"],
  ["a.txt", "1 1\n", "has no edge"],
  ["a.csv", "who,whom\n1,2\n2,3\n", "Name the columns Source and Target"],
  ["a.csv", "Id,Label\na,A\nb,B\n", "looks like a table of nodes"],
  ["a.csv", "Source,Target\na,b\nb,\n", "lacks an id in row 3"],
  ["a.csv", "Source,Target,Weight\na,b,-1\n", "“-1” in row 2, which is no number from 0 up"],
  ["a.csv", "Source;Target;Weight\na;b;1,234\n", "thousands or decimals"],
  ["a.gml", "graph [\n node [ id 1 ]", "line 2 ends before the closing bracket"],
  ["a.gml", `graph ${"[ a ".repeat(100_000)}`, "nests over 32 deep"],
  ["a.graphml", '<graphml><graph><edge source="a" target="b"/>', "ends before its closing tag"],
  ["a.graphml", `<graphml>${"<a>".repeat(100_000)}`, "cannot be read as GraphML"],
  [
    "a.graphml",
    '<!DOCTYPE graphml [<!ENTITY a "b">]><graphml><node id="&a;"/></graphml>',
    "cannot be read as GraphML",
  ],
  ["a.xml", "<osm/>", "begins with <osm>"],
  ["a.json", "{}", "a format that cannot be read"],
])("a bad file is refused with the cause (%#)", (name, text, cause) => {
  expect(() => read(name, text)).toThrow(cause);
});

test("any text is either read or refused as bad input", () => {
  const pieces = [
    "graph",
    "node",
    "edge",
    "id",
    "source",
    "target",
    "[",
    "]",
    '"',
    " ",
    "\n",
    ",",
    "1",
    "2",
    "#",
    "<graphml>",
    "<edge source='1'",
    "/>",
    "</graphml>",
    "<data>",
    "</data>",
  ];
  fc.assert(
    fc.property(
      fc.constantFrom("a.gml", "a.csv", "a.graphml"),
      fc.array(fc.constantFrom(...pieces), { maxLength: 30 }),
      (name, parts) => {
        let outcome: unknown;
        try {
          outcome = read(name, parts.join("")).counts.edges > 0;
        } catch (error) {
          outcome = error instanceof InputError || error;
        }
        expect(outcome).toBe(true);
      },
    ),
    { numRuns: 400 },
  );
});

test("an exported network imports to the same ties, whatever the agents are called", () => {
  const { people, network } = stageWith(
    { network: { family: true, colleagues: 2, follows: 2 } },
    readTemplate("rumor"),
  ).cast;
  const ties = Array.from(network.ties, ({ a, b, kind, strength }) => [String(a), String(b), kind, strength]);
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom("<", "&", '"', ",", "=", "\u0001", "\n", "é", "]") }),
      (name) => {
        const named = new People(people.columns, people.members.with(3, { ...people.members[3]!, name }));
        const text = (file: keyof typeof NETWORK_FILES) => NETWORK_FILES[file](named, network);
        expect(read("n.graphml", text("network.graphml")).edges).toEqual(ties);
        expect(read("e.csv", text("edges.csv"), { nodes: text("nodes.csv") })).toMatchObject({
          edges: ties,
          counts: { unknownIds: 0 },
        });
      },
    ),
    { numRuns: 10 },
  );
});

test("nodes are matched to an imported population by id, and what does not fit is reported", async () => {
  await using lab = openLab();
  const people = "id,name\nx1,Nobody\nx2,Nobody\nANN,Ann\nbo,Bo\nx3,Nobody\ncy,Cy\n";
  const population = await lab.api("importPopulation", { title: "people", file: newFile("p.csv", people) });
  const network = await lab.api("importNetwork", {
    title: "ties",
    file: newFile("e.txt", "ann bo\nbo cy\ncy di"),
  });
  const studyOf = (agents: number, source = population.id) =>
    withValues(readTemplate("rumor"), {
      "network.shape": "imported",
      "network.source": network.id,
      "population.source": source,
      "population.agents": agents,
    });
  const warningsOf = async (document: object) =>
    (await lab.api("checkStudy", { document })).warnings.join(" ");

  const { cast } = stageOf(studyOf(3), "local-sync", lab.engine.catalogue);
  const pairs = Array.from(cast.network.ties, ({ a, b }) =>
    [a, b]
      .map((agent) => cast.people.name(agent))
      .sort()
      .join(),
  );
  expect(pairs.sort()).toEqual(["Ann,Bo", "Bo,Cy"]);
  expect(await warningsOf(studyOf(3))).toMatch(/^Nodes of ties that are no ids.*1, such as “di”\.$/);
  expect(await warningsOf(studyOf(2, "cces-2016"))).toMatch(
    /Only 2 nodes of ties get an agent.*Set Agents to 4/,
  );
  expect(stageOf(studyOf(3, "cces-2016"), "local-sync", lab.engine.catalogue).cast.network.ties.size).toBe(2);
});

test("the command line imports a network, runs on it and exports it", () => {
  const [workspace, out] = [newFolder(), newFolder()];
  const imported = populace(workspace, "import", "network", newFile("star.txt", "0 1\n0 2\n0 3\n3 3")).json;
  expect(imported).toMatchObject({
    counts: { nodes: 4, edges: 3 },
    warnings: [expect.stringContaining("Self-loops")],
  });
  const { study, runs } = populace(
    workspace,
    "run",
    "polarization",
    "--network",
    imported.id,
    "--replicates",
    "1",
    "--arm",
    "control",
  ).json;
  expect(populace(workspace, "export", study, "--network", runs[0].id, "--out", out).status).toBe(0);
  expect(readCsv(out, "edges.csv").map(({ Source, Target }) => Source! + Target!)).toEqual([
    "01",
    "02",
    "03",
  ]);
  expect(readCsv(out, "nodes.csv")).toHaveLength(4);
});

test.runIf(hasNetworks("the import of real networks")).each([
  ["facebook_combined.txt", undefined, 4039, 88_234, 0.606],
  ["karate.gml", undefined, 34, 78, 0.571],
  ["quakers-network.graphml", undefined, 96, 162, undefined],
  ["quaker-edges.csv", "quaker-nodes.csv", 96, 162, undefined],
])("%s has its published counts", (name, nodeFile, nodes, edges, clustering) => {
  const text = (file: string) => readFileSync(join(NETWORKS_FOLDER, file), "utf8");
  const network = read(name, text(name), { nodes: nodeFile && text(nodeFile) });
  expect(network.counts).toEqual({ nodes, edges, directed: 0, selfLoops: 0, duplicates: 0, unknownIds: 0 });
  if (clustering) expect(network.clustering).toBeCloseTo(clustering, 3);
});
