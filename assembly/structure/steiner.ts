// Mehlhorn, "A faster approximation algorithm for the Steiner problem in graphs" (1988). Each node falls to its nearest
// terminal, and the edges between those regions are the bridges of a minimum spanning tree of the terminals. Regions and
// tree grow together here, so the search ends as soon as the terminals are joined.
import { List, list } from "../engine/list";
import { record } from "../engine/slice";
import { NONE, Values } from "../graph/graph";
import { clearEntries } from "../graph/node-table";
import { OutEdges } from "../graph/out-edges";
import { Sample } from "../subgraphs/sample";
import { rootOf } from "./components";
import { Explorer, IN, OUT, PathTree } from "./search";

@unmanaged
class Connector {
  sample: Sample;
  explorer: Explorer;
  /** Its heap also has bridges, as the complements of their places, at half the length of the paths that they complete. */
  tree: PathTree;
  /** Pairs of entries. */
  bridges: List<i32>;
  // By entry.
  /** Its terminal plus one, once its distance is final. Terminals are the first entries. */
  terminals: List<i32>;
  /** Its row in the sample plus one, once it is in the tree. */
  rows: List<i32>;
  /** By terminal, for union and find. */
  joined: List<i32>;

  settle(entry: i32): void {
    const explorer = this.explorer;
    const tree = this.tree;
    const distance = tree.distances.data[entry];
    const parent = tree.parents.data[entry];
    explorer.listAround(entry, OUT | IN);
    tree.cover(explorer.nodes.length);
    this.rows.extendTo(explorer.nodes.length);
    const terminals = this.terminals.extendTo(explorer.nodes.length);
    terminals[entry] = parent === NONE ? entry + 1 : terminals[parent];
    for (let i = 0; i < explorer.around.length; i++) {
      const other = explorer.around.data[i];
      const further = distance + explorer.lengthAt(i);
      if (tree.reach(other, further, entry)) tree.heap.push(further, other);
      if (terminals[other] === 0 || further === Infinity || this.groupOf(other) === this.groupOf(entry)) continue;
      tree.heap.push(further / 2 + tree.distances.data[other] / 2, ~this.bridges.length);
      this.bridges.push(entry);
      this.bridges.push(other);
    }
  }

  /** Adds a bridge and the paths from it to its two terminals, unless those are joined already. Returns whether it did. */
  cross(from: i32, to: i32): bool {
    if (this.groupOf(from) === this.groupOf(to)) return false;
    this.joined.data[this.groupOf(from)] = this.groupOf(to);
    this.addBranch(from);
    this.addBranch(to);
    this.addEdge(from, to);
    return true;
  }

  private groupOf(entry: i32): i32 {
    return rootOf(this.joined.data, this.terminals.data[entry] - 1);
  }

  private addBranch(first: i32): void {
    const parents = this.tree.parents.data;
    let last = first;
    for (; this.rows.data[last] === 0; last = parents[last]) {
      const node = this.explorer.nodes.data[last];
      const nodes = this.sample.nodes[this.sample.graph.typeOf(node)];
      nodes.push(node);
      this.rows.data[last] = nodes.length;
    }
    for (let entry = first; entry !== last; entry = parents[entry]) this.addEdge(entry, parents[entry]);
  }

  /** As it was given, and so never as its generated reverse. */
  private addEdge(from: i32, to: i32): void {
    const sample = this.sample;
    const explorer = this.explorer;
    explorer.findEdge(from, to, OUT | IN);
    const isGenerated = sample.graph.isGenerated(explorer.relation);
    const relation = isGenerated ? sample.graph.relations[explorer.relation].mirror : explorer.relation;
    sample.src[relation].push(this.rows.data[explorer.isTurned === isGenerated ? from : to] - 1);
    sample.dst[relation].push(this.rows.data[explorer.isTurned === isGenerated ? to : from] - 1);
    sample.ids[relation].push(sample.graph.edgeIds[explorer.position]);
  }
}

/** The sample's roots are the terminals. */
export function connectNodes(sample: Sample, edges: OutEdges, lengths: Values): void {
  const graph = sample.graph;
  const connector = record<Connector>();
  const explorer = Explorer.create(graph, edges, lengths);
  const tree = PathTree.create();
  connector.sample = sample;
  connector.explorer = explorer;
  connector.tree = tree;
  connector.bridges = list<i32>();
  connector.terminals = list<i32>();
  connector.rows = list<i32>();
  connector.joined = list<i32>();
  let numApart = 0;
  for (let type = 0; type < graph.numTypes; type++) {
    for (let row = 0; row < sample.nodes[type].length; row++) {
      const node = sample.nodes[type].data[row];
      const entry = explorer.entryOf(node);
      tree.cover(explorer.nodes.length);
      const rows = connector.rows.extendTo(explorer.nodes.length);
      rows[entry] = row + 1;
      if (!tree.reach(entry, 0, NONE)) continue;
      tree.heap.push(0, entry);
      connector.joined.push(entry);
      numApart += i32(!graph.isRemoved(node));
    }
  }
  sample.endHop();

  while (numApart > 1 && tree.heap.length > 0) {
    const distance = tree.heap.leastKey;
    const item = tree.heap.pop();
    if (item < 0) numApart -= i32(connector.cross(connector.bridges.data[~item], connector.bridges.data[~item + 1]));
    else if (distance === tree.distances.data[item]) connector.settle(item);
  }
  clearEntries(graph.nodeTable, explorer.nodes);
  sample.endHop();
  sample.finish();
}
