// Whole columns with their sources renumbered, as torch_sparse's relabel_one_hop gives them.

import { addToAll, prefetch } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids, record, uninitialized } from "../engine/slice";
import { Graph } from "../graph/graph";
import { adoptNodes, clearType, enterRows, RELABEL_BLOCK, relabel } from "../graph/node-table";

/** Runs whose first cache lines fit the L1 cache together. */
const BLOCK: i32 = 256;

@unmanaged
class RelabelledColumns {
  numEdges: i32;
  offsets: Ids;
  rows: Ids;
  edgeIds: Ids;
  nodes: List<i32>;
}

export function relabelOneHop(graph: Graph, relation: i32, ids: Ids, count: i32): RelabelledColumns {
  const ends = graph.relations[relation];
  const targets = adoptNodes(graph, ends.targetType, ids, count);
  const begins = uninitialized<i32>(count);
  const offsets = uninitialized<i32>(<f64>count + 1);
  let numEdges: i64 = 0;
  offsets[0] = 0;
  for (let i = 0; i < count; i++) {
    if (i % BLOCK === 0) graph.prefetchBounds(ids.from(i), min(BLOCK, count - i));
    begins[i] = graph.runBegin(ids[i], relation);
    numEdges += graph.runEnd(ids[i], relation) - begins[i];
    offsets[i + 1] = <i32>numEdges;
  }

  const columns = record<RelabelledColumns>();
  columns.numEdges = <i32>numEdges;
  columns.offsets = offsets;
  columns.rows = uninitialized<i32>(<f64>numEdges);
  columns.edgeIds = uninitialized<i32>(<f64>numEdges);
  copyRuns(graph.sources, begins, offsets, count, columns.rows);
  copyRuns(graph.edgeIds, begins, offsets, count, columns.edgeIds);

  const nodes = ends.sourceType === ends.targetType ? targets : list<i32>();
  nodes.reserve(min(<f64>numEdges, <f64>graph.sourcesOf(relation).count) + RELABEL_BLOCK);
  enterRows(graph.nodeTable, nodes);
  relabel(graph.nodeTable, nodes, columns.rows, <i32>numEdges);
  clearType(graph, ends.sourceType, nodes);
  addToAll(nodes.data, nodes.length, -graph.sourcesOf(relation).start);
  columns.nodes = nodes;
  return columns;
}

/** Copies whole vectors: what spills past a run is overwritten by the next, or lands in spare bytes. */
function copyRuns(values: Ids, begins: Ids, offsets: Ids, count: i32, out: Ids): void {
  for (let first = 0; first < count; first += BLOCK) {
    const last = min(first + BLOCK, count);
    prefetch(values, begins.from(first), last - first);
    for (let i = first; i < last; i++) {
      const source = values.from(begins[i] - offsets[i]);
      for (let at = offsets[i], end = offsets[i + 1]; at < end; at += 4) {
        v128.store(out.address(at), v128.load(source.address(at)));
      }
    }
  }
}
