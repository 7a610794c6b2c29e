// A lazy index from a relation's edge ids to their edges. It holds targets and not positions, so that it stays true
// when a column moves. Ids may be sparse, so its entries lie in pages, which exist only where there are ids.
import { indexOf, lowerBound } from "../core/search";
import { release } from "../engine/host";
import { List, list } from "../engine/list";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { STRETCH } from "../engine/stretch";
import { Graph, NONE } from "./graph";

const PAGE_BITS: i32 = 8;
const PAGE_IDS: i32 = 1 << PAGE_BITS;
/** After a page's entries comes how many are in use or, in a spare page, the next spare one. */
const PAGE_WORDS: i32 = PAGE_IDS + 1;
const MOST_PAGES_AT_ONCE: i32 = 1024;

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

/** The position of an edge that is known to be in the run. Ids nearly always ascend there. */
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
    const isUndirected = graph.relations[this.relation].mirror === this.relation;
    for (let at = begin; at < end; at++)
      if (!isUndirected || graph.sources[at] <= node) this.enter(graph.edgeIds[at], target);
  }

  /** Returns false if several edges have the id, since some of them may be left. */
  forget(id: i32): bool {
    const page = this.pages[id >> PAGE_BITS];
    const entry = page.exists ? page[id & (PAGE_IDS - 1)] : 0;
    if (entry <= 0) return entry === 0;
    page[id & (PAGE_IDS - 1)] = 0;
    page[PAGE_IDS] -= 1;
    if (page[PAGE_IDS] === 0) {
      this.pages[id >> PAGE_BITS] = changetype<Ids>(0);
      this.givePage(page);
    }
    return true;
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

  /** The edges that have any of these ids, in no particular order. */
  findAll(graph: Graph, ids: Ids, count: i32): FoundEdges {
    const all = FoundEdges.create();
    const found = FoundEdges.create();
    for (let i = 0; i < count; i++) {
      this.find(graph, ids[i], found);
      for (let k = 0; k < found.length; k++) all.push(found.targets.data[k], found.positions.data[k]);
    }
    return all;
  }

  /** Lists the edges with this id, in place of what `found` held. */
  find(graph: Graph, id: i32, found: FoundEdges): void {
    found.clear();
    const page = this.pages[id >> PAGE_BITS];
    let entry = page.exists ? page[id & (PAGE_IDS - 1)] : 0;
    const firstTarget = graph.targetsOf(this.relation).start - 1;
    if (entry > 0) found.push(firstTarget + entry, positionOfId(graph, this.relation, firstTarget + entry, id));
    if (entry >= 0) return;

    // Columns were entered in order, so a target that has the id twice comes twice in a row.
    for (let target = NONE, at = 0; entry !== 0; ) {
      const next = firstTarget + (entry < 0 ? this.repeats.data[-entry - 1] : entry);
      entry = entry < 0 ? this.repeats.data[-entry - 2] : 0;
      at = next === target ? at + 1 : graph.runBegin(next, this.relation);
      target = next;
      at = indexOf(graph.edgeIds, at, graph.runEnd(target, this.relation), id);
      found.push(target, at);
    }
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
  const found = FoundEdges.create();
  for (let i = 0; i < count; i++) {
    index.find(graph, ids[i], found);
    // For the message.
    positions[i] = found.length;
    if (found.length !== 1) return i;
    positions[i] = found.positions.data[0];
    src[i] = graph.sources[positions[i]] - graph.sourcesOf(index.relation).start;
    dst[i] = found.targets.data[0] - graph.targetsOf(index.relation).start;
  }
  return NONE;
}
