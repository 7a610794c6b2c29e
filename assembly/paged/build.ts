// Builds a paged file's columns from more edges than memory holds, by a distribution sort (Knuth, "The Art of Computer
// Programming", volume 3, section 5.4.7): edges are dealt into parts by their targets, and each part is sorted by itself.
import { RadixOrder } from "../core/radix-order";
import { Table } from "../engine/list";
import { Ids, record, Slice, uninitialized } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { NONE } from "../graph/graph";
import { PairSums } from "../graph/reverses";
import { PAGE_BYTES, pageChecksum } from "./cache";
import { PagedFile, POSITION_BITS } from "./file";

/** While it is sorted, an edge is its target and its relation, and then its record as the file has it. */
export const KEY_WORDS: i32 = 2;

/** An attribute's values for a chunk, as words. */
@unmanaged
export class ChunkValues {
  words: Ids;
  numWords: i32;
}

@unmanaged
export class EdgeChunk {
  count: i32;
  relations: Ids;
  src: Ids;
  dst: Ids;
  /**
   * If there are ids, the chunk is of a stored graph: its nodes are global ids, and its reverses come by themselves. If not,
   * its edges are numbered here, and their reverses added.
   */
  ids: Ids;
  attributes: Table<ChunkValues>;
  numAttributes: i32;
}

/** By relation. */
@unmanaged
export class EdgeTallies {
  numStored: Slice<f64>;
  nextIds: Ids;
  sums: Table<PairSums>;
}

export function edgeWords(file: PagedFile): i32 {
  return KEY_WORDS + (file.columns.recordBytes >> 2);
}

function copyWords(to: Ids, from: Ids, count: i32): void {
  for (let word = 0; word < count; word += 4) v128.store(to.address(word), v128.load(from.address(word)));
}

/** Writes the chunk's edges to `out`, which has room for twice as many, and returns how many it wrote. */
export function packEdges(file: PagedFile, chunk: EdgeChunk, tallies: EdgeTallies, out: Ids): i32 {
  const size = edgeWords(file);
  const isStored = chunk.ids.exists;
  let count = 0;
  for (let i = 0; i < chunk.count; i++) {
    const relation = chunk.relations[i];
    const ends = file.relations[relation];
    const edge = out.from(count++ * size);
    edge[0] = chunk.dst[i] + (isStored ? 0 : file.types[ends.targetType].start);
    edge[1] = relation;
    edge[2] = chunk.src[i] + (isStored ? 0 : file.types[ends.sourceType].start);
    edge[3] = isStored ? chunk.ids[i] : tallies.nextIds[relation];
    tallies.nextIds[relation] += i32(!isStored);
    for (let k = 0, word = 4; k < chunk.numAttributes; k++) {
      const values = chunk.attributes[k];
      for (let part = 0; part < values.numWords; part++) edge[word++] = values.words[i * values.numWords + part];
    }
    tally(file, tallies, edge);
    if (isStored || ends.mirror === NONE || (ends.mirror === relation && edge[0] === edge[2])) continue;
    const turned = out.from(count++ * size);
    turned.copyFrom(edge, size);
    turned[0] = edge[2];
    turned[1] = ends.mirror;
    turned[2] = edge[0];
    tally(file, tallies, turned);
  }
  return count;
}

function tally(file: PagedFile, tallies: EdgeTallies, edge: Ids): void {
  const ends = file.relations[edge[1]];
  tallies.numStored[edge[1]] += 1;
  tallies.sums[edge[1]].add(
    edge[2] - file.types[ends.sourceType].start,
    edge[0] - file.types[ends.targetType].start,
    1,
  );
}

/** Deals edges by one word of their key: part p takes the values from `first + (p << shift)` on. */
@unmanaged
export class Dealer {
  keyWord: i32;
  first: i32;
  shift: i32;
  /** In edges. Each part's buffer has four spare words behind it. */
  capacity: i32;
  buffers: Ids;
  counts: Ids;
  /** The part whose buffer is full, or NONE. */
  full: i32;
}

