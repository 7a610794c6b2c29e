// Gives each root nodes of its own. A hop's edges are picked for all roots together, and are then relabelled root
// by root through the one node table. Within a hop, nodes and edges are in order of root.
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
  edgeCursors: Ids;
  entered: List<i32>;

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
    relabeller.edgeCursors = uninitialized<i32>(graph.numRelations);
    relabeller.entered = list<i32>();
    return relabeller;
  }

  relabelHop(hop: i32): void {
    const sample = this.sample;
    const graph = sample.graph;
    for (let type = 0; type < graph.numTypes; type++) {
      for (let earlier = 0; earlier <= hop; earlier++)
        this.nodeCursors[type * this.numHops + earlier] = sample.firstRow(type, earlier);
    }
    for (let relation = 0; relation < graph.numRelations; relation++)
      this.edgeCursors[relation] = sample.firstEdge(relation, hop);
    for (let root = 0; root < this.numRoots; root++) {
      for (let type = 0; type < graph.numTypes; type++) this.enterNodes(root, type, hop);
      for (let relation = 0; relation < graph.numRelations; relation++) this.relabelEdges(root, relation);
      clearEntries(graph.nodeTable, this.entered);
      this.entered.length = 0;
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

  private relabelEdges(root: i32, relation: i32): void {
    const sample = this.sample;
    const ends = sample.graph.relations[relation];
    const dst = sample.dst[relation];
    const targetRoots = sample.rootOf[ends.targetType].data;
    const first = this.edgeCursors[relation];
    let last = first;
    while (last < dst.length && targetRoots[dst.data[last]] === root) last++;
    if (last === first) return;
    this.edgeCursors[relation] = last;

    const nodes = sample.nodes[ends.sourceType];
    const firstNew = nodes.length;
    relabel(sample.graph.nodeTable, nodes, sample.src[relation].data.from(first), last - first);
    for (let row = firstNew; row < nodes.length; row++) {
      sample.rootOf[ends.sourceType].push(root);
      this.entered.push(nodes.data[row]);
    }
  }
}
