import { LinkLoader, Loader } from "../../loader/node.js";
import type { Case } from "../case.js";
import { type Inputs, rootBatches } from "../inputs.js";

const BATCH_SIZE = 1024;
const BATCHES_PER_EPOCH = 48;
const SCHEDULE = { batchSize: BATCH_SIZE, seed: 1 };

interface Batches {
  epoch(epoch: number): AsyncIterable<unknown>;
  close(): Promise<void>;
}

const anEpochOf = (limit: number): Int32Array => rootBatches(limit, BATCH_SIZE * BATCHES_PER_EPOCH)(0);

function epochs(open: (inputs: Inputs) => Batches): Case {
  return {
    unit: "batches",
    prepare(inputs, cleanUpWith) {
      const loader = open(inputs);
      cleanUpWith(() => loader.close());
      return async (epoch) => {
        let count = 0;
        for await (const _ of loader.epoch(epoch)) count++;
        return count;
      };
    },
  };
}

function hgt(workers: number): Case {
  return epochs((inputs) => {
    const graph = inputs.academic();
    const paper = anEpochOf(graph.numNodes("paper"));
    return new Loader(graph, { paper }, { sampler: "hgt", options: { numSamples: [512, 512] }, ...SCHEDULE, workers });
  });
}

const linksWithFeatures = epochs((inputs) => {
  const graph = inputs.social();
  // Each id of an undirected graph is stored at most twice.
  const ids = anEpochOf(graph.numEdges() >> 1);
  const features = { nodes: { x: new Float32Array(16 * graph.numNodes()).fill(1) } };
  const settings = { sampler: "neighbors", options: { fanouts: [10] }, negatives: {}, workers: 2 } as const;
  return new LinkLoader(graph, { ids }, { ...settings, ...SCHEDULE, features });
});

export const loaderCases: Record<string, Case> = {
  "loader-1-worker": hgt(1),
  "loader-2-workers": hgt(2),
  "loader-links": linksWithFeatures,
};
