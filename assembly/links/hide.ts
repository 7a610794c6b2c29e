// Hides the edges that would give a link away: those between its two nodes, either way round, in its relation and in that
// relation's reverses. Where each link has its own time, it alone loses edges, and only those that time does not cut off.
import { PairSet } from "../core/pair-set";
import { list } from "../engine/list";
import { record, Slice, zeros } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { FoundEdges, positionOfId } from "../graph/id-index";
import { OutEdges } from "../graph/out-edges";
import { costOfFinding } from "../graph/pairs";
import { Pairing } from "../graph/reverses";
import { TimeLimits } from "../subgraphs/eligibility";
import { Exclusion } from "../subgraphs/exclusion";
import { Holes } from "../subgraphs/holes";
import { Sample } from "../subgraphs/sample";
import { Links } from "./links";

/** `family` has the out-edges of the links' relation, or of its original, and then those of its hand-built reverses. */
export function hideLinks(sample: Sample, links: Links, family: Slice<OutEdges>, size: i32): void {
  const graph = sample.graph;
  const eligibility = sample.eligibility;
  const hider = Hider.create(graph, links, eligibility.limits, family, size);
  const slots = list<i32>();
  if (!links.times.exists) {
    const seen = PairSet.create(links.count, true);
    for (let link = 0; link < links.count; link++)
      if (seen.add(links.sourceOf(graph, link), links.targetOf(graph, link))) hider.list(link);
    eligibility.hidden = eligibility.toHidden(graph, hider.hidden.toSlots(graph, eligibility.limits, slots));
    return;
  }

  links.hidden = zeros<Holes>(links.count);
  for (let link = 0; link < links.count; link++) {
    hider.hidden.clear();
    hider.list(link);
    links.hidden[link] = eligibility.toHidden(graph, hider.hidden.toSlots(graph, eligibility.limits, slots));
  }
}

@unmanaged
class Hider {
  hidden: Exclusion;
  private graph: Graph;
  private links: Links;
  private limits: TimeLimits;
  private family: Slice<OutEdges>;
  private size: i32;
  private pairing: Pairing;
  // Of the link at hand, if it has a time.
  private time: f64;
  private areNodesEarlier: bool;

  static create(graph: Graph, links: Links, limits: TimeLimits, family: Slice<OutEdges>, size: i32): Hider {
    const hider = record<Hider>();
    hider.hidden = Exclusion.create();
    hider.graph = graph;
    hider.links = links;
    hider.limits = limits;
    hider.family = family;
    hider.size = size;
    hider.pairing = Pairing.create();
    return hider;
  }

  list(link: i32): void {
    const source = this.links.sourceOf(this.graph, link);
    const target = this.links.targetOf(this.graph, link);
    if (this.links.times.exists) {
      const ends = this.graph.relations[this.links.relation];
      this.time = this.links.times[link];
      this.areNodesEarlier = this.isEarlier(ends.sourceType, source) && this.isEarlier(ends.targetType, target);
      if (!this.mayNeedHiding(source, target) && !this.mayNeedHiding(target, source)) return;
    }
    this.listFrom(source, target);
    if (source !== target) this.listFrom(target, source);
  }

  private listFrom(source: i32, target: i32): void {
    const edges = this.family[0];
    if (!this.graph.mayJoin(edges.relation, source, target)) return;
    const forward = this.pairing.forward;
    const backward = this.pairing.backward;
    for (let member = min(1, this.size - 1); member < this.size; member++) {
      const reverse = member > 0 ? this.family[member] : changetype<OutEdges>(0);
      this.pairing.match(this.graph, edges, reverse, source, target);
      for (let k = 0; k < max(forward.length, backward.length); k++) {
        if (this.areNodesEarlier && !this.isLate(edges, forward, k) && !this.isLate(reverse, backward, k)) continue;
        this.hide(edges, forward, k);
        this.hide(reverse, backward, k);
      }
    }
  }

  /** Whether an edge, or its generated reverse, has a time of its own that is not earlier than the link. */
  private isLate(edges: OutEdges, found: FoundEdges, k: i32): bool {
    if (k >= found.length) return false;
    const graph = this.graph;
    const position = found.positions.data[k];
    const mirror = graph.relations[edges.relation].mirror;
    return (
      this.isLateAt(edges.relation, position) ||
      (mirror !== NONE &&
        this.isLateAt(mirror, positionOfId(graph, mirror, graph.sources[position], graph.edgeIds[position])))
    );
  }

  private isLateAt(relation: i32, position: i32): bool {
    const clock = this.limits.times.relations[relation];
    return clock.at(position) >= clock.earliestAt(this.time, this.links.hasSingleTimes);
  }

  private isEarlier(type: i32, node: i32): bool {
    const times = this.limits.times;
    return times.ofNode(this.graph, type, node) < times.types[type].earliestAt(this.time, this.links.hasSingleTimes);
  }

  private hide(edges: OutEdges, found: FoundEdges, k: i32): void {
    if (k >= found.length) return;
    const first = this.hidden.length;
    this.hidden.add(this.graph, edges.relation, found.targets.data[k], found.positions.data[k]);
    if (this.links.times.exists) this.hidden.dropTimed(first, this.limits.times);
  }

  /** False if every edge from `source` to `target` has a time of its own, which spares reading all that are parallel. */
  private mayNeedHiding(source: i32, target: i32): bool {
    const graph = this.graph;
    let isAnyTimed = false;
    let mayLackTime: bool = false;
    for (let member = 0; member < this.size; member++) {
      const edges = this.family[member];
      const mirror = graph.relations[edges.relation].mirror;
      const clocks = this.limits.times.relations;
      isAnyTimed = isAnyTimed || clocks[edges.relation].count > 0 || (mirror !== NONE && clocks[mirror].count > 0);
      if (!graph.mayJoin(edges.relation, source, target)) continue;
      const cost = costOfFinding(graph, edges, source, target);
      mayLackTime =
        mayLackTime ||
        this.mayLackTime(edges.relation, source, target, cost) ||
        (mirror !== NONE && this.mayLackTime(mirror, target, source, cost));
    }
    return mayLackTime && (isAnyTimed || !this.areNodesEarlier);
  }

  /** Edges with no time of their own lie together in the time order, at their source's. It reads at most `mostRead`. */
  private mayLackTime(relation: i32, source: i32, target: i32, mostRead: i32): bool {
    const graph = this.graph;
    const order = this.limits.order;
    const time = this.limits.times.ofNode(graph, graph.relations[relation].sourceType, source);
    let begin = graph.runBegin(target, relation);
    let end = graph.runEnd(target, relation);
    if (!isNaN(time)) begin = order.firstLate(begin, end, time, true);
    end = isNaN(time) ? order.firstTimed(begin, end) : order.firstLate(begin, end, time, false);
    if (end - begin > mostRead) return mostRead > 0;
    for (let slot = begin; slot < end; slot++) {
      const position = order.positions[slot];
      if (graph.sources[position] === source && isNaN(this.limits.times.ownOfEdge(relation, position))) return true;
    }
    return false;
  }
}
