// A lazy index from a relation's edge ids to their edges. It holds targets and not positions, so that it stays true
// when a column moves. Ids may be sparse, so its entries lie in pages, which exist only where there are ids.
import { indexOf, lowerBound } from "../core/search";
import { release } from "../engine/host";
import { List, list } from "../engine/list";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, NONE } from "./graph";
import { IdSearch } from "./id-search";

const PAGE_BITS: i32 = 8;
const PAGE_IDS: i32 = 1 << PAGE_BITS;
/** After a page's entries comes how many are in use or, in a spare page, the next spare one. */
const PAGE_WORDS: i32 = PAGE_IDS + 1;
const MOST_PAGES_AT_ONCE: i32 = 1024;
/** How far `forget` looks among the edges that share an id. */
const MOST_REPEATS_SEARCHED: i32 = 64;

/** Edges found by id or by their ends. Of an undirected edge, only one direction is listed. */
@unmanaged
export class FoundEdges {
  targets: List<i32>;
  positions: List<i32>;

  static create(): FoundEdges {
    const found = record<FoundEdges>();
    found.targets = list<i32>();
    found.positions = list<i32>();
    return found;
  }

  @inline get length(): i32 {
    return this.positions.length;
  }

  @inline clear(): void {
    this.targets.length = 0;
    this.positions.length = 0;
  }

  push(target: i32, position: i32): void {
    this.targets.push(target);
    this.positions.push(position);
  }
}

/** The position of one edge that is known to be in the run. Where ids may not ascend, many are for `IdSearch`. */
export function positionOfId(graph: Graph, relation: i32, target: i32, id: i32): i32 {
  const begin = graph.runBegin(target, relation);
  const end = graph.runEnd(target, relation);
  const position = lowerBound(graph.edgeIds, begin, end, id);
  return position < end && graph.edgeIds[position] === id ? position : indexOf(graph.edgeIds, begin, end, id);
}

@unmanaged
export class IdIndex {
  relation: i32;
  /** An entry is 0 for no edge, a target's id within its type plus one, or minus a length of `repeats`. */
  pages: Slice<Ids>;
  numPages: i32;
  /** For ids that `fromCSC` gave to several edges: pairs of entries. */
  private repeats: List<i32>;
  private spare: Ids;
  private numAllocated: i32;

  static create(relation: i32, idLimit: i32): IdIndex {
    const index = record<IdIndex>();
    index.relation = relation;
    index.reach(idLimit);
    index.repeats = list<i32>();
    return index;
  }

  /** Makes room for the ids below `idLimit`. */
  reach(idLimit: i32): void {
    if (idLimit >> PAGE_BITS < this.numPages) return;
    const numPages = max((idLimit >> PAGE_BITS) + 1, this.numPages + (this.numPages >> 1));
    const pages = zeros<Ids>(numPages);
    pages.copyFrom(this.pages, this.numPages);
    release(this.pages.address(0));
    this.pages = pages;
    this.numPages = numPages;
  }

  enterEdges(graph: Graph, node: i32, begin: i32, end: i32): void {
    const target = node - graph.targetsOf(this.relation).start;
    const lastSource = this.lastSourceInto(graph, node);
    for (let at = begin; at < end; at++) if (graph.sources[at] <= lastSource) this.enter(graph.edgeIds[at], target);
  }

  /** Edges from later nodes are not entered, so that an undirected one is entered once. */
  @inline lastSourceInto(graph: Graph, node: i32): i32 {
    return graph.relations[this.relation].mirror === this.relation ? node : i32.MAX_VALUE;
  }

  /** Takes out one edge that was entered. Returns false if too many share its id to find it among them. */
  forget(id: i32, target: i32): bool {
    const page = this.pages[id >> PAGE_BITS];
    if (this.entryOf(id) < 0) return this.forgetRepeat(page.from(id & (PAGE_IDS - 1)), target);
    page[id & (PAGE_IDS - 1)] = 0;
    page[PAGE_IDS] -= 1;
    if (page[PAGE_IDS] === 0) {
      this.pages[id >> PAGE_BITS] = changetype<Ids>(0);
      this.givePage(page);
    }
    return true;
  }

  /** The latest target of the id takes the place of this one. */
  private forgetRepeat(entry: Ids, target: i32): bool {
    const latest = this.repeats.data.from(-entry[0] - 2);
    for (let link = entry, steps = 0; steps < MOST_REPEATS_SEARCHED; steps++) {
      const holder = link[0] > 0 ? link : this.repeats.data.from(-link[0] - 1);
      if (holder[0] === target + 1) {
        holder[0] = latest[1];
        entry[0] = latest[0];
        return true;
      }
      if (holder === link) break;
      link = holder.from(-1);
    }
    return false;
  }

