import { Random } from "../core/random";
import { prefetch } from "../core/staging";
import { absent, record, Slice, zeros } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, NONE } from "../graph/graph";

/** What matching needs to know about a homogeneous graph. */
@unmanaged
export class Symmetry {
  /** A node with an edge that has no reverse, or NONE. */
  lopsidedNode: i32;
  hasParallelEdges: bool;
}

export function allocateSymmetry(): Symmetry {
  return record<Symmetry>();
}

/** A node's distinct in-neighbours and out-neighbours are the same set when their hashes cancel out. */
export function checkSymmetry(graph: Graph, symmetry: Symmetry): void {
  const isUndirected = graph.relations[0].mirror === 0;
  const balances = isUndirected ? absent<u64>() : zeros<u64>(graph.numNodes);
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    balanceStretch(graph, symmetry, balances, first, min(first + STRETCH, graph.numNodes));
  symmetry.lopsidedNode = NONE;
  if (!isUndirected)
    for (let node = graph.numNodes - 1; node >= 0; node--) if (balances[node] !== 0) symmetry.lopsidedNode = node;
}

function balanceStretch(graph: Graph, symmetry: Symmetry, balances: Slice<u64>, first: i32, last: i32): void {
  const begins = graph.begins;
  const ends = graph.ends;
  const sources = graph.sources;
  const marks = graph.marks;
  if (balances.exists) prefetch(balances, sources.from(begins[first]), ends[last - 1] - begins[first]);
  for (let node = first; node < last; node++) {
    const hash = Random.mix(node + 1);
    const end = ends[node];
    for (let at = begins[node]; at < end; at++) {
      const source = sources[at];
      if (marks.at(source)) {
        symmetry.hasParallelEdges = true;
      } else if (balances.exists) {
        balances[node] += Random.mix(source + 1);
        balances[source] -= hash;
      }
      marks.add(source);
    }
    for (let at = begins[node]; at < end; at++) marks.clearAround(sources[at]);
  }
}
