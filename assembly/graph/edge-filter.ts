// A lazy index that rules out most pairs of nodes with no edge in one read, where a search would take several. It is
// a Bloom filter with all of a pair's bits in one word: Putze, Sanders and Singler, "Cache-, Hash- and Space-Efficient
// Bloom Filters" (2007).

import { Random } from "../core/random";
import { prefetch } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids, record, zeros } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph } from "./graph";
import { OutEdges } from "./out-edges";

/** With three bits an edge, about one pair in twenty is then let through for nothing. */
const EDGES_PER_WORD: i32 = 4;

@unmanaged
export class EdgeFilter {
  words: Ids;
  numWords: i32;

  @inline static hash(source: i32, target: i32): u64 {
    return Random.mix(((<u64>source) << 32) | <u32>target);
  }

  /** The word in which a pair has its bits. */
  @inline wordOf(hash: u64): i32 {
    return <i32>(((hash >> 32) * <u64>this.numWords) >> 32);
  }

  @inline static bitsOf(hash: u64): i32 {
    return (1 << (<i32>hash)) | (1 << (<i32>hash >> 5)) | (1 << (<i32>hash >> 10));
  }
}

export function allocateEdgeFilter(edges: OutEdges): EdgeFilter {
  const filter = record<EdgeFilter>();
  filter.numWords = edges.numSlots / EDGES_PER_WORD + 1;
  filter.words = zeros<i32>(filter.numWords);
  return filter;
}

export function fillEdgeFilter(graph: Graph, edges: OutEdges, filter: EdgeFilter): void {
  const scratch = list<i32>();
  const sources = graph.sourcesOf(edges.relation);
  for (let first = sources.start; first < sources.end; first += STRETCH)
    filterStretch(filter, edges, scratch, first, min(first + STRETCH, sources.end));
}

function filterStretch(filter: EdgeFilter, edges: OutEdges, scratch: List<i32>, first: i32, last: i32): void {
  const words = filter.words;
  const targets = edges.targets;
  const count = edges.end(last - 1) - edges.begin(first);
  const places = scratch.reserve(2 * <f64>count);
  const bits = places.from(count);
  for (let node = first, i = 0; node < last; node++) {
    for (let slot = edges.begin(node), end = edges.end(node); slot < end; slot++, i++) {
      const hash = EdgeFilter.hash(node, targets[slot]);
      places[i] = filter.wordOf(hash);
      bits[i] = EdgeFilter.bitsOf(hash);
    }
  }
  prefetch(words, places, count);
  for (let i = 0; i < count; i++) words[places[i]] |= bits[i];
}
