import { expect } from "vitest";
import { importNetwork, type NetworkOrder } from "../../engine/inputs/network/import.ts";
import type { StoredNetwork } from "../../engine/inputs/network/stored.ts";
import { STRONGEST } from "../../engine/kernel/network.ts";
import { caseFile, fuzz, requireFinite } from "../support/fuzzing.ts";
import { mutatedFields, mutatedText, oneOf } from "../support/mutations.ts";
import { fc } from "../support/properties.ts";

const EDGES =
  "Source,Target,Type,Weight,kind\na,b,Undirected,2,friend\nb,c,Directed,5,follower\nc,d,Mutual,1,family\n";
const LISTS = {
  "gephi.csv": EDGES,
  "snap.txt": "# Directed graph\n1\t2\t4\n2\t3\t1\n3\t1\t2\n",
  "networkx.txt": "a b {'weight': 2}\nb c {'weight': 3}\n\"c d\" a {}\n",
};
const GML = `graph [ directed 1 node [ id 1 label "A &amp; &#66;" ] node [ id 2 graphics [ x 1 ] ] node [ id 3 ]
  edge [ source 1 target 2 value 3 ] edge [ source 2 target 3 value 1 strength 40 ] ]`;
const XML = {
  "a.graphml": `<graphml><key id="w" for="edge" attr.name="weight"><default>1</default></key>
    <graph edgedefault="undirected"><node id="a"><data key="name">Ana</data></node><node id="b"/><node id="c"/>
    <edge source="a" target="b"><data key="w">2.5</data></edge><edge source="b" target="c" directed="true"/></graph></graphml>`,
  "a.gexf": `<gexf><graph defaultedgetype="directed"><attributes class="edge"><attribute id="0" title="strength"/></attributes>
    <nodes><node id="a" label="Ana"/><node id="b"/></nodes><edges><edge source="a" target="b" weight="2">
    <attvalues><attvalue for="0" value="50"/></attvalues></edge><edge source="b" target="c" weight="3"/></edges></graph></gexf>`,
};

function read([name, text]: [string, string], more?: Partial<NetworkOrder>) {
  const { description, content } = importNetwork({ title: "Ties", file: caseFile(name, text), ...more });
  const { nodes, edges } = JSON.parse(content.toString()) as StoredNetwork;
  requireFinite(description);
  expect([new Set(nodes).size, edges.length]).toEqual([description.counts.nodes, description.counts.edges]);
  for (const [a, b, , strength] of edges) {
    expect(a !== b && Math.max(a, b) < nodes.length).toBe(true);
    expect(strength === null || (strength >= 0 && strength <= STRONGEST)).toBe(true);
  }
}

const inWordsOrNumbers = (text: string) => fc.oneof(mutatedText(text), mutatedFields(text, /[\d.]+/g));

fuzz("edge lists", 100, oneOf(LISTS, inWordsOrNumbers), read);

fuzz("tables of nodes", 50, mutatedText("Id,Label,age\na,Ana,30\nb,Bo,41\n"), (nodes) =>
  read(["edges.csv", EDGES], { nodes: caseFile("nodes.csv", nodes) }),
);

fuzz("GML", 100, inWordsOrNumbers(GML), (text) => read(["a.gml", text]));

fuzz(
  "GraphML and GEXF",
  100,
  oneOf(XML, (text) => fc.oneof(mutatedText(text), mutatedFields(text, /(?<==")[^"]*|(?<=>)[^<\s]+/g))),
  read,
);
