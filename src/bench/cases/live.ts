import { LiveGraph, sampleNeighbors } from "../../index.js";
import type { Case } from "../case.js";

/** Adds `size` edges, samples around the first, and removes as many of the oldest, so that the graph keeps its size. */
function sliding(size: number): Case {
  return {
    unit: "edges",
    prepare(inputs) {
      const live = new LiveGraph(inputs.social());
      const { src, dst } = inputs.socialEdges();
      const count = Math.min(size, src.length);
      const numBatches = Math.floor(src.length / count);
      const options = { fanouts: [10, 10], method: "last", time: { attribute: "weight", until: Infinity } } as const;
      return (call) => {
        const first = (call % numBatches) * count;
        const edges = { src: dst.subarray(first, first + count), dst: src.subarray(first, first + count) };
        // The weights serve as times, and the graph's own are below 2.
        const ids = live.addEdges({ ...edges, attributes: { weight: new Float32Array(count).fill(2 + call) } });
        sampleNeighbors(live, edges.dst.subarray(0, 1), options);
        live.removeEdges(ids.map((id) => id - src.length));
        return count;
      };
    },
  };
}

export const liveCases: Record<string, Case> = { "live-event": sliding(1), "live-window": sliding(1000) };
