// Loaders with workers, opened and closed.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { Graph, type Homogeneous } from "hopkit";
import { Loader } from "hopkit/loader";
import { randomEdges } from "../../bench/meters.js";
import { check } from "../support/check.js";
import { FirstResults } from "./first-results.js";
import { expectFlatRounds, NUM_ROUNDS } from "./rounds.js";

// With many nodes, a worker's node table is large enough for a lost one to show.
const numNodes = 500_000;
const edges = randomEdges(numNodes, 2_000_000);
const roots = edges.dst.subarray(0, 8 * 512);
const results = new FirstResults();

const makeGraph = (): Graph<Homogeneous> => Graph.fromEdges(edges, { numNodes });
const countThreads = (): number => readdirSync("/proc/self/task").length;

/** One round in three breaks off while the workers are busy. */
async function useLoader(graph: Graph<Homogeneous>, round: number, workers: number): Promise<void> {
  const options = { fanouts: [10, 10, 10] };
  const loader = new Loader(graph, roots, {
    sampler: "neighbors",
    options,
    batchSize: 512,
    shuffle: true,
    seed: 1,
    workers,
  });
  const wanted = round % 3 === 2 ? 2 : loader.length;
  let taken = 0;
  for await (const batch of loader.epoch(round % 2)) {
    results.expectSame(`batch ${batch.index} of epoch ${round % 2}`, batch);
    if (++taken === wanted && wanted < loader.length) break;
  }
  assert.equal(taken, wanted);
  await loader.close();
}

const shared = makeGraph();
// So that every batch from a worker is compared with the calling thread's.
for (const epoch of [0, 1]) await useLoader(shared, epoch, 0);
const numThreads = countThreads();

await check(`${NUM_ROUNDS} loaders of two workers on one graph`, () =>
  expectFlatRounds({ peakMb: 64, leftMb: 48 }, (round) => useLoader(shared, round, 2)),
);
await check(`${NUM_ROUNDS} loaders of two workers, each on a new graph`, () =>
  expectFlatRounds({ peakMb: 200, leftMb: 48 }, (round) => useLoader(makeGraph(), round, 2)),
);
await check("no thread is left", () => assert.equal(countThreads(), numThreads));
