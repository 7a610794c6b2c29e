// A shortest path, searched from both ends: Pohl, "Bi-directional Search" (1971).
import { List, list } from "../engine/list";
import { Ids, record } from "../engine/slice";
import { Graph, NONE, Values } from "../graph/graph";
import { clearEntries } from "../graph/node-table";
import { OutEdges } from "../graph/out-edges";
import { Explorer, IN, OUT, PathTree } from "./search";

@unmanaged
class PathQuery {
  // Global ids.
  from: Ids;
  numFrom: i32;
  to: Ids;
  numTo: i32;
  edges: OutEdges;
  lengths: Values;
  isUndirected: bool;
  maxHops: i32;
}

@unmanaged
class Path {
  /** Global ids. Empty if there is no path. */
  nodes: List<i32>;
  // By step.
  ids: List<i32>;
  relations: List<i32>;
  cost: f64;
}

/** The search from one end. */
@unmanaged
class Side {
  tree: PathTree;
  ways: i32;
  other: Side;
  /** Without lengths: the entries in the order they were reached, and the first whose edges are still to be followed. */
  queue: List<i32>;
  next: i32;

  static create(ways: i32): Side {
    const side = record<Side>();
    side.tree = PathTree.create();
    side.queue = list<i32>();
    side.ways = ways;
    return side;
  }
}

@unmanaged
class PathSearch {
  explorer: Explorer;
  hasLengths: bool;
  /** The entry at which the shortest path so far passes from one side to the other, and that path's length. */
  meeting: i32;
  shortest: f64;

  start(side: Side, nodes: Ids, count: i32): void {
    for (let i = 0; i < count; i++) {
      if (this.explorer.graph.isRemoved(nodes[i])) continue;
      const entry = this.explorer.entryOf(nodes[i]);
      this.cover(side);
      this.reach(side, entry, 0, NONE);
    }
  }

  /** A level at a time, of the side whose level is smaller. The first meeting is then the best. */
  searchByLevels(side: Side, maxHops: i32): void {
    for (let hops = 0; hops < maxHops && this.meeting === NONE; hops++) {
      if (side.queue.length - side.next > side.other.queue.length - side.other.next) side = side.other;
      if (side.next === side.queue.length) return;
      for (const end = side.queue.length; side.next < end && this.meeting === NONE; side.next++)
        this.follow(side, side.queue.data[side.next]);
    }
  }

  searchByLengths(side: Side): void {
    while (side.tree.heap.leastKey + side.other.tree.heap.leastKey < this.shortest) {
      if (side.tree.heap.length > side.other.tree.heap.length) side = side.other;
      const distance = side.tree.heap.leastKey;
      const entry = side.tree.heap.pop();
      if (distance === side.tree.distances.data[entry]) this.follow(side, entry);
    }
  }

  private follow(side: Side, entry: i32): void {
    const explorer = this.explorer;
    const distance = side.tree.distances.data[entry];
    explorer.listAround(entry, side.ways);
    this.cover(side);
    for (let i = 0; i < explorer.around.length; i++)
      this.reach(side, explorer.around.data[i], distance + explorer.lengthAt(i), entry);
  }

  private cover(side: Side): void {
    side.tree.cover(this.explorer.nodes.length);
    side.other.tree.cover(this.explorer.nodes.length);
  }

  @inline private reach(side: Side, entry: i32, distance: f64, parent: i32): void {
    if (!side.tree.reach(entry, distance, parent)) return;
    if (this.hasLengths) side.tree.heap.push(distance, entry);
    else side.queue.push(entry);
    const total = distance + side.other.tree.distances.data[entry];
    if (!(total < this.shortest)) return;
    this.shortest = total;
    this.meeting = entry;
  }
}

export function findPath(graph: Graph, query: PathQuery): Path {
  const explorer = Explorer.create(graph, query.edges, query.lengths);
  const forward = Side.create(query.isUndirected ? OUT | IN : OUT);
  const backward = Side.create(query.isUndirected ? OUT | IN : IN);
  forward.other = backward;
  backward.other = forward;
  const search = record<PathSearch>();
  search.explorer = explorer;
  search.hasLengths = query.lengths.exists;
  search.meeting = NONE;
  search.shortest = Infinity;
  search.start(forward, query.from, query.numFrom);
  search.start(backward, query.to, query.numTo);
  if (search.hasLengths) search.searchByLengths(forward);
  else search.searchByLevels(forward, query.maxHops);
  clearEntries(graph.nodeTable, explorer.nodes);

  // The first half is turned round, so that the whole path leads on from its start.
  const next = backward.tree.parents.data;
  let entry = search.meeting;
  for (; entry !== NONE && forward.tree.parents.data[entry] !== NONE; entry = forward.tree.parents.data[entry])
    next[forward.tree.parents.data[entry]] = entry;
  const path = record<Path>();
  path.nodes = list<i32>();
  path.ids = list<i32>();
  path.relations = list<i32>();
  for (; entry !== NONE; entry = next[entry]) {
    path.nodes.push(explorer.nodes.data[entry]);
    if (next[entry] === NONE) break;
    explorer.findEdge(entry, next[entry], forward.ways);
    path.ids.push(graph.edgeIds[explorer.position]);
    path.relations.push(explorer.relation);
    path.cost += explorer.length;
  }
  return path;
}
