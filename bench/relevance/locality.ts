// A PageRank query should cost what it touches, whatever the size of the graph: npm run bench:pagerank
import { Graph, personalizedPageRank } from "hopkit";
import { oneRootMicroseconds, randomEdges } from "../meters.js";

const EDGES_PER_NODE = 10;
const MOST_GROWTH = 4;

const [small, large] = [100_000, 10_000_000].map((numNodes) => {
  const graph = Graph.fromEdges(randomEdges(numNodes, EDGES_PER_NODE * numNodes), { numNodes });
  const time = oneRootMicroseconds(numNodes, (root) => personalizedPageRank(graph, [root], { tolerance: 1e-4 }));
  console.log(`one root at tolerance 1e-4, among ${numNodes} nodes: ${time.toFixed(0)} µs`);
  return time;
});
console.log(`growth: ${(large / small).toFixed(1)} times`);
if (large / small >= MOST_GROWTH) process.exitCode = 1;
