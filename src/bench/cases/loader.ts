import { Loader } from "../../loader/node.js";
import type { Case } from "../case.js";
import { rootBatches } from "../inputs.js";

const BATCH_SIZE = 1024;
const BATCHES_PER_EPOCH = 48;

function epochs(workers: number): Case {
  return {
    unit: "batches",
    prepare(inputs, cleanUpWith) {
      const graph = inputs.academic();
      const paper = rootBatches(graph.numNodes("paper"), BATCH_SIZE * BATCHES_PER_EPOCH)(0);
      const loader = new Loader(
        graph,
        { paper },
        { sampler: "hgt", options: { numSamples: [512, 512] }, batchSize: BATCH_SIZE, seed: 1, workers },
      );
      cleanUpWith(() => loader.close());
      return async (epoch) => {
        let count = 0;
        for await (const _ of loader.epoch(epoch)) count++;
        return count;
      };
    },
  };
}

export const loaderCases: Record<string, Case> = { "loader-1-worker": epochs(1), "loader-2-workers": epochs(2) };
