// Finds edges by id in their runs. Ids mostly ascend there, but not those from `fromCSC`, nor those of a live graph's
// hidden relations. Searches that miss are put off, so that all of them in one run can share one pass over it.
import { Bitset } from "../core/bitset";
import { RadixOrder } from "../core/radix-order";
import { indexOf, lowerBound } from "../core/search";
import { List, list, Table } from "../engine/list";
import { Ids, record, uninitialized } from "../engine/slice";
import { Graph, NONE } from "./graph";

const WORDS_PER_QUERY: i32 = 7;
/** Scanning a run up to this long costs less than putting a search off. */
const SHORT_RUN: i32 = 256;
/** Up to this many vector scans of a run cost less than hashing its ids. */
const FEW_QUERIES: i32 = 8;
const BUCKETS_PER_QUERY: f64 = 16;
/** The sieve has a word for each bucket, and so goes by five more bits of a hash. */
const SIEVE_BITS: i32 = 5;
/** For multiplicative hashing, whose top bits count: Knuth, TAOCP 6.4. */
const ID_FACTOR: i32 = 0x61c88647;
const SOURCE_FACTOR: i32 = 0x2545f491;

@unmanaged
export class IdQuery {
  relation: i32;
  target: i32;
  id: i32;
  /** NONE, unless the search is by source. */
  source: i32;
  /** The result, or one of them. */
  position: i32;
  /** How often it was asked. Only the first of equal queries counts, and the others have 0. */
  numAsked: i32;
  /** The next query in its bucket, plus one. */
  next: i32;
}

@unmanaged
export class IdSearch {
  /** The results of `finish`: each edge that it found, once, and the query that asked for it. */
  positions: List<i32>;
  askers: List<i32>;
  private graph: Graph;
  /** Whether an edge must also have its query's source, and be unmarked. */
  private isBySource: bool;
  private words: List<i32>;
  private buckets: List<i32>;
  /** A bit for the hash of each query's id, which turns nearly every other edge away. */
  private sieve: List<i32>;
  private shift: i32;

  static create(graph: Graph, isBySource: bool): IdSearch {
    const search = record<IdSearch>();
    search.graph = graph;
    search.isBySource = isBySource;
    search.positions = list<i32>();
    search.askers = list<i32>();
    search.words = list<i32>();
    search.buckets = list<i32>();
    search.sieve = list<i32>();
    return search;
  }

  /** Those that were put off, in order. */
  @inline get queries(): Table<IdQuery> {
    return changetype<Table<IdQuery>>(this.words.data);
  }

  /** The position of such an edge, or NONE if the search has been put off. */
  find(relation: i32, target: i32, id: i32, source: i32 = NONE): i32 {
    const graph = this.graph;
    const begin = graph.runBegin(target, relation);
    const end = graph.runEnd(target, relation);
    let at = lowerBound(graph.edgeIds, begin, end, id);
    if (at < end && this.matches(at, id, source)) return at;
    at = end - begin <= SHORT_RUN ? this.scan(begin, end, id, source) : end;
    if (at < end) return at;
    this.putOff(relation, target, id, source);
    return NONE;
  }

  /** To find several edges that are alike, ask once for each. */
  putOff(relation: i32, target: i32, id: i32, source: i32 = NONE): void {
    const index = this.words.length / WORDS_PER_QUERY;
    this.words.extendTo(this.words.length + WORDS_PER_QUERY);
    const query = this.queries[index];
    query.relation = relation;
    query.target = target;
    query.id = id;
    query.source = source;
  }

  /** Answers the searches that were put off. Their runs must not be empty. */
  finish(): void {
    const count = this.words.length / WORDS_PER_QUERY;
    if (count === 0) return;
    const queries = this.queries;
    const begins = uninitialized<i32>(count);
    for (let i = 0; i < count; i++) begins[i] = this.graph.runBegin(queries[i].target, queries[i].relation);
    const order = RadixOrder.create(count);
    order.sortBy(begins);
    const items = order.items;
    for (let first = 0, last = 0; first < count; first = last) {
      const begin = begins[items[first]];
      while (last < count && begins[items[last]] === begin) last++;
      const query = queries[items[first]];
      this.searchRun(begin, this.graph.runEnd(query.target, query.relation), items.from(first), last - first);
    }
  }

