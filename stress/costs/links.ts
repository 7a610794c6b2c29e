// What exclusion, hiding and negatives cost on awkward inputs.
import { Graph, LiveGraph, sampleLinks, sampleNegatives } from "hopkit";
import { LinkLoader, Loader } from "hopkit/loader";
import { seededRandom } from "../../src/bench/random.js";
import { checkCost } from "../support/costs.js";

const range = (length: number): Int32Array => new Int32Array(length).map((_, i) => i);
const random = seededRandom(1);
const [NUM_NODES, NUM_EDGES, NUM_LISTED] = [200_000, 4_000_000, 400_000];
const anyNodes = (length: number): Int32Array => new Int32Array(length).map(() => random() * NUM_NODES);
const graph = Graph.fromEdges({
  src: anyNodes(NUM_EDGES),
  dst: anyNodes(NUM_EDGES),
  attributes: { t: Float64Array.from(range(NUM_EDGES)) },
});
const exclude = range(NUM_LISTED).map((i) => 10 * i);

function epochOf(loader: Loader | LinkLoader): () => Promise<void> {
  return async () => {
    for await (const _ of loader.epoch(0));
  };
}

for (const [what, options, workers] of [
  ["uniform", { fanouts: [10, 5] }, 0],
  ["uniform, on a worker", { fanouts: [10, 5] }, 1],
  ["LABOR", { fanouts: [10, 5], method: "labor" }, 0],
  ["timed", { fanouts: [10, 5], time: { attribute: "t", until: NUM_EDGES } }, 0],
] as const) {
  const loaders: Loader[] = [undefined, exclude].map(
    (ids) =>
      new Loader(graph, range(20_000), {
        sampler: "neighbors",
        options: { ...options, exclude: ids },
        batchSize: 64,
        workers,
      }),
  );
  await checkCost(`an epoch with 400,000 ids in exclude (${what})`, 4, () => ({
    plain: epochOf(loaders[0]),
    awkward: epochOf(loaders[1]),
  }));
  for (const loader of loaders) await loader.close();
}

await checkCost("batches of a loader with 400,000 links and as many pairs to avoid", 2, () => {
  const loaderOf = (count: number): LinkLoader =>
    new LinkLoader(
      graph,
      { src: anyNodes(count), dst: anyNodes(count) },
      {
        sampler: "neighbors",
        options: { fanouts: [5] },
        negatives: { avoid: { src: anyNodes(count), dst: anyNodes(count) } },
        batchSize: 64,
        shard: { index: 0, count: count / 4000 },
      },
    );
  return { plain: epochOf(loaderOf(4000)), awkward: epochOf(loaderOf(NUM_LISTED)) };
});

for (const isLive of [false, true]) {
  await checkCost(`a timed link among 1M parallel edges, and among 1,000${isLive ? ", live" : ""}`, 2, () => {
    const linkAmong = (count: number): (() => unknown) => {
      const attributes = { t: Float64Array.from(range(count)) };
      const edges = { src: new Int32Array(count), dst: new Int32Array(count).fill(1), attributes };
      const packed = Graph.fromEdges(edges, { numNodes: 3, undirected: true });
      const pair = isLive ? new LiveGraph(packed) : packed;
      const options = { fanouts: [10], time: { attribute: "t" } };
      return () => sampleLinks(pair, { ids: [count / 2] }, { sampler: "neighbors", options, negatives: { count: 4 } });
    };
    return { plain: linkAmong(1000), awkward: linkAmong(1_000_000) };
  });
}

for (const numLeft of [100_000, 10_000, 100]) {
  await checkCost(`10,000 negatives where ${numLeft} of 1M nodes are left`, 2, () => {
    const links = { src: new Int32Array(1000), dst: new Int32Array(1000) };
    const drawAfterLosing = (removed: Int32Array): (() => unknown) => {
      const live = new LiveGraph(Graph.fromEdges({ src: [0], dst: [0] }, { numNodes: 1_000_000 }));
      live.removeNodes(removed);
      return () => sampleNegatives(live, links, { count: 10 });
    };
    return {
      plain: drawAfterLosing(range(0)),
      awkward: drawAfterLosing(range(1_000_000).filter((node) => node % (1_000_000 / numLeft) !== 0)),
    };
  });
}
