import { Random } from "../core/random";
import { prefetch } from "../core/staging";
import { record, Slice, zeros } from "../engine/slice";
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

export function checkSymmetry(graph: Graph, symmetry: Symmetry): void {
  let imbalance: u64 = 0;
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    imbalance += surveyStretch(graph, symmetry, first, min(first + STRETCH, graph.numNodes));
  symmetry.lopsidedNode = NONE;
  if (imbalance === 0) return;

  // Parallel edges may share one reverse, so a node's in-neighbours and out-neighbours are compared as sets.
  const balances = zeros<u64>(graph.numNodes);
  for (let first = 0; first < graph.numNodes; first += STRETCH)
    balanceStretch(graph, balances, first, min(first + STRETCH, graph.numNodes));
  for (let node = graph.numNodes - 1; node >= 0; node--) if (balances[node] !== 0) symmetry.lopsidedNode = node;
}

/** Looks for parallel edges, and returns a sum in which each edge cancels its reverse: the cross product of its ends' hashes. */
function surveyStretch(graph: Graph, symmetry: Symmetry, first: i32, last: i32): u64 {
  const sources = graph.sources;
  const marks = graph.marks;
  let imbalance: u64 = 0;
  for (let node = first; node < last; node++) {
    const end = graph.ends[node];
    let repeats = 0;
    let highs: u64 = 0;
    let lows: u64 = 0;
    for (let at = graph.begins[node]; at < end; at++) {
      const source = sources[at];
      const hash = Random.mix(source + 1);
      highs += hash >> 32;
      lows += <u32>hash;
      repeats |= marks.at(source);
      marks.add(source);
    }
    for (let at = graph.begins[node]; at < end; at++) marks.clearAround(sources[at]);
    if (repeats) symmetry.hasParallelEdges = true;
    const own = Random.mix(node + 1);
    imbalance += (own >> 32) * lows - <u64>(<u32>own) * highs;
  }
  return imbalance;
}

/** Adds the hashes of each node's distinct in-neighbours to its balance, and takes away those of its out-neighbours. */
function balanceStretch(graph: Graph, balances: Slice<u64>, first: i32, last: i32): void {
  const begins = graph.begins;
  const ends = graph.ends;
  const sources = graph.sources;
  const marks = graph.marks;
  prefetch(balances, sources.from(begins[first]), ends[last - 1] - begins[first]);
  for (let node = first; node < last; node++) {
    const hash = Random.mix(node + 1);
    const end = ends[node];
    for (let at = begins[node]; at < end; at++) {
      const source = sources[at];
      if (marks.at(source)) continue;
      marks.add(source);
      balances[node] += Random.mix(source + 1);
      balances[source] -= hash;
    }
    for (let at = begins[node]; at < end; at++) marks.clearAround(sources[at]);
  }
}
