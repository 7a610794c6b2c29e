// What changes to a live graph cost on awkward inputs.
import { Graph, inducedSubgraph, LiveGraph, shuffle } from "hopkit";
import { expectFlat } from "../soak/flatness.js";
import { check } from "../support/check.js";
import { checkCost } from "../support/costs.js";
import { collect } from "../support/meters.js";

const [HUB_EDGES, BATCH] = [2_000_000, 1000];

await check("50,000 nodes with labels of 200 bytes come and go 30 times", async () => {
  const live = new LiveGraph(Graph.fromEdges({ src: ["a"], dst: ["b"] }));
  const readings: number[] = [];
  for (let round = 1; round <= 30; round++) {
    const labels = Array.from({ length: 50_000 }, (_, i) => `${round} ${i}`.padEnd(200, "."));
    live.removeNodes(live.addNodes(labels));
    if (round % 5 === 0) readings.push(await collect());
  }
  // An id keeps a few words for ever. The labels between the first reading and the last are 250 MB.
  return `memory ${expectFlat(readings, 64)}`;
});

const ordered = new Int32Array(HUB_EDGES).map((_, i) => i);
const [shuffled, picks] = [shuffle(ordered, { seed: 1 }), shuffle(ordered, { seed: 2 })];

/** Every other node has an edge to node 0. */
function inHub(edgeIds: Int32Array): Graph {
  const indptr = new Int32Array(HUB_EDGES + 2).fill(HUB_EDGES, 1);
  return Graph.fromCSC({ indptr, indices: ordered.map((i) => i + 1), edgeIds });
}

/** Node 0 has an edge to every other node. */
function outHub(edgeIds: Int32Array): Graph {
  const indptr = new Int32Array(HUB_EDGES + 2).map((_, node) => Math.max(0, node - 1));
  return Graph.fromCSC({ indptr, indices: new Int32Array(HUB_EDGES), edgeIds });
}

/** Gives another batch each time, from all over the hub's run. */
function batches(): () => Int32Array {
  let first = 0;
  return () => {
    first += BATCH;
    if (first >= HUB_EDGES) throw new Error("the hub has run out of edges");
    return picks.subarray(first, first + BATCH);
  };
}

function removing(graph: Graph, remove: (live: LiveGraph, ids: Int32Array) => void): () => void {
  const [live, next] = [new LiveGraph(graph), batches()];
  return () => remove(live, next());
}

function reading(graph: Graph, read: (graph: Graph, ids: Int32Array) => unknown): () => unknown {
  const ids = batches()();
  return () => read(graph, ids);
}

// Closing a run up is one quick copy, to which shuffled ids add one pass of hashing.
for (const [what, hub, remove] of [
  ["removeEdges into a hub", inHub, (live, ids) => live.removeEdges(ids)],
  ["removeEdges out of a hub", outHub, (live, ids) => live.removeEdges(ids)],
  ["removeNodes beside a hub", inHub, (live, ids) => live.removeNodes(ids)],
] satisfies [string, typeof inHub, Parameters<typeof removing>[1]][])
  await checkCost(`${what}, with shuffled ids against ordered ones`, 4, () => ({
    plain: removing(hub(ordered), remove),
    awkward: removing(hub(shuffled), remove),
  }));

await checkCost("removeEdges at a hub, with each id twice against once", 5, () => ({
  plain: removing(inHub(shuffled), (live, ids) => live.removeEdges(ids)),
  awkward: removing(inHub(shuffled.map((id) => id >> 1)), (live, ids) => live.removeEdges(ids.map((id) => id >> 1))),
}));

// With ids in order these need no pass over the run, so they are held against a smaller batch.
for (const [what, read] of [
  ["endpoints", (graph, ids) => graph.endpoints(ids)],
  ["exclude", (graph, exclude) => inducedSubgraph(graph, [1], { exclude })],
] satisfies [string, Parameters<typeof reading>[1]][])
  await checkCost(`${what} at a hub with shuffled ids, of ${BATCH} edges against 20`, 4, () => ({
    plain: reading(inHub(shuffled), (graph, ids) => read(graph, ids.subarray(0, 20))),
    awkward: reading(inHub(shuffled), read),
  }));

/** Adds a node with one edge, and removes it. */
function comeAndGo(numNodes: number): () => void {
  const live = new LiveGraph(Graph.fromEdges({ src: [], dst: [] }));
  live.addNodes(Array.from({ length: numNodes }, (_, id) => String(id)));
  return () => {
    live.addEdges({ src: ["-1"], dst: ["0"] });
    live.removeNodes(live.idsOf(["-1"]));
  };
}

await checkCost("a node comes and goes, among 1M integer labels against 1,000", 3, () => ({
  plain: comeAndGo(1000),
  awkward: comeAndGo(1_000_000),
}));
