import type { Ids } from "../check/arrays.js";
import { checkOptions } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { checkNodesByType } from "../graph/names.js";
import { anyStoreOf } from "../graph/reader.js";
import type { Shape, SomeRelations, SomeTypes } from "../graph/shape.js";
import { subgraphKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";
import { checkExclude, startSample } from "./exclude.js";
import { readSubgraph, type Subgraph, setRoots } from "./subgraph.js";

/** The subgraph with every edge among `nodes`, but for those in `exclude` and their reverses. */
export function inducedSubgraph<S extends Shape>(
  graph: AnyGraph<S>,
  nodes: NoInfer<SomeTypes<S, Ids>>,
  options?: { exclude?: NoInfer<SomeRelations<S, Ids>> | undefined },
): Subgraph<S> {
  const store = anyStoreOf(graph);
  const nodesByType = checkNodesByType(store.layout, nodes, "nodes");
  const excluded = checkExclude(store.layout, checkOptions(options, "options", ["exclude"]).exclude);
  return store.use((call) => {
    const sample = startSample(call, excluded);
    setRoots(call, sample, nodesByType);
    call.kernels(subgraphKernels).inducedSubgraph(sample);
    return readSubgraph(call, call.read(records.Sample, sample)) as Subgraph<S>;
  });
}
