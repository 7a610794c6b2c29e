// Goes through one relation's edges a block at a time, so that listing them takes no room beside the graph.
import { addToAll, fillAscending, gather } from "../core/staging";
import { Table } from "../engine/list";
import { Ids, record, uninitialized } from "../engine/slice";
import { EdgeLists, ListedEdge } from "./edge-lists";
import { Graph } from "./graph";

/** Edges whose four arrays fit the L2 cache together. */
const BLOCK: i32 = 4096;

@unmanaged
export class EdgeCursor {
  // Of the latest block. Node ids count within their types.
  positions: Ids;
  src: Ids;
  dst: Ids;
  ids: Ids;

  private graph: Graph;
  private relation: i32;
  /** Absent unless the relation's edges are listed. */
  private listed: Table<ListedEdge>;
  private numRead: i32;
  /** The target being read, and what is left of its run. */
  private node: i32;
  private at: i32;
  private end: i32;

  static create(graph: Graph, relation: i32, lists: EdgeLists): EdgeCursor {
    const cursor = record<EdgeCursor>();
    const capacity = min(BLOCK, graph.relations[relation].numEdges);
    cursor.positions = uninitialized<i32>(capacity);
    cursor.src = uninitialized<i32>(capacity);
    cursor.dst = uninitialized<i32>(capacity);
    cursor.ids = uninitialized<i32>(capacity);
    cursor.graph = graph;
    cursor.relation = relation;
    cursor.node = graph.targetsOf(relation).start - 1;
    if (lists.exists) cursor.listed = lists[relation];
    return cursor;
  }

  /** Returns the size of the next block, which is 0 after the last. */
  advance(): i32 {
    const graph = this.graph;
    const count = min(BLOCK, graph.relations[this.relation].numEdges - this.numRead);
    if (this.listed.exists) this.readList(count);
    else this.searchColumns(count);
    this.numRead += count;
    addToAll(this.src, count, -graph.sourcesOf(this.relation).start);
    addToAll(this.dst, count, -graph.targetsOf(this.relation).start);
    return count;
  }

  private readList(count: i32): void {
    const edges = this.listed.from(this.numRead);
    for (let i = 0; i < count; i++) {
      this.positions[i] = edges[i].position;
      this.src[i] = edges[i].source;
      this.dst[i] = edges[i].target;
      this.ids[i] = edges[i].id;
    }
  }

  private searchColumns(count: i32): void {
    let node = this.node;
    let at = this.at;
    let end = this.end;
    for (let found = 0; found < count; ) {
      while (at === end) {
        node++;
        at = this.graph.runBegin(node, this.relation);
        end = this.graph.runEnd(node, this.relation);
      }
      const size = min(end - at, count - found);
      fillAscending(this.positions.from(found), size, at);
      for (let i = 0; i < size; i += 4) v128.store(this.dst.address(found + i), i32x4.splat(node));
      at += size;
      found += size;
    }
    this.node = node;
    this.at = at;
    this.end = end;
    gather(this.graph.sources, this.positions, count, this.src);
    gather(this.graph.edgeIds, this.positions, count, this.ids);
  }
}

/** `lists` is absent unless the relation is rare, and may be even then. */
export function createEdgeCursor(graph: Graph, relation: i32, lists: EdgeLists): EdgeCursor {
  return EdgeCursor.create(graph, relation, lists);
}

export function advanceEdgeCursor(cursor: EdgeCursor): i32 {
  return cursor.advance();
}
