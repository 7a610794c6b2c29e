import { MEMORY_LIMIT } from "../engine/pages.js";
import { graphKernels } from "../kernels.js";
import type { Index } from "./graph-call.js";

/** Where each relation's edges lie within a column. */
export const runIndex: Index<"TypeRuns"> = {
  key: "runs",
  build({ kernels, graph, layout }, keep) {
    // It only saves time, so a huge graph leaves its room to what cannot be done without.
    const runs = keep(() => kernels(graphKernels).allocateRunIndex(graph, layout.bytes.length < MEMORY_LIMIT / 2));
    kernels(graphKernels).fillRunIndex(graph, runs);
    return runs;
  },
  // A live graph has its own record of where runs are, so its index lists only each type's relations.
  follow: () => true,
};
