// The edges that a sample treats as absent. They are gathered here, and `Eligibility` then keeps them from the pickers.
import { PairSet } from "../core/pair-set";
import { List, list, Table } from "../engine/list";
import { Ids, record, Slice } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { IdIndex, positionOfId } from "../graph/id-index";
import { OutEdges } from "../graph/out-edges";
import { Pairing } from "../graph/reverses";
import { Times } from "../graph/times";
import { TimeLimits } from "./eligibility";
import { sortDistinct } from "./holes";

const WORDS_PER_EDGE: i32 = 3;

@unmanaged
export class ExcludedEdge {
  relation: i32;
  target: i32;
  position: i32;
}

@unmanaged
export class Exclusion {
  private words: List<i32>;

  static create(): Exclusion {
    const exclusion = record<Exclusion>();
    exclusion.words = list<i32>();
    return exclusion;
  }

  /** An edge may be listed more than once. */
  @inline get edges(): Table<ExcludedEdge> {
    return changetype<Table<ExcludedEdge>>(this.words.data);
  }

  @inline get length(): i32 {
    return this.words.length / WORDS_PER_EDGE;
  }

  /** Adds an edge, and its reverse if the relation has a mirror. */
  add(graph: Graph, relation: i32, target: i32, position: i32): void {
    this.push(relation, target, position);
    const mirror = graph.relations[relation].mirror;
    const source = graph.sources[position];
    if (mirror !== NONE) this.push(mirror, source, positionOfId(graph, mirror, source, graph.edgeIds[position]));
  }

  push(relation: i32, target: i32, position: i32): void {
    this.words.reserve(WORDS_PER_EDGE);
    const edge = this.edges[this.length];
    edge.relation = relation;
    edge.target = target;
    edge.position = position;
    this.words.length += WORDS_PER_EDGE;
  }

  @inline clear(): void {
    this.words.length = 0;
  }

  /** Of the edges from `first` on, keeps those with no time of their own. */
  dropTimed(first: i32, times: Times): void {
    const count = this.length;
    this.words.length = first * WORDS_PER_EDGE;
    for (let i = first; i < count; i++) {
      const edge = this.edges[i];
      if (isNaN(times.ownOfEdge(edge.relation, edge.position))) this.push(edge.relation, edge.target, edge.position);
    }
  }

  /** Fills `slots` with the edges' slots, which without `limits` are their positions. */
  toSlots(graph: Graph, limits: TimeLimits, slots: List<i32>): List<i32> {
    slots.length = 0;
    for (let i = 0; i < this.length; i++) {
      const edge = this.edges[i];
      let slot = edge.position;
      if (limits.exists) {
        const begin = graph.runBegin(edge.target, edge.relation);
        const time = limits.times.ofEdge(graph, edge.relation, edge.position);
        slot = limits.order.slotOf(graph, begin, graph.runEnd(edge.target, edge.relation), edge.position, time);
      }
      slots.push(slot);
    }
    return slots;
  }
}

export function createExclusion(): Exclusion {
  return Exclusion.create();
}

/**
 * Adds the edges with these ids, and their reverses. `family` has the out-edges of their relation, and then those of its
 * hand-built reverses. It may be empty if there are none.
 */
export function excludeIds(
  graph: Graph,
  exclusion: Exclusion,
  index: IdIndex,
  ids: Ids,
  count: i32,
  family: Slice<OutEdges>,
  size: i32,
): void {
  const found = index.findAll(graph, ids, count);
  const first = exclusion.length;
  for (let i = 0; i < found.length; i++)
    exclusion.add(graph, index.relation, found.targets.data[i], found.positions.data[i]);
  if (size < 2) return;

  const last = exclusion.length;
  const seen = PairSet.create(last - first, false);
  const pairing = Pairing.create();
  for (let i = first; i < last; i++) graph.marks.add(exclusion.edges[i].position);
  for (let i = first; i < last; i++) {
    const source = graph.sources[exclusion.edges[i].position];
    const target = exclusion.edges[i].target;
    if (exclusion.edges[i].relation !== index.relation || !seen.add(source, target)) continue;
    for (let member = 1; member < size; member++) {
      pairing.match(graph, family[0], family[member], source, target);
      for (let k = 0; k < min(pairing.forward.length, pairing.backward.length); k++) {
        if (graph.marks.at(pairing.forward.positions.data[k]))
          exclusion.add(graph, family[member].relation, source, pairing.backward.positions.data[k]);
      }
    }
  }
  for (let i = first; i < last; i++) graph.marks.clearAround(exclusion.edges[i].position);
}

/** What `createHoles` takes. */
export function sortExcluded(graph: Graph, exclusion: Exclusion, limits: TimeLimits): List<i32> {
  const slots = exclusion.toSlots(graph, limits, list<i32>());
  sortDistinct(slots);
  return slots;
}

/** For `markRemoved`. */
export function markExcluded(graph: Graph, exclusion: Exclusion): void {
  for (let i = 0; i < exclusion.length; i++) graph.marks.add(exclusion.edges[i].position);
}
