// A lazy index of where each relation's edges begin within a column, which saves a search for them. It has an
// entry per node and relation, so it is kept only for types where that is small.

import { Table, table } from "../engine/list";
import { Ids, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph } from "./graph";

/** With this many edges for each of its entries, the index adds at most three tenths to them. */
const FEWEST_EDGES_PER_ENTRY: f64 = 2;

@unmanaged
export class TypeRuns {
  /** Those that point at the type, ascending. */
  relations: Ids;
  numRelations: i32;
  /** Node v's run in `relations[j]` has its bounds at [v * stride + j]. Both arrays may be absent. */
  begins: Ids;
  ends: Ids;
  stride: i32;
}

/** By type. */
export type RunIndex = Table<TypeRuns>;

/** Without `hasRoom`, only the types that need no entries of their own are covered. */
export function allocateRunIndex(graph: Graph, hasRoom: bool): RunIndex {
  const index = table<TypeRuns>(graph.numTypes);
  for (let relation = 0; relation < graph.numRelations; relation++)
    index[graph.relations[relation].targetType].numRelations++;
  for (let type = 0; type < graph.numTypes; type++) {
    const runs = index[type];
    const nodes = graph.types[type];
    if (runs.numRelations <= 1) {
      runs.begins = graph.begins;
      runs.ends = graph.ends;
      runs.stride = 1;
    } else if (
      hasRoom &&
      graph.searchesColumns(type) &&
      <f64>nodes.count * runs.numRelations * FEWEST_EDGES_PER_ENTRY <= nodes.numEdges
    ) {
      // Each node has an entry for its column's end, so that it does not depend on where the next column lies.
      runs.stride = runs.numRelations + 1;
      runs.begins = uninitialized<i32>(<f64>nodes.count * runs.stride).from(-nodes.start * runs.stride);
      runs.ends = runs.begins.from(1);
    }
    runs.relations = uninitialized<i32>(runs.numRelations);
    runs.numRelations = 0;
  }
  for (let relation = 0; relation < graph.numRelations; relation++) {
    const runs = index[graph.relations[relation].targetType];
    runs.relations[runs.numRelations] = relation;
    runs.numRelations++;
  }
  return index;
}

export function fillRunIndex(graph: Graph, index: RunIndex): void {
  for (let type = 0; type < graph.numTypes; type++) {
    if (!index[type].begins.exists || index[type].numRelations <= 1) continue;
    const nodes = graph.types[type];
    for (let first = nodes.start; first < nodes.end; first += STRETCH)
      findRunsStretch(graph, index[type], first, min(first + STRETCH, nodes.end));
  }
}

function findRunsStretch(graph: Graph, runs: TypeRuns, first: i32, last: i32): void {
  const relations = runs.relations;
  const numRelations = runs.numRelations;
  for (let node = first; node < last; node++) {
    const bounds = runs.begins.from(node * runs.stride);
    const end = graph.ends[node];
    bounds[0] = graph.begins[node];
    for (let j = 1; j < numRelations; j++) bounds[j] = graph.lowerBound(bounds[j - 1], end, relations[j]);
    bounds[numRelations] = end;
  }
}
