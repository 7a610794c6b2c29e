// What a pool gains, and what it costs the calling thread.
import { performance } from "node:perf_hooks";
import { Graph, PointIndex } from "hopkit";
import { Pool } from "hopkit/loader";
import { median, milliseconds, random, randomEdges } from "../meters.js";

const NUM_NODES = 1_000_000;
const graph = Graph.fromEdges(randomEdges(NUM_NODES, 20 * NUM_NODES));
const small = Graph.fromEdges(randomEdges(40_000, 400_000));
const roots = randomEdges(NUM_NODES, 400_000).src;
const points = new Float32Array(1_200_000).map(random);
const metapath = Array(3).fill(graph.relations[0]);
const pinSage = { numTraversals: 3, stopProb: 0.5, numWalks: 200, numNeighbors: 10 };

/** With what one worker does while the others wait. */
const CALLS: Record<string, [call: (on: Pool) => unknown, alone?: () => unknown]> = {
  randomWalk: [(on) => on.randomWalk(graph, roots, { length: 80 })],
  samplePinSage: [(on) => on.samplePinSage(graph, roots.subarray(0, 100_000), pinSage)],
  recommend: [(on) => on.recommend(graph, roots.subarray(0, 500), { metapath })],
  embedNodes: [(on) => on.embedNodes(small, { walk: { length: 20 }, walksPerNode: 2, window: 5 })],
  nearestPoints: [(on) => on.nearestPoints(points, points, { k: 16 }), () => new PointIndex(points)],
  farthestPointSample: [(on) => on.farthestPointSample(points, { numClouds: 100, ratio: 0.5 })],
};

/** In milliseconds: the whole call, how long the calling thread was busy, and its longest pause. */
type Measured = Record<"total" | "busy" | "pause", number>;

async function measure(call: () => unknown): Promise<Measured> {
  let [pause, last] = [0, performance.now()];
  const tick = (): void => {
    pause = Math.max(pause, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 5);
  const before = performance.eventLoopUtilization();
  await call();
  const { active, idle } = performance.eventLoopUtilization(before);
  clearInterval(timer);
  tick();
  return { total: active + idle, busy: active, pause };
}

const [one, two] = [new Pool({ workers: 1 }), new Pool({ workers: 2 })];
for (const [name, [call, alone]] of Object.entries(CALLS)) {
  const runs: Measured[][] = [];
  for (let run = 0; run < 4; run++) runs.push([await measure(() => call(one)), await measure(() => call(two))]);
  // The first run starts the workers and builds the indexes.
  const [single, pair] = [0, 1].map((pool) => median(runs.slice(1).map((run) => run[pool].total)));
  const serial = (median(runs.slice(1).map(([{ busy }]) => busy)) + (alone ? milliseconds(alone) : 0)) / single;
  const figures = [
    `${single.toFixed(0)} ms on one worker, ${(single / pair).toFixed(2)}x on two`,
    `${(100 * serial).toFixed(0)}% serial`,
    `by Amdahl's law ${(1 / (serial + (1 - serial) / 16)).toFixed(1)}x on 16`,
    `longest pause ${Math.max(...runs.map((run) => run[1].pause)).toFixed(0)} ms`,
  ];
  console.log(`${name}: ${figures.join(", ")}`);
}
