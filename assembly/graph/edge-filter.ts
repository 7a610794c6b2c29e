// A lazy index that rules out most pairs of nodes with no edge in one read, where a search would take several. It is
// a Bloom filter with all of a pair's bits in one word: Putze, Sanders and Singler, "Cache-, Hash- and Space-Efficient
// Bloom Filters" (2007). Each source has the words under its own slots, so the filter is filled in order.

import { Random } from "../core/random";
import { Ids, record, zeros } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph } from "./graph";
import { OutEdges } from "./out-edges";

/** Four edges to a word. With three bits an edge, about one pair in twenty is then let through for nothing. */
const SLOTS_PER_WORD_BITS: i32 = 2;

@unmanaged
export class EdgeFilter {
  words: Ids;
  /** The most edges between any one source and target. */
  mostParallel: i32;

  @inline static hash(source: i32, target: i32): u64 {
    return Random.mix(((<u64>source) << 32) | <u32>target);
  }

  /** The word in which a pair has its bits, given the slots of its source. */
  @inline static wordOf(hash: u64, begin: i32, end: i32): i32 {
    return (begin + <i32>(((hash >> 32) * <u64>(end - begin)) >> 32)) >> SLOTS_PER_WORD_BITS;
  }

  @inline static bitsOf(hash: u64): i32 {
    return (1 << (<i32>hash)) | (1 << (<i32>hash >> 5)) | (1 << (<i32>hash >> 10));
  }
}

export function allocateEdgeFilter(edges: OutEdges): EdgeFilter {
  const filter = record<EdgeFilter>();
  filter.words = zeros<i32>((edges.numSlots >> SLOTS_PER_WORD_BITS) + 1);
  filter.mostParallel = 1;
  return filter;
}

export function fillEdgeFilter(graph: Graph, edges: OutEdges, filter: EdgeFilter): void {
  const sources = graph.sourcesOf(edges.relation);
  for (let first = sources.start; first < sources.end; first += STRETCH)
    filterStretch(filter, edges, first, min(first + STRETCH, sources.end));
}

function filterStretch(filter: EdgeFilter, edges: OutEdges, first: i32, last: i32): void {
  const words = filter.words;
  const targets = edges.targets;
  for (let node = first; node < last; node++) {
    const begin = edges.begin(node);
    const end = edges.end(node);
    let most = filter.mostParallel;
    for (let slot = begin; slot < end; slot++) {
      const hash = EdgeFilter.hash(node, targets[slot]);
      words[EdgeFilter.wordOf(hash, begin, end)] |= EdgeFilter.bitsOf(hash);
      while (slot + most < end && targets[slot + most] === targets[slot]) most++;
    }
    filter.mostParallel = most;
  }
}
