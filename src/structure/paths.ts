// Shortest paths, and the trees that join several nodes.
import type { Ids } from "../check/arrays.js";
import { checkFlag, checkLimit, checkOptions, INT32_MAX } from "../check/values.js";
import * as records from "../engine/boundary.js";
import { ABSENT, type Address } from "../engine/records.js";
import { badValue, invalid } from "../errors.js";
import type { GraphCall } from "../graph/graph-call.js";
import type { EdgeAttribute, Layout, NodeType } from "../graph/layout.js";
import { checkNodesByType, findEdgeAttribute } from "../graph/names.js";
import { allOutEdges } from "../graph/out-edges.js";
import { anyStoreOf } from "../graph/reader.js";
import type { Shape, SomeTypes } from "../graph/shape.js";
import { weightsByRelation, weightsIndex } from "../graph/weights.js";
import { structureKernels, subgraphKernels } from "../kernels.js";
import type { AnyGraph } from "../live/live-graph.js";
import { readSubgraph, type Subgraph, setRoots } from "../subgraphs/subgraph.js";

export interface PathOptions {
  /** An edge attribute that every relation has. Without it, each edge has length 1. */
  lengths?: string | undefined;
  /** Follows edges against their direction too. */
  undirected?: boolean | undefined;
  /** The most steps. It goes only without `lengths`. */
  maxHops?: number | undefined;
}

export type Path<S extends Shape = Shape> = {
  nodes: Int32Array;
  /** Each step's edge. */
  ids: Int32Array;
  cost: number;
} & (S["heterogeneous"] extends true
  ? { types: S["nodeType"][]; relations: S["relation"][] }
  : { types?: S["nodeType"][]; relations?: S["relation"][] });

function checkLengths(layout: Layout, given: unknown): EdgeAttribute | undefined {
  if (given === undefined) return undefined;
  const attribute = findEdgeAttribute(layout, given, "lengths");
  const lacking = layout.relations.find(({ index }) => !attribute.relations.has(index));
  if (lacking) throw badValue("lengths", given, `${lacking.name} has no such attribute`);
  return attribute;
}

/** What a search needs: the graph's out-edges, and lengths that have been checked. */
function prepare(call: GraphCall, lengths: EdgeAttribute | undefined): [Address<"OutEdges">, Address<"Values">] {
  const { layout } = call;
  layout.relations.forEach(weightsByRelation(call, lengths, call.find(weightsIndex(lengths, "lengths")), "lengths"));
  return [call.find(allOutEdges(layout, lengths !== undefined)), call.writeValues(lengths?.values)];
}

const checkGlobalIds = (layout: Layout, nodes: unknown, name: string): Int32Array =>
  Int32Array.from(
    checkNodesByType(layout, nodes, name).flatMap((ids, type) =>
      Array.from(ids ?? [], (id) => layout.types[type].start + id),
    ),
  );

/** A shortest path along out-edges from any node of `from` to any of `to`, or null if there is none. */
export function findPath<S extends Shape>(
  graph: AnyGraph<S>,
  from: NoInfer<SomeTypes<S, Ids>>,
  to: NoInfer<SomeTypes<S, Ids>>,
  options?: PathOptions,
): Path<S> | null;
export function findPath(graph: unknown, from: unknown, to: unknown, options?: unknown): Path | null {
  const store = anyStoreOf(graph);
  const { layout } = store;
  const [starts, ends] = [checkGlobalIds(layout, from, "from"), checkGlobalIds(layout, to, "to")];
  const given = checkOptions(options, "options", ["lengths", "undirected", "maxHops"]);
  const attribute = checkLengths(layout, given.lengths);
  const isUndirected = checkFlag(given.undirected, "undirected");
  const maxHops = given.maxHops === undefined ? INT32_MAX : checkLimit(given.maxHops, "maxHops");
  if (attribute && given.maxHops !== undefined) throw invalid("maxHops", "is given, but goes only without lengths");

  return store.use((call) => {
    const [edges, lengths] = prepare(call, attribute);
    const query = call.write(records.PathQuery, {
      from: call.copyIn(starts),
      numFrom: starts.length,
      to: call.copyIn(ends),
      numTo: ends.length,
      edges,
      lengths,
      isUndirected,
      maxHops,
    });
    const found = call.read(records.Path, call.kernels(structureKernels).findPath(call.graph, query));
    const [globals, ids, relations] = [found.nodes, found.ids, found.relations].map((list) =>
      call.copyList(Int32Array, list),
    );
    if (globals.length === 0) return null;
    const types = Array.from(globals, (node) => layout.types.findLast(({ start }) => start <= node) as NodeType);
    const path = { nodes: globals.map((node, i) => node - types[i].start), ids, cost: found.cost };
    if (!layout.schema.heterogeneous) return path;
    return {
      ...path,
      types: types.map(({ name }) => name),
      relations: Array.from(relations, (index) => layout.relations[index].name),
    };
  });
}

/** The nodes, and then those of a tree that joins them, whatever its edges' direction. It is at most twice the shortest. */
export function connectNodes<S extends Shape>(
  graph: AnyGraph<S>,
  nodes: NoInfer<SomeTypes<S, Ids>>,
  options?: Pick<PathOptions, "lengths">,
): Subgraph<S> {
  const store = anyStoreOf(graph);
  const terminals = checkNodesByType(store.layout, nodes, "nodes");
  const attribute = checkLengths(store.layout, checkOptions(options, "options", ["lengths"]).lengths);
  return store.use((call) => {
    const sample = call.kernels(subgraphKernels).createSample(call.graph, ABSENT, false);
    setRoots(call, sample, terminals);
    call.kernels(structureKernels).connectNodes(sample, ...prepare(call, attribute));
    return readSubgraph(call, call.read(records.Sample, sample)) as Subgraph<S>;
  });
}