/** Deals the edges from `first` on, until a buffer is full. Returns the first that is left. */
export function dealEdges(file: PagedFile, dealer: Dealer, edges: Ids, first: i32, last: i32): i32 {
  const size = edgeWords(file);
  const capacity = dealer.capacity;
  const counts = dealer.counts;
  dealer.full = NONE;
  while (first < last && dealer.full === NONE) {
    const edge = edges.from(first++ * size);
    const part = (edge[dealer.keyWord] - dealer.first) >> dealer.shift;
    copyWords(dealer.buffers.from(part * (capacity * size + 4) + counts[part] * size), edge, size);
    counts[part] += 1;
    if (counts[part] === capacity) dealer.full = part;
  }
  return first;
}

/** Adds to `counts`, by relation. */
export function countByRelation(file: PagedFile, edges: Ids, count: i32, counts: Ids): void {
  for (let i = 0; i < count; i++) counts[edges[i * edgeWords(file) + 1]] += 1;
}

/** The columns of consecutive nodes. */
@unmanaged
export class Stretch {
  /** An entry of the directory for each node. */
  entries: Slice<i64>;
  records: Ids;
  numRecords: i32;
}

/**
 * Sorts the edges of the nodes [first, last) into columns that begin at record `position`. Without `hasHeads`, they are only
 * some of one column.
 */
export function buildStretch(
  file: PagedFile,
  edges: Ids,
  count: i32,
  first: i32,
  last: i32,
  position: f64,
  hasHeads: bool,
): Stretch {
  const size = edgeWords(file);
  const order = RadixOrder.create(count);
  const keys = uninitialized<i32>(count);
  for (let word = file.numRelations > 1 ? 1 : 0; word >= 0; word--) {
    for (let i = 0; i < count; i++) keys[i] = edges[i * size + word];
    order.sortBy(keys);
  }
  const stretch = record<Stretch>();
  stretch.entries = uninitialized<i64>(last - first);
  stretch.records = uninitialized<i32>((hasHeads && file.numRelations > 1 ? 2 : 1) * <f64>count * (size - KEY_WORDS));
  for (let node = first, next = 0; node < last; node += min(STRETCH, last - node)) {
    const entries = stretch.entries.from(node - first);
    next = fillColumns(
      file,
      stretch,
      edges,
      order,
      next,
      entries,
      node,
      min(STRETCH, last - node),
      <i64>position,
      hasHeads,
    );
  }
  return stretch;
}

/** Takes the sorted edges from `next` on, and returns the first that is left. */
function fillColumns(
  file: PagedFile,
  stretch: Stretch,
  edges: Ids,
  order: RadixOrder,
  next: i32,
  entries: Slice<i64>,
  firstNode: i32,
  numNodes: i32,
  position: i64,
  hasHeads: bool,
): i32 {
  const size = edgeWords(file);
  const recordWords = size - KEY_WORDS;
  const items = order.items;
  const targets = order.sortedKeys;
  let numRecords = stretch.numRecords;
  for (let i = 0; i < numNodes; i++) {
    const begin = numRecords;
    let end = next;
    while (end < order.count && targets[end] === firstNode + i) end++;
    if (hasHeads && end > next && file.types[file.typeOf(firstNode + i)].soleRelation === NONE) {
      for (let at = next, head = stretch.records; at < end; at++) {
        const relation = edges[items[at] * size + 1];
        if (at === next || relation !== head[0]) {
          head = stretch.records.from(numRecords++ * recordWords);
          head.clear(recordWords);
          head[0] = relation;
        }
        head[1] += 1;
      }
    }
    entries[i] = (position + begin) | ((<i64>(numRecords - begin)) << POSITION_BITS);
    for (; next < end; next++)
      copyWords(
        stretch.records.from(numRecords++ * recordWords),
        edges.from(items[next] * size + KEY_WORDS),
        recordWords,
      );
  }
  stretch.numRecords = numRecords;
  return next;
}

/** Gives consecutive pages their checksums. `lanes` is room for four words. */
export function sealPages(pages: Slice<u64>, firstPage: i32, count: i32, salt: u64, lanes: Slice<u64>): void {
  for (let i = 0; i < count; i++, pages = pages.from(PAGE_BYTES >> 3))
    pages[(PAGE_BYTES >> 3) - 1] = pageChecksum(pages, firstPage + i, salt, lanes);
}
