import { addToAll } from "../core/staging";
import { List, list, Table, table } from "../engine/list";
import { Ids, record } from "../engine/slice";
import { Graph } from "../graph/graph";
import { adoptNodes, clearType, enterRows } from "../graph/node-table";
import { RunIndex } from "../graph/run-index";
import { Eligibility, TimeLimits } from "./eligibility";
import { Holes } from "./holes";

/**
 * A subgraph under construction. A node's row is its place in its type's list. While edges are being found, the
 * node table holds each node's last row plus one.
 */
@unmanaged
export class Sample {
  // By type. Ids are global until `finish`.
  nodes: Table<List<i32>>;
  /** Filled by HGT with `time`. */
  times: Table<List<f64>>;
  /** Filled by disjoint neighbour sampling. */
  rootOf: Table<List<i32>>;

  // By relation.
  src: Table<List<i32>>;
  dst: Table<List<i32>>;
  ids: Table<List<i32>>;

  /** At [hop * numTypes + type]: how many nodes there were after the roots, and after each hop. */
  nodeTotals: List<i32>;
  /** At [hop * numRelations + relation]: how many edges there were after each hop of neighbour sampling. */
  edgeTotals: List<i32>;

  graph: Graph;
  runIndex: RunIndex;
  eligibility: Eligibility;
  /** If so, pickers leave positions in `ids`, and paged/picks.ts finds their sources and ids. */
  isPaged: bool;

  endHop(): void {
    for (let type = 0; type < this.graph.numTypes; type++) this.nodeTotals.push(this.nodes[type].length);
  }

  /** Roots are hop 0 here. */
  @inline firstRow(type: i32, hop: i32): i32 {
    return hop > 0 ? this.nodeTotals.data[(hop - 1) * this.graph.numTypes + type] : 0;
  }

  /** The edges into the roots are hop 0 here. */
  @inline firstEdge(relation: i32, hop: i32): i32 {
    return hop > 0 ? this.edgeTotals.data[(hop - 1) * this.graph.numRelations + relation] : 0;
  }

  /** Makes room for `extra` more edges. */
  reserveEdges(relation: i32, extra: f64): void {
    this.src[relation].reserve(extra + (this.ids[relation].length - this.src[relation].length));
    this.dst[relation].reserve(extra);
    this.ids[relation].reserve(extra);
  }

  setEdgeCount(relation: i32, count: i32): void {
    this.src[relation].length = count;
    this.dst[relation].length = count;
    this.ids[relation].length = count;
  }

  /** Counts edges whose sources are still to be found. */
  setPickCount(relation: i32, count: i32): void {
    this.dst[relation].length = count;
    this.ids[relation].length = count;
  }

  enterRows(): void {
    for (let type = 0; type < this.graph.numTypes; type++) enterRows(this.graph.nodeTable, this.nodes[type]);
  }

  /** Clears the node table, and turns global ids into ids within their types. */
  finish(): void {
    const graph = this.graph;
    for (let type = 0; type < graph.numTypes; type++) {
      const nodes = this.nodes[type];
      clearType(graph, type, nodes);
      addToAll(nodes.data, nodes.length, -graph.types[type].start);
    }
  }
}

/** `setEligible` must follow. */
export function createSample(graph: Graph, runIndex: RunIndex, isPaged: bool): Sample {
  const sample = record<Sample>();
  sample.graph = graph;
  sample.runIndex = runIndex;
  sample.isPaged = isPaged;
  sample.nodes = table<List<i32>>(graph.numTypes);
  sample.nodeTotals = list<i32>();
  sample.times = table<List<f64>>(graph.numTypes);
  sample.src = table<List<i32>>(graph.numRelations);
  sample.dst = table<List<i32>>(graph.numRelations);
  sample.ids = table<List<i32>>(graph.numRelations);
  sample.edgeTotals = list<i32>();
  sample.rootOf = table<List<i32>>(graph.numTypes);
  return sample;
}

/** `limits` and `excluded` may be absent. */
export function setEligible(sample: Sample, limits: TimeLimits, excluded: Holes): void {
  sample.eligibility = Eligibility.create(limits, excluded);
}

export function setRoots(sample: Sample, type: i32, roots: Ids, count: i32): void {
  adoptNodes(sample.graph, type, roots, count, sample.nodes[type]);
}

export function finishSample(sample: Sample): void {
  sample.finish();
}
