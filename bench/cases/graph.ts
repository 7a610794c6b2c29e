import { Graph } from "../../src/index.js";
import type { Case } from "../case.js";

export const graphCases: Record<string, Case> = {
  build: {
    unit: "edges",
    prepare(inputs) {
      const edges = inputs.socialEdges();
      return () => Graph.fromEdges(edges, { numNodes: inputs.sized(250_000) }).numEdges();
    },
  },
  load: {
    unit: "bytes",
    prepare(inputs) {
      const bytes = inputs.academic().toBytes();
      return () => {
        Graph.fromBytes(bytes);
        return bytes.length;
      };
    },
  },
};
