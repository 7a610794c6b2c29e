// What graphs and workers cost in memory.
import { Graph, type Homogeneous, sampleHgt } from "hopkit";
import { Loader } from "hopkit/loader";
import { randomEdges, residentMegabytes } from "../meters.js";

/** `make` is given inputs that stay alive throughout, so only what it returns is measured. */
async function reportMemory<Input>(what: string, input: Input, make: (input: Input) => unknown): Promise<Input> {
  const before = await residentMegabytes();
  const held = [make(input)];
  const alive = (await residentMegabytes()) - before;
  held.pop();
  const dropped = (await residentMegabytes()) - before;
  console.log(`${what}: ${alive.toFixed(0)} MB alive, ${dropped.toFixed(0)} MB once dropped`);
  return input;
}

function sampled(graph: Graph<Homogeneous>): Graph<Homogeneous> {
  sampleHgt(graph, [0], { numSamples: [10, 10] });
  return graph;
}

const randomGraph = (numNodes: number): Graph<Homogeneous> =>
  Graph.fromEdges(randomEdges(numNodes, 20 * numNodes), { numNodes });

async function reportWorkers(graph: Graph<Homogeneous>): Promise<void> {
  const roots = randomEdges(graph.numNodes(), 100_000).src;
  const before = await residentMegabytes();
  for (const workers of [1, 4]) {
    const options = { fanouts: [15, 10] };
    const loader = new Loader(graph, roots, { sampler: "neighbors", options, batchSize: 1024, workers });
    for await (const _ of loader.epoch(0));
    const added = (await residentMegabytes()) - before;
    console.log(`a loader with workers: ${workers} adds ${added.toFixed(0)} MB to a 1 GB graph`);
    await loader.close();
  }
}

sampled(randomGraph(10));
await reportMemory("1M nodes, 20M edges", randomEdges(1e6, 2e7), (edges) =>
  sampled(Graph.fromEdges(edges, { numNodes: 1e6 })),
);
await reportMemory(
  "1M nodes, 20M edges into one hub",
  { ...randomEdges(1e6, 2e7), dst: new Int32Array(2e7).fill(1) },
  (edges) => sampled(Graph.fromEdges(edges, { numNodes: 1e6 })),
);
const relations = Array.from(
  { length: 1000 },
  (_, index) => [`entity:r${index}:entity`, randomEdges(1e6, 5000)] as const,
);
await reportMemory("1M nodes, 5M edges, 1,000 relations", Object.fromEntries(relations), (edges) => {
  const graph = Graph.fromRelations(edges, { numNodes: { entity: 1e6 } });
  sampleHgt(graph, { entity: [0] }, { numSamples: [10, 10] });
  return graph;
});
await reportMemory("30,000 graphs of 30 nodes and 100 edges", randomEdges(30, 100), (edges) =>
  Array.from({ length: 30_000 }, () => sampled(Graph.fromEdges(edges, { numNodes: 30 }))),
);
await reportWorkers(randomGraph(6_100_000));
