// What changes to a live graph cost on awkward inputs.
import { Graph, LiveGraph } from "hopkit";
import { checkCost } from "../support/costs.js";

/** Adds a node with one edge, and removes it. */
function comeAndGo(numNodes: number): () => void {
  const live = new LiveGraph(Graph.fromEdges({ src: [], dst: [] }));
  live.addNodes(Array.from({ length: numNodes }, (_, id) => String(id)));
  return () => {
    live.addEdges({ src: ["-1"], dst: ["0"] });
    live.removeNodes(live.idsOf(["-1"]));
  };
}

await checkCost("a node comes and goes, among 1M integer labels against 1,000", 3, () => ({
  plain: comeAndGo(1000),
  awkward: comeAndGo(1_000_000),
}));
