// What a server feels: the time to a first sample, and of one small call after that.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Graph, sampleNeighbors } from "hopkit";
import { median, oneRootMicroseconds, randomEdges } from "../meters.js";

const script = fileURLToPath(new URL("first-sample.js", import.meta.url));
const starts = Array.from({ length: 31 }, () => Number(execFileSync(process.execPath, [script], { encoding: "utf8" })));
console.log(`import to first sample: ${median(starts).toFixed(1)} ms`);

const numNodes = 10_000;
const graph = Graph.fromEdges(randomEdges(numNodes, 20 * numNodes), { numNodes });
const oneRoot = oneRootMicroseconds(numNodes, (root) => sampleNeighbors(graph, [root], { fanouts: [10, 10] }));
console.log(`one root, fanouts 10, 10, among 10,000 nodes and 200,000 edges: ${oneRoot.toFixed(1)} µs`);
