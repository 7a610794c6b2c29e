// Draws an HGT sample around a word: npm start -- coffee
import { HopkitError, sampleHgt } from "hopkit";
import { loadWordNet } from "./graph.js";

const LINE_WIDTH = 100;
const word = process.argv.slice(2).join(" ").toLowerCase() || "coffee";
const count = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;

const { graph, descriptions } = loadWordNet();
const sizes = graph.nodeTypes.map((type) => `${count(graph.numNodes(type))} ${type}s`);
console.log(`WordNet: ${sizes.join(", ")}; ${count(graph.numEdges())} edges in ${graph.relations.length} relations`);

function findWord(): Int32Array {
  try {
    return graph.idsOf([word], "word");
  } catch (error) {
    if (!(error instanceof HopkitError)) throw error;
    console.error(
      `WordNet has no word ${JSON.stringify(word)}. Try a dictionary form, such as "coffee" or "ice cream".`,
    );
    process.exit(1);
  }
}

const numSamples = [5, 5, 5];
const { nodes, edges, nodesPerHop } = sampleHgt(graph, { word: findWord() }, { numSamples });
console.log(`\nAn HGT sample around "${word}", with up to ${numSamples[0]} nodes per type and hop`);
for (let hop = 1; hop <= numSamples.length; hop++) {
  console.log(`\nhop ${hop}`);
  for (const type of graph.nodeTypes) {
    const first = nodesPerHop[type].slice(0, hop).reduce((sum, size) => sum + size, 0);
    const ids = nodes[type].subarray(first, first + nodesPerHop[type][hop]);
    if (ids.length === 0) continue;
    const lines = type === "sense" ? Array.from(ids, (id) => descriptions[id]) : [graph.labelsOf(ids, type).join(", ")];
    for (const [i, line] of lines.entries()) {
      console.log(
        `  ${(i === 0 ? type : "").padEnd(7)}${line.length > LINE_WIDTH ? `${line.slice(0, LINE_WIDTH - 3)}...` : line}`,
      );
    }
  }
}
console.log("\nedges among them");
for (const [relation, { ids }] of Object.entries(edges))
  if (ids.length > 0) console.log(`  ${String(ids.length).padStart(3)}  ${relation}`);

const roots = new Int32Array(128);
const start = performance.now();
let batches = 0;
while (performance.now() - start < 1000) {
  for (let i = 0; i < roots.length; i++) roots[i] = Math.random() * graph.numNodes("word");
  sampleHgt(graph, { word: roots }, { numSamples: [128, 128, 128] });
  batches++;
}
const perSecond = count((1000 * batches) / (performance.now() - start));
console.log(`\n${perSecond} batches per second (128 random words, 3 hops of 128 nodes per type, one thread)`);
