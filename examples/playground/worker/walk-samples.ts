// Walks from a root, and the two rankings that are defined by walks.
import { personalizedPageRank, randomWalk, samplePinSage } from "hopkit";
import type { GraphSamples, Ranking } from "../protocol.js";
import { type Dataset, nameNode } from "./datasets.js";
import type { Root } from "./root.js";
import { timed } from "./timing.js";

const NUM_TRACES = 5;
const WALK_LENGTH = 8;
const NUM_RANKED = 10;
const NUM_PINSAGE_WALKS = 2000;

export function sampleWalks(dataset: Dataset, root: Root, metapath: string[], seed: number): GraphSamples["walks"] {
  const roots = new Int32Array(NUM_TRACES).fill(root.ids[0]);
  const { result, ms } = timed("walks", () =>
    randomWalk(dataset.graph, roots, { metapath, length: WALK_LENGTH, seed }),
  );
  const { traces, width, types } = result;
  return {
    call: `randomWalk(graph, roots, { metapath, length: ${WALK_LENGTH} })`,
    ms,
    traces: Array.from(roots, (_, row) =>
      Array.from(traces.subarray(row * width, (row + 1) * width))
        .filter((id) => id >= 0)
        .map((id, step) => nameNode(dataset, types[step], id)),
    ),
  };
}

export function rankByPinSage(dataset: Dataset, root: Root, metapath: string[], seed: number): Ranking {
  const options = { metapath, numTraversals: 3, stopProb: 0.5, numWalks: NUM_PINSAGE_WALKS, numNeighbors: NUM_RANKED };
  const { result, ms } = timed("pinSage", () =>
    samplePinSage(dataset.graph, root.ids, { ...options, excludeSelf: true, seed }),
  );
  return {
    call: `samplePinSage(graph, root, { metapath, numWalks: ${NUM_PINSAGE_WALKS}, … })`,
    ms,
    nodes: Array.from(result.src, (id, i) => ({ ...nameNode(dataset, root.type, id), score: result.counts[i] })),
  };
}

/** Like PinSAGE's, this ranking is of the root's type and leaves out the root. */
export function rankByPageRank(dataset: Dataset, root: Root): Ranking {
  const count = NUM_RANKED + 1;
  const { result, ms } = timed("pageRank", () => personalizedPageRank(dataset.graph, root.byType, { count }));
  const [ids, scores] = [result.nodes, result.scores].map((values) =>
    ArrayBuffer.isView(values) ? values : values[root.type],
  );
  const ranked = Array.from(ids, (id, i) => ({ id, score: scores[i] })).filter(({ id }) => id !== root.ids[0]);
  return {
    call: `personalizedPageRank(graph, root, { count: ${count} })`,
    ms,
    nodes: ranked.slice(0, NUM_RANKED).map(({ id, score }) => ({ ...nameNode(dataset, root.type, id), score })),
  };
}