  private searchRun(begin: i32, end: i32, items: Ids, count: i32): void {
    const queries = this.queries;
    this.fillBuckets(items, count, end - begin);
    if (count > FEW_QUERIES) this.passOver(begin, end, count);
    else for (let i = 0; i < count; i++) this.scanFor(items[i], begin, end);
    for (let i = 0; i < count; i++) {
      const query = queries[items[i]];
      if (query.numAsked === 0) query.position = queries[this.lookUp(query.id, query.source)].position;
    }
  }

  private scanFor(index: i32, begin: i32, end: i32): void {
    const query = this.queries[index];
    for (let left = query.numAsked, at = begin; left > 0 && at < end; left--, at++) {
      at = this.scan(at, end, query.id, query.source);
      if (at < end) this.answer(index, at);
    }
  }

  /** Looks each edge of the run up among its queries, until `numWanted` have been found. */
  private passOver(begin: i32, end: i32, numWanted: i32): void {
    const ids = this.graph.edgeIds;
    for (let at = this.sift(begin, end); numWanted > 0 && at < end; at = this.sift(at + 1, end)) {
      const source = this.isBySource ? this.graph.sources[at] : NONE;
      const index = this.lookUp(ids[at], source);
      if (index === NONE || !this.matches(at, ids[at], source)) continue;
      this.answer(index, at);
      numWanted--;
    }
  }

  /** The first edge that passes the sieve, or a position from `end` on. */
  private sift(at: i32, end: i32): i32 {
    const ids = this.graph.edgeIds;
    const factor = i32x4.splat(ID_FACTOR);
    const sieve = changetype<Bitset>(this.sieve.data);
    const shift = this.shift - SIEVE_BITS;
    for (; at < end; at += 4) {
      const bits = i32x4.shr_u(i32x4.mul(v128.load(ids.address(at)), factor), shift);
      const passed =
        sieve.at(i32x4.extract_lane(bits, 0)) |
        (sieve.at(i32x4.extract_lane(bits, 1)) << 1) |
        (sieve.at(i32x4.extract_lane(bits, 2)) << 2) |
        (sieve.at(i32x4.extract_lane(bits, 3)) << 3);
      if (passed !== 0) return at + ctz(passed);
    }
    return at;
  }

  private fillBuckets(items: Ids, count: i32, runLength: i32): void {
    this.shift = max(clz(<i32>min(BUCKETS_PER_QUERY * count, <f64>runLength) | 2) + 1, SIEVE_BITS);
    this.buckets.length = 0;
    this.buckets.extendTo(1 << (32 - this.shift));
    this.sieve.length = 0;
    const sieve = changetype<Bitset>(this.sieve.extendTo(this.buckets.length));
    for (let i = 0; i < count; i++) {
      const query = this.queries[items[i]];
      let first = this.lookUp(query.id, query.source);
      if (first === NONE) {
        first = items[i];
        const bucket = this.bucketOf(query.id, query.source);
        query.next = bucket[0];
        bucket[0] = first + 1;
        sieve.add((query.id * ID_FACTOR) >>> (this.shift - SIEVE_BITS));
      }
      this.queries[first].numAsked++;
    }
  }

  @inline private bucketOf(id: i32, source: i32): Ids {
    return this.buckets.data.from((id * ID_FACTOR + source * SOURCE_FACTOR) >>> this.shift);
  }

  private lookUp(id: i32, source: i32): i32 {
    let index = this.bucketOf(id, source)[0] - 1;
    while (index !== NONE && (this.queries[index].id !== id || this.queries[index].source !== source))
      index = this.queries[index].next - 1;
    return index;
  }

  @inline private matches(at: i32, id: i32, source: i32): bool {
    const graph = this.graph;
    return graph.edgeIds[at] === id && (!this.isBySource || (graph.sources[at] === source && !graph.marks.at(at)));
  }

  private scan(begin: i32, end: i32, id: i32, source: i32): i32 {
    let at = indexOf(this.graph.edgeIds, begin, end, id);
    while (at < end && !this.matches(at, id, source)) at = indexOf(this.graph.edgeIds, at + 1, end, id);
    return at;
  }

  private answer(index: i32, position: i32): void {
    this.queries[index].position = position;
    this.askers.push(index);
    this.positions.push(position);
  }
}