  @inline private enter(id: i32, target: i32): void {
    const page = this.pageFor(id);
    const earlier = page[id & (PAGE_IDS - 1)];
    if (earlier === 0) {
      page[PAGE_IDS] += 1;
    } else {
      this.repeats.push(earlier);
      this.repeats.push(target + 1);
    }
    page[id & (PAGE_IDS - 1)] = earlier === 0 ? target + 1 : -this.repeats.length;
  }

  @inline entryOf(id: i32): i32 {
    const page = this.pages[id >> PAGE_BITS];
    return page.exists ? page[id & (PAGE_IDS - 1)] : 0;
  }

  numEdgesWith(id: i32): i32 {
    let count = 0;
    for (let entry = this.entryOf(id); entry !== 0; entry = this.entryBefore(entry)) count++;
    return count;
  }

  /** The edges that have any of these ids, in no particular order. */
  findAll(graph: Graph, ids: Ids, count: i32): FoundEdges {
    const found = FoundEdges.create();
    const search = IdSearch.create(graph, false);
    const beforeFirst = graph.targetsOf(this.relation).start - 1;
    for (let i = 0; i < count; i++) {
      let entry = this.entryOf(ids[i]);
      if (entry > 0) {
        const position = search.find(this.relation, beforeFirst + entry, ids[i]);
        if (position !== NONE) found.push(beforeFirst + entry, position);
        continue;
      }
      for (; entry !== 0; entry = this.entryBefore(entry))
        search.putOff(this.relation, beforeFirst + (entry < 0 ? this.repeats.data[-entry - 1] : entry), ids[i]);
    }
    search.finish();
    for (let i = 0; i < search.positions.length; i++)
      found.push(search.queries[search.askers.data[i]].target, search.positions.data[i]);
    return found;
  }

  @inline private entryBefore(entry: i32): i32 {
    return entry < 0 ? this.repeats.data[-entry - 2] : 0;
  }

  @inline private pageFor(id: i32): Ids {
    if (!this.pages[id >> PAGE_BITS].exists) this.pages[id >> PAGE_BITS] = this.takePage();
    return this.pages[id >> PAGE_BITS];
  }

  private takePage(): Ids {
    if (!this.spare.exists) {
      const count = min(this.numAllocated + 1, MOST_PAGES_AT_ONCE);
      const words = uninitialized<i32>(count * PAGE_WORDS);
      for (let i = count - 1; i >= 0; i--) this.givePage(words.from(i * PAGE_WORDS));
      this.numAllocated += count;
    }
    const page = this.spare;
    this.spare = changetype<Ids>(page[PAGE_IDS]);
    page.clear(PAGE_WORDS);
    return page;
  }

  private givePage(page: Ids): void {
    page[PAGE_IDS] = changetype<i32>(this.spare);
    this.spare = page;
  }
}

export function buildIdIndex(graph: Graph, relation: i32): IdIndex {
  const index = IdIndex.create(relation, graph.relations[relation].idLimit);
  const targets = graph.targetsOf(relation);
  for (let first = targets.start; first < targets.end; first += STRETCH)
    enterIdsStretch(graph, index, first, min(first + STRETCH, targets.end));
  return index;
}

function enterIdsStretch(graph: Graph, index: IdIndex, first: i32, last: i32): void {
  for (let node = first; node < last; node++)
    index.enterEdges(graph, node, graph.runBegin(node, index.relation), graph.runEnd(node, index.relation));
}

/** Writes the ends of each edge, within their types. Returns the first that is gone or shares its id, or NONE. */
export function findEndpoints(
  graph: Graph,
  index: IdIndex,
  ids: Ids,
  count: i32,
  src: Ids,
  dst: Ids,
  positions: Ids,
): i32 {
  const search = IdSearch.create(graph, false);
  const firstTarget = graph.targetsOf(index.relation).start;
  for (let i = 0; i < count; i++) {
    dst[i] = index.entryOf(ids[i]) - 1;
    if (dst[i] < 0) {
      // For the message.
      positions[i] = index.numEdgesWith(ids[i]);
      return i;
    }
    positions[i] = search.find(index.relation, firstTarget + dst[i], ids[i]);
  }
  search.finish();
  for (let i = 0, numPutOff = 0; i < count; i++) {
    if (positions[i] === NONE) positions[i] = search.queries[numPutOff++].position;
    src[i] = graph.sources[positions[i]] - graph.sourcesOf(index.relation).start;
  }
  return NONE;
}
