// Cases for the options and helpers that have a way of their own to grow, and no place in `hopkit bench`.
import { type Case, countEdges } from "../../src/bench/case.js";
import { village } from "../../src/bench/cases/relevance.js";
import { rootBatches } from "../../src/bench/inputs.js";
import { scan } from "../../src/bench/scan.js";
import * as hopkit from "../../src/index.js";

type Social = hopkit.Graph<hopkit.Homogeneous>;
type Sample = Parameters<typeof countEdges>[0];

/** The call gets 1,024 fresh roots, and as many ids of edges. */
function onSocial(sample: (graph: Social, roots: Int32Array, edgeIds: Int32Array) => Sample): Case {
  return {
    unit: "edges",
    prepare(inputs) {
      const graph = inputs.social();
      const [roots, ids] = [graph.numNodes(), graph.numEdges() >> 1].map((count) => rootBatches(count, 1024));
      return (call) => countEdges(sample(graph, roots(call), ids(call)));
    },
  };
}

/** The job is the points. */
function onScan(prepare: (points: Float32Array, scale: number) => () => unknown): Case {
  return {
    unit: "points",
    prepare(inputs) {
      const points = scan(inputs.sized(120_000));
      const run = prepare(points, inputs.scale);
      return () => {
        run();
        return points.length / 3;
      };
    },
  };
}

const fanouts = [15, 10];
const numSamples = [1024, 1024];
const before = { attribute: "weight", until: 0.8, strict: true };

export const optionCases: Record<string, Case> = {
  "neighbors-exclude": onSocial((graph, roots, exclude) => hopkit.sampleNeighbors(graph, roots, { fanouts, exclude })),
  "neighbors-window": onSocial((graph, roots) =>
    hopkit.sampleNeighbors(graph, roots, { fanouts, time: { ...before, window: 0.5, shared: true } }),
  ),
  "hgt-exclude": onSocial((graph, roots, exclude) => hopkit.sampleHgt(graph, roots, { numSamples, exclude })),
  "links-hgt": onSocial(
    (graph, _, ids) =>
      hopkit.sampleLinks(graph, { ids }, { sampler: "hgt", options: { numSamples }, negatives: {} }).sample,
  ),
  "induced-exclude": onSocial((graph, roots, exclude) =>
    hopkit.inducedSubgraph(graph, [...new Set(roots)], { exclude }),
  ),
  "negatives-weighted": {
    unit: "pairs",
    prepare(inputs) {
      const plain = inputs.social();
      const graph = plain.withAttributes({ nodes: { degree: Float32Array.from(plain.inDegrees()) } });
      const ids = rootBatches(graph.numEdges() >> 1, 1024);
      const options = { count: 32, weights: "degree", corrupt: "either" } as const;
      return (call) => hopkit.sampleNegatives(graph, { ids: ids(call) }, options).src.length;
    },
  },
  "edge-ids": onSocial((graph, _, ids) => {
    const pairs = graph.endpoints(ids);
    return { edges: { ...pairs, ids: graph.findEdges(pairs) } };
  }),
  "find-ids": {
    unit: "labels",
    prepare(inputs) {
      const labels = Array.from({ length: inputs.sized(100_000) }, (_, id) => `n${id}`);
      const graph = hopkit.Graph.fromEdges({ src: [0], dst: [1] }, { labels });
      const ids = rootBatches(2 * labels.length, 1024);
      return (call) => graph.findIds(Array.from(ids(call), (id) => `n${id}`)).length;
    },
  },
  "communities-split": {
    unit: "nodes",
    prepare(inputs) {
      const graph = village(inputs);
      return (seed) => hopkit.findCommunities(graph, { maxSize: 50, seed }).communities.length;
    },
  },
  "split-by-time": {
    unit: "edges",
    prepare(inputs) {
      const graph = inputs.social();
      return () => hopkit.splitEdges(graph, { shares: [0.8, 0.2], time: "weight" })[0].length;
    },
  },
  "gather-fill": onScan((points) => {
    const rows = new Int32Array(points.length / 3).map((_, row, { length }) => ((7919 * row) % length) - (row & 1));
    return () => hopkit.gatherRows(points, 3, rows, { fill: 0 });
  }),
  "point-index": onScan((points) => () => new hopkit.PointIndex(points)),
  "nearest-indexed": {
    unit: "queries",
    prepare(inputs) {
      const [index, queries] = [new hopkit.PointIndex(scan(inputs.sized(120_000))), scan(1024)];
      return () => hopkit.nearestPoints(index, queries, { k: 16 }).indices.length / 16;
    },
  },
  "radius-edges": {
    unit: "edges",
    prepare(inputs) {
      const points = scan(inputs.sized(120_000));
      return () => hopkit.nearestEdges(points, { radius: 0.05 / Math.sqrt(inputs.scale) }).src.length;
    },
  },
  // The scan's rings are curves, so a tenth of the distance gives about ten times the picks.
  "fps-min-distance": onScan((points, scale) => () => hopkit.farthestPointSample(points, { minDistance: 0.5 / scale })),
  "fps-include": onScan((points) => {
    const include = new Int32Array(points.length / 300).map((_, i) => 100 * i);
    return () => hopkit.farthestPointSample(points, { count: 2 * include.length, include });
  }),
};
