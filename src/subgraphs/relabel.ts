import { checkIds, checkLength, checkTypedArray, type Ids, newArray, type TypedArray } from "../check/arrays.js";
import { checkFlag, checkOptions } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { give, plural, refusal } from "../errors.js";
import { findRelation, idRange } from "../graph/names.js";
import { anyStoreOf } from "../graph/reader.js";
import type { RelationName, Shape } from "../graph/shape.js";
import { subgraphKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";
import { gatherRows } from "../tensors.js";

export interface RelabelOptions<S extends Shape = Shape, Values extends TypedArray = TypedArray> {
  /** Leaves out the empty columns of new nodes. Needed between two node types. */
  bipartite?: boolean | undefined;
  /** Any typed array by edge id, to be gathered along with the edges. */
  values?: Values | undefined;
  /** Needed when the graph has several. */
  relation?: RelationName<S> | undefined;
}

export interface Relabelled<Values extends TypedArray = TypedArray> {
  indptr: Int32Array;
  /** Positions in `nodes`. */
  indices: Int32Array;
  edgeIds: Int32Array;
  nodes: Int32Array;
  values?: Values;
}

/** The whole columns of `nodes`, renumbered: those nodes come first, then their neighbours as first seen. */
export function relabelOneHop<S extends Shape, Values extends TypedArray>(
  graph: AnyGraph<S>,
  nodes: Ids,
  options: RelabelOptions<NoInfer<S>, Values> & { values: Values },
): Required<Relabelled<Values>>;
export function relabelOneHop<S extends Shape>(
  graph: AnyGraph<S>,
  nodes: Ids,
  options?: RelabelOptions<NoInfer<S>>,
): Relabelled;
export function relabelOneHop(graph: unknown, nodes: unknown, options?: unknown): Relabelled {
  const store = anyStoreOf(graph);
  const given = checkOptions(options, "options", ["bipartite", "values", "relation"]);
  const relation = findRelation(store.layout, given.relation);
  const bipartite = checkFlag(given.bipartite, "bipartite");
  if (!bipartite && relation.source !== relation.target)
    throw refusal(
      `${relation.name} joins two node types, so it needs bipartite: true`,
      "relation",
      give("bipartite", true),
    );
  const targets = checkIds(nodes, "nodes", idRange(store.layout, relation.target));
  const values = given.values === undefined ? undefined : checkTypedArray(given.values, "values");
  if (values)
    checkLength(
      values,
      "values",
      relation.idLimit,
      `must have a value for each of ${plural(relation.idLimit, "edge id")}`,
    );

  const result = store.use((call): Relabelled => {
    const found = call
      .kernels(subgraphKernels)
      .relabelOneHop(call.graph, relation.index, call.copyIn(targets), targets.length);
    const { numEdges, offsets, rows, edgeIds, nodes: nodeList } = call.read(records.RelabelledColumns, found);
    const allNodes = call.copyList(Int32Array, nodeList);
    const indptr = newArray(Int32Array, (bipartite ? targets : allNodes).length + 1, "indptr").fill(numEdges);
    indptr.set(call.view(Int32Array, offsets, targets.length));
    return {
      indptr,
      indices: call.copyOut(Int32Array, rows, numEdges),
      edgeIds: call.copyOut(Int32Array, edgeIds, numEdges),
      nodes: allNodes,
    };
  });
  return values ? { ...result, values: gatherRows(values, 1, result.edgeIds) } : result;
}
