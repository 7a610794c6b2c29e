// Replaces node ids by rows, as torch_sparse's relabel_one_hop does, through the dense node table.
import { List, list } from "../core/list";
import { Ids, record, uninitialized } from "../core/slice";
import { addToAll, prefetch } from "../core/staging";
import { Graph } from "../graph/graph";
import { adoptNodes, clearEntries, enterRows } from "./sample";

/** Table entries that fit the L1 cache together. */
const BLOCK: i32 = 256;

/** Turns each of `ids` into its row in `nodes`, which gains the ids it lacks in the order they are first seen. */
export function relabel(nodeTable: Ids, nodes: List<i32>, ids: Ids, count: i32): void {
  for (let first = 0; first < count; first += BLOCK) {
    const last = min(first + BLOCK, count);
    prefetch(nodeTable, ids.from(first), last - first);
    const data = nodes.reserve(last - first);
    let length = nodes.length;
    for (let i = first; i < last; i++) {
      const node = ids[i];
      const known = nodeTable[node];
      data[length] = node;
      length += i32(known === 0);
      const entry = select<i32>(known, length, known);
      nodeTable[node] = entry;
      ids[i] = entry - 1;
    }
    nodes.length = length;
  }
}

/** The host reads these words in this order. */
@unmanaged
class Columns {
  offsets: Ids;
  rows: Ids;
  edgeIds: Ids;
  nodes: List<i32>;
}

export function relabelOneHop(graph: Graph, relation: i32, ids: Ids, count: i32): Columns {
  const ends = graph.relations[relation];
  const targets = adoptNodes(graph, ends.targetType, ids, count);
  const begins = uninitialized<i32>(count);
  const offsets = uninitialized<i32>(<f64>count + 1);
  let numEdges: i64 = 0;
  offsets[0] = 0;
  for (let i = 0; i < count; i++) {
    begins[i] = graph.runStart(ids[i], relation);
    numEdges += graph.runStart(ids[i], relation + 1) - begins[i];
    offsets[i + 1] = <i32>numEdges;
  }

  const columns = record<Columns>();
  columns.offsets = offsets;
  columns.rows = uninitialized<i32>(<f64>numEdges);
  columns.edgeIds = uninitialized<i32>(<f64>numEdges);
  copyRuns(graph.sources, begins, offsets, count, columns.rows);
  copyRuns(graph.edgeIds, begins, offsets, count, columns.edgeIds);

  const nodes = ends.sourceType === ends.targetType ? targets : list<i32>();
  nodes.reserve(min(<f64>numEdges, <f64>graph.sourcesOf(relation).count) + BLOCK);
  enterRows(graph.nodeTable, nodes);
  relabel(graph.nodeTable, nodes, columns.rows, <i32>numEdges);
  clearEntries(graph.nodeTable, nodes);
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
