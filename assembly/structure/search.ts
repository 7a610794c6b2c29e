// What searches for paths share. A node that a search has met has an entry, which the node table holds plus one, so a
// search costs what it explores.
import { Heap } from "../core/heap";
import { indexOf } from "../core/search";
import { List, list } from "../engine/list";
import { record } from "../engine/slice";
import { Graph, NONE, Values } from "../graph/graph";
import { relabel } from "../graph/node-table";
import { OutEdges } from "../graph/out-edges";
import { Runs } from "../graph/runs";

/** The edges to follow from a node. The two may be combined. */
export const OUT: i32 = 1;
export const IN: i32 = 2;

@unmanaged
export class Explorer {
  graph: Graph;
  /** By entry. */
  nodes: List<i32>;
  /** What `listAround` found: entries, and the lengths of the edges to them. */
  around: List<i32>;
  lengths: List<f64>;
  // What `findEdge` found.
  relation: i32;
  position: i32;
  length: f64;
  isTurned: bool;
  /** Of all relations. Absent if the graph holds its own. */
  private edges: OutEdges;
  /** Without them, every edge has length 1. */
  private values: Values;
  private runs: Runs;

  static create(graph: Graph, edges: OutEdges, values: Values): Explorer {
    const explorer = record<Explorer>();
    explorer.graph = graph;
    explorer.edges = edges;
    explorer.values = values;
    explorer.nodes = list<i32>();
    explorer.around = list<i32>();
    explorer.lengths = list<f64>();
    explorer.runs = Runs.create();
    return explorer;
  }

  entryOf(node: i32): i32 {
    if (this.graph.nodeTable[node] === 0) {
      this.nodes.push(node);
      this.graph.nodeTable[node] = this.nodes.length;
    }
    return this.graph.nodeTable[node] - 1;
  }

  listAround(entry: i32, ways: i32): void {
    const graph = this.graph;
    const runs = this.runs;
    const node = this.nodes.data[entry];
    const around = this.around;
    around.length = this.lengths.length = 0;
    for (let way = OUT; way <= IN; way++) {
      if ((ways & way) === 0) continue;
      const isIndexed = way === OUT && this.edges.exists;
      runs.clear();
      if (isIndexed) runs.push(NONE, this.edges.begin(node), this.edges.end(node));
      else if (way === OUT) runs.pushOutRuns(graph, node);
      else runs.listColumn(graph, node);
      for (let i = 0; i < runs.length; i++) {
        const count = runs[i].end - runs[i].begin;
        const others = (isIndexed ? this.edges.targets : graph.sources).from(runs[i].begin);
        around.reserve(count).from(around.length).copyFrom(others, count);
        around.length += count;
        for (let slot = runs[i].begin; this.values.exists && slot < runs[i].end; slot++)
          this.lengths.push(this.values.at(isIndexed ? this.edges.positionOf(slot) : slot));
      }
    }
    relabel(graph.nodeTable, this.nodes, around.data, around.length);
  }

  @inline lengthAt(i: i32): f64 {
    return this.values.exists ? this.lengths.data[i] : 1;
  }

  /** The shortest edge from one entry to another or, with `IN`, either way. Of equals, it is the first. */
  findEdge(from: i32, to: i32, ways: i32): void {
    const graph = this.graph;
    const runs = this.runs;
    this.length = Infinity;
    for (let way = OUT; way <= ways && way <= IN; way++) {
      const source = this.nodes.data[way === OUT ? from : to];
      runs.listColumn(graph, this.nodes.data[way === OUT ? to : from]);
      for (let i = 0; i < runs.length; i++) {
        const end = runs[i].end;
        let at = indexOf(graph.sources, runs[i].begin, end, source);
        for (; at < end; at = indexOf(graph.sources, at + 1, end, source)) {
          const length = this.values.exists ? this.values.at(at) : 1;
          if (!(length < this.length)) continue;
          this.relation = runs[i].row;
          this.position = at;
          this.length = length;
          this.isTurned = way === IN;
          if (!this.values.exists) return;
        }
      }
    }
  }
}

/** The shortest paths found so far from some entries, by Dijkstra's algorithm (1959) or level by level. */
@unmanaged
export class PathTree {
  // By entry.
  distances: List<f64>;
  parents: List<i32>;
  /** Entries whose edges are still to be followed, by distance. One may be there again at a distance since bettered. */
  heap: Heap;

  static create(): PathTree {
    const tree = record<PathTree>();
    tree.distances = list<f64>();
    tree.parents = list<i32>();
    tree.heap = Heap.create();
    return tree;
  }

  /** Makes room for `count` entries. */
  cover(count: i32): void {
    const distances = this.distances.reserve(count - this.distances.length);
    this.parents.reserve(count - this.parents.length);
    for (let entry = this.distances.length; entry < count; entry++) distances[entry] = Infinity;
    this.distances.length = this.parents.length = count;
  }

  /** Returns whether this is the shortest way to the entry so far. */
  @inline reach(entry: i32, distance: f64, parent: i32): bool {
    if (!(distance < this.distances.data[entry])) return false;
    this.distances.data[entry] = distance;
    this.parents.data[entry] = parent;
    return true;
  }
}
