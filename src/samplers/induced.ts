import type { Ids } from "../check/arrays.js";
import { type Graph, storeOf } from "../graph/graph.js";
import { checkNodesByType } from "../graph/names.js";
import type { Shape, SomeTypes } from "../graph/shape.js";
import { readSubgraph, type Subgraph, startSample } from "./subgraph.js";

/** The subgraph with every edge among `nodes`. */
export function inducedSubgraph<S extends Shape>(graph: Graph<S>, nodes: NoInfer<SomeTypes<S, Ids>>): Subgraph<S> {
  const store = storeOf(graph);
  const nodesByType = checkNodesByType(store.layout, nodes, "nodes");
  return store.use((resident) => {
    const sample = startSample(resident, nodesByType);
    resident.kernels.inducedSubgraph(sample);
    return readSubgraph(resident, sample);
  });
}
