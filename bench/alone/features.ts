// How busy a loader keeps the calling thread, with 100 float features a node.
import { performance } from "node:perf_hooks";
import { Graph, gatherFeatures } from "hopkit";
import { Loader } from "hopkit/loader";
import { randomEdges } from "../meters.js";

const NUM_NODES = 1_000_000;
const graph = Graph.fromEdges(randomEdges(NUM_NODES, 20 * NUM_NODES), { numNodes: NUM_NODES });
const features = { nodes: { x: new Float32Array(100 * NUM_NODES).fill(1) } };
const roots = randomEdges(NUM_NODES, 40 * 1024).src;

for (const [batchSize, isOnWorkers] of [
  [256, true],
  [1024, true],
  [1024, false],
] as const) {
  const loader = new Loader(graph, roots, {
    sampler: "neighbors",
    options: { fanouts: [15, 10] },
    batchSize,
    workers: 2,
    features: isOnWorkers ? features : undefined,
  });
  // The first epoch includes starting the workers.
  for (const epoch of [0, 1]) {
    const before = performance.eventLoopUtilization();
    for await (const { sample } of loader.epoch(epoch)) if (!isOnWorkers) gatherFeatures(graph, sample, features);
    const { active, idle, utilization } = performance.eventLoopUtilization(before);
    const rate = ((1000 * loader.length) / (active + idle)).toFixed(1);
    const where = isOnWorkers ? "the workers" : "the calling thread";
    const busy = (100 * utilization).toFixed(1);
    console.log(`${batchSize} roots, gathered on ${where}, epoch ${epoch}: ${rate} batches/s, busy ${busy}%`);
  }
  await loader.close();
}
