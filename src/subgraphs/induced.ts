import type { Ids } from "../check/arrays.js";
import * as records from "../engine/boundary.js";
import { type Graph, storeOf } from "../graph/graph.js";
import { checkNodesByType } from "../graph/names.js";
import { runIndex } from "../graph/run-index.js";
import type { Shape, SomeTypes } from "../graph/shape.js";
import { plan } from "../graph/store.js";
import { readSubgraph, type Subgraph, startSample } from "./subgraph.js";

/** The subgraph with every edge among `nodes`. */
export function inducedSubgraph<S extends Shape>(graph: Graph<S>, nodes: NoInfer<SomeTypes<S, Ids>>): Subgraph<S> {
  const store = storeOf(graph);
  const nodesByType = checkNodesByType(store.layout, nodes, "nodes");
  return store.run(
    plan(runIndex, (call, runs) => {
      const sample = startSample(call, runs, nodesByType);
      call.kernels.inducedSubgraph(sample);
      return readSubgraph(call, call.read(records.Sample, sample)) as Subgraph<S>;
    }),
  );
}
