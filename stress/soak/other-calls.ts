// The valid calls that `graph-calls.ts` leaves out: those that copy or make a graph, and those that need none.
import {
  farthestPointSample,
  Graph,
  gatherRows,
  init,
  nearestEdges,
  nearestPoints,
  PointIndex,
  permutation,
  sampleSurface,
  selectPinSageNeighbors,
  shuffle,
  toEdgeIndex,
  voxelSample,
} from "hopkit";
import { seededRandom } from "../../src/bench/random.js";
import type { Fixture } from "../support/fixture.js";
import type { Calls } from "../support/graph-calls.js";

export function copyingCalls({ numNodes, social, shop }: Fixture): Calls {
  const [{ src, dst }, csc, bytes] = [shop.edges("buys"), shop.toCSC(), social.toBytes()];
  // Sampling a new graph copies it into the common memory, which so fills up and is emptied again and again.
  return {
    fromEdges: () => Graph.fromEdges({ src, dst }, { undirected: true }).outDegrees(),
    fromRelations: () => Graph.fromRelations({ "a:to:b": { src, dst } }, { addReverse: true }).inDegrees("rev_to"),
    fromCSC: () => Graph.fromCSC(csc).outDegrees("buys"),
    fromBytes: () => Graph.fromBytes(bytes).inDegrees(),
    withAttributes: (seed) =>
      social.withAttributes({ nodes: { mark: new Float32Array(numNodes).fill(seed) } }).toBytes(),
    withoutEdges: (seed) => shop.withoutEdges({ buys: [seed] }).toBytes(),
    toHomogeneous: () => shop.toHomogeneous().toBytes(),
    toCSC: () => shop.toCSC(),
    toBytes: () => social.toBytes(),
  };
}

export function graphlessCalls(size: number): Calls {
  const points = new Float32Array(3 * size).map(seededRandom(size));
  const precise = Float64Array.from(points);
  const [src, dst] = [1, 2].map((seed) => permutation(size, { seed }).map((id) => id >> 2));
  return {
    farthestPointSample: (seed) => farthestPointSample(points, { ratio: 0.1, start: "random", seed }),
    "farthestPointSample batch": (seed) =>
      farthestPointSample(precise, { count: 4, dim: 12, numClouds: 2, start: seed }),
    nearestPoints: (seed) => nearestPoints(points, points.subarray(3 * seed, 3 * seed + 12), { k: 4 }),
    PointIndex: (seed) => nearestPoints(new PointIndex(points), points.subarray(3 * seed, 3 * seed + 3), { k: 4 }),
    nearestEdges: (seed) => nearestEdges(points, { k: 1 + (seed % 3) }),
    voxelSample: (seed) => voxelSample(points, { size: 1 / (2 + seed) }),
    sampleSurface: (seed) => sampleSurface({ points, faces: src }, { count: 50, seed }),
    permutation: (seed) => permutation(size, { seed }),
    shuffle: (seed) => shuffle(src, { offsets: [0, 10, size], seed }),
    selectPinSageNeighbors: () => selectPinSageNeighbors({ src, dst }, { blockSize: 20, numNeighbors: 3 }),
    gatherRows: () => gatherRows(points, 3, src),
    toEdgeIndex: () => toEdgeIndex({ src, dst }),
    init: () => init(),
  };
}
