import type { Ids } from "../check/arrays.js";
import { checkOptions } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { type Graph, storeOf } from "../graph/graph.js";
import { checkNodesByType } from "../graph/names.js";
import type { Shape, SomeRelations, SomeTypes } from "../graph/shape.js";
import { checkExclude, excludeEdges } from "./exclude.js";
import { planFromRoots, readSubgraph, type Subgraph } from "./subgraph.js";

/** The subgraph with every edge among `nodes`, but for those in `exclude` and their reverses. */
export function inducedSubgraph<S extends Shape>(
  graph: Graph<S>,
  nodes: NoInfer<SomeTypes<S, Ids>>,
  options?: { exclude?: NoInfer<SomeRelations<S, Ids>> | undefined },
): Subgraph<S> {
  const store = storeOf(graph);
  const nodesByType = checkNodesByType(store.layout, nodes, "nodes");
  const excluded = checkExclude(store.layout, checkOptions(options, "options", ["exclude"]).exclude);
  return store.run(
    planFromRoots(nodesByType, (call, sample) => {
      excludeEdges(call, sample, excluded);
      call.kernels.inducedSubgraph(sample);
      return readSubgraph(call, call.read(records.Sample, sample)) as Subgraph<S>;
    }),
  );
}
