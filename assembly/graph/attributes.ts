// Moves an edge attribute between the order of edge ids, which callers use, and that of positions, which the graph
// stores. The values by id pass through a window, so that they are never in linear memory whole.
import { Bitset } from "../core/bitset";
import { Table } from "../engine/list";
import { Ids, uninitialized } from "../engine/slice";
import { EdgeCursor } from "./edge-cursor";
import { Graph, NONE, Values } from "./graph";

/** Positions that are sifted at a time. */
const BLOCK: i32 = 2048;

/** The edge ids of one relation that the window holds. */
@unmanaged
export class IdSpan {
  firstId: i32;
  count: i32;
  /** The place in the window of `firstId`'s value. */
  firstPlace: i32;
}

/** Stores the window's values at their edges' positions. `spans` goes by relation. */
export function storeById(graph: Graph, stored: Values, window: Values, spans: Table<IdSpan>): void {
  const work = uninitialized<i32>(2 * BLOCK);
  for (let first = 0; first < graph.numEdges; first += BLOCK)
    storeStretch(graph, stored, window, spans, work, first, first + min(BLOCK, graph.numEdges - first));
}

function storeStretch(
  graph: Graph,
  stored: Values,
  window: Values,
  spans: Table<IdSpan>,
  work: Ids,
  first: i32,
  last: i32,
): void {
  const edgeIds = graph.edgeIds;
  const relationOf = graph.relationOf;
  const positions = work;
  const places = work.from(BLOCK);
  let count = 0;
  for (let at = first; at < last; at++) {
    const span = spans[relationOf.exists ? <i32>relationOf[at] : 0];
    const offset = edgeIds[at] - span.firstId;
    positions[count] = at;
    places[count] = span.firstPlace + offset;
    count += i32(<u32>offset < <u32>span.count);
  }
  for (let i = 0; i < count; i++) stored.set(positions[i], window.at(places[i]));
}

/**
 * Writes the values of the cursor's latest `count` edges to the window, and adds their places to `seen`. Returns an id
 * whose edges differ in value, or NONE.
 */
export function loadById(
  cursor: EdgeCursor,
  count: i32,
  stored: Values,
  window: Values,
  span: IdSpan,
  seen: Bitset,
): i32 {
  for (let i = 0; i < count; i++) {
    const offset = cursor.ids[i] - span.firstId;
    if (<u32>offset >= <u32>span.count) continue;
    const value = stored.at(cursor.positions[i]);
    const earlier = window.at(span.firstPlace + offset);
    if (seen.at(offset) && earlier !== value && !(isNaN(earlier) && isNaN(value))) return cursor.ids[i];
    seen.add(offset);
    window.set(span.firstPlace + offset, value);
  }
  return NONE;
}
