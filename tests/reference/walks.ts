// The exact distribution of walks, by following every edge.
import { add, range, sum } from "../support/distribution";

/** `steps` has a list of { src, dst, id, weight } per step. An outcome is "nodes/edge ids", padded with -1. */
export function walkDistribution(steps, root, { stopProb = 0, restartProb = 0, p = 1, q = 1 }) {
  const distribution = new Map();
  const follow = (nodes, ids, previous, chance) => {
    const step = ids.length;
    const end = (share) => {
      const padding = Array(steps.length - step).fill(-1);
      add(distribution, `${[...nodes, ...padding]}/${[...ids, ...padding]}`, share);
    };
    if (step === steps.length || chance === 0) return end(chance);
    const stop = stopProb[step] ?? stopProb;
    end(chance * stop);
    follow([...nodes, root], [...ids, -1], undefined, chance * (1 - stop) * restartProb);

    const moving = chance * (1 - stop) * (1 - restartProb);
    const isNear = (node) => steps[step].some(({ src, dst }) => src === node && dst === previous);
    const bias = (node) => (previous === undefined ? 1 : node === previous ? 1 / p : isNear(node) ? 1 : 1 / q);
    const edges = steps[step].filter(({ src, weight }) => src === nodes[step] && weight > 0);
    const total = sum(edges.map(({ dst, weight }) => weight * bias(dst)));
    if (edges.length === 0) end(moving);
    for (const { dst, id, weight } of edges)
      follow([...nodes, dst], [...ids, id], nodes[step], (moving * weight * bias(dst)) / total);
  };
  follow([root], [], undefined, 1);
  return distribution;
}

export function walkOutcomes({ traces, width, edgeIds }) {
  const row = (values, size, i) => values.subarray(i * size, (i + 1) * size).join();
  return range(traces.length / width).map((i) => `${row(traces, width, i)}/${row(edgeIds, width - 1, i)}`);
}

/** How often one PinSAGE walk is expected to end a traversal at each node. `path` has { src, dst } per step. */
export function expectedVisits(path, root, { numTraversals, stopProb }) {
  const visits = new Map();
  let here = new Map([[root, 1]]);
  for (const traversal of range(numTraversals)) {
    for (const { src, dst } of path) {
      const degrees = src.reduce((counts, node) => add(counts, node, 1), new Map());
      const from = here;
      here = src.reduce(
        (next, node, edge) => add(next, dst[edge], (from.get(node) ?? 0) / degrees.get(node)),
        new Map(),
      );
    }
    for (const [node, chance] of here) add(visits, node, chance * (1 - stopProb) ** traversal);
  }
  return visits;
}
