// Gives each root nodes of its own. A hop's edges are picked for all roots together, and are then relabelled root
// by root through the one node table. A hop's nodes are in order of root, and so are the edges into them.
import { lowerBound } from "../core/search";
import { List, list } from "../engine/list";
import { Ids, record, uninitialized } from "../engine/slice";
import { clearEntries, relabel } from "../graph/node-table";
import { Sample } from "../subgraphs/sample";

@unmanaged
export class DisjointRelabeller {
  sample: Sample;
  numRoots: i32;
  /** At [type * numHops + hop]: the next row of that hop. */
  nodeCursors: Ids;
  numHops: i32;
  /** At [relation * numHops + hop]: the next edge into a row of that hop. */
  edgeCursors: Ids;
  entered: List<i32>;
  /** The edge cursors that have edges in this hop, each with where those end. */
  busy: List<i32>;

  /** Numbers the sample's roots through all types. */
  static create(sample: Sample, numHops: i32): DisjointRelabeller {
    const graph = sample.graph;
    const relabeller = record<DisjointRelabeller>();
    for (let type = 0; type < graph.numTypes; type++) {
      for (let row = 0; row < sample.nodes[type].length; row++) sample.rootOf[type].push(relabeller.numRoots++);
    }
    relabeller.sample = sample;
    relabeller.numHops = numHops;
    relabeller.nodeCursors = uninitialized<i32>(<f64>graph.numTypes * numHops);
    relabeller.edgeCursors = uninitialized<i32>(<f64>graph.numRelations * numHops);
    relabeller.entered = list<i32>();
    relabeller.busy = list<i32>();
    return relabeller;
  }

  relabelHop(hop: i32): void {
    const sample = this.sample;
    const graph = sample.graph;
    for (let type = 0; type < graph.numTypes; type++) {
      for (let earlier = 0; earlier <= hop; earlier++)
        this.nodeCursors[type * this.numHops + earlier] = sample.firstRow(type, earlier);
    }
    this.findEdges(hop);
    for (let root = 0; root < this.numRoots; root++) {
      for (let type = 0; type < graph.numTypes; type++) this.enterNodes(root, type, hop);
      for (let i = 0; i < this.busy.length; i += 2) this.relabelEdges(root, this.busy.data[i], this.busy.data[i + 1]);
      clearEntries(graph.nodeTable, this.entered);
      this.entered.length = 0;
    }
  }

  private findEdges(hop: i32): void {
    const sample = this.sample;
    this.busy.length = 0;
    for (let relation = 0; relation < sample.graph.numRelations; relation++) {
      const dst = sample.dst[relation];
      const type = sample.graph.relations[relation].targetType;
      for (let earlier = 0, first = sample.firstEdge(relation, hop); first < dst.length; earlier++) {
        const end = lowerBound(dst.data, first, dst.length, sample.firstRow(type, earlier + 1));
        if (end === first) continue;
        this.edgeCursors[relation * this.numHops + earlier] = first;
        this.busy.push(relation * this.numHops + earlier);
        this.busy.push(end);
        first = end;
      }
    }
  }

  private enterNodes(root: i32, type: i32, hop: i32): void {
    const sample = this.sample;
    const nodes = sample.nodes[type].data;
    const rootOf = sample.rootOf[type].data;
    const cursors = this.nodeCursors.from(type * this.numHops);
    for (let earlier = 0; earlier <= hop; earlier++) {
      let row = cursors[earlier];
      for (const end = sample.firstRow(type, earlier + 1); row < end && rootOf[row] === root; row++) {
        sample.graph.nodeTable[nodes[row]] = row + 1;
        this.entered.push(nodes[row]);
      }
      cursors[earlier] = row;
    }
  }

  private relabelEdges(root: i32, cursor: i32, end: i32): void {
    const sample = this.sample;
    const relation = cursor / this.numHops;
    const ends = sample.graph.relations[relation];
    const dst = sample.dst[relation];
    const targetRoots = sample.rootOf[ends.targetType].data;
    const first = this.edgeCursors[cursor];
    let last = first;
    while (last < end && targetRoots[dst.data[last]] === root) last++;
    if (last === first) return;
    this.edgeCursors[cursor] = last;

    const nodes = sample.nodes[ends.sourceType];
    const firstNew = nodes.length;
    relabel(sample.graph.nodeTable, nodes, sample.src[relation].data.from(first), last - first);
    for (let row = firstNew; row < nodes.length; row++) {
      sample.rootOf[ends.sourceType].push(root);
      this.entered.push(nodes.data[row]);
    }
  }
}
