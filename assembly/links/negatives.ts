// Negatives as in Bordes et al., "Translating Embeddings for Modeling Multi-relational Data" (2013): one end of a link is
// kept and the other is drawn. A draw that is not allowed is made again. Once that has cost as much as listing the
// allowed nodes would, they are listed. Either way the distribution is exact.
import { CumulativeWeights } from "../core/cumulative";
import { PairSet } from "../core/pair-set";
import { Random } from "../core/random";
import { Ranking } from "../core/ranking";
import { List, list } from "../engine/list";
import { record, Slice, uninitialized } from "../engine/slice";
import { Graph, NONE } from "../graph/graph";
import { FoundEdges } from "../graph/id-index";
import { OutEdges } from "../graph/out-edges";
import { areJoined, costOfFinding, findBetween } from "../graph/pairs";
import { TimeOrder } from "../graph/time-order";
import { Times } from "../graph/times";
import { Links } from "./links";
import { NodeWeights } from "./node-weights";
import { PresentNodes } from "./present-nodes";

const FIRST_TRIES: i32 = 16;
/** Listing this many nodes costs about one try. */
const NODES_PER_TRY: i32 = 64;

export enum Corrupt {
  Target = 0,
  Source = 1,
  Either = 2,
}

@unmanaged
class NegativeOptions {
  corrupt: Corrupt;
  /** Of the links' relation. Absent if negatives are not filtered. */
  edges: OutEdges;
  // Each is absent if the draw is uniform.
  sourceWeights: NodeWeights;
  targetWeights: NodeWeights;
  /** Links that need not be edges, at their times if they have them. Absent if there are none to rule out. */
  given: PairSet;
  avoided: PairSet;
  /** Absent in an untimed call. */
  times: Times;
  /** For links with no times of their own. */
  until: f64;
  /** For those that have them. */
  order: TimeOrder;
}

export function drawsSource(corrupt: Corrupt, random: Random): bool {
  return corrupt === Corrupt.Either ? random.below(2) === 1 : corrupt === Corrupt.Source;
}

/**
 * For a paged graph: whether each of `candidates`, which are links with no negatives, may be a negative. `isRemoved` goes
 * by node, and may be absent.
 */
export function judgeNegatives(
  graph: Graph,
  candidates: Links,
  options: NegativeOptions,
  isRemoved: Slice<u8>,
): Slice<u8> {
  const sources = Partners.create(graph, candidates, options, true);
  const targets = Partners.create(graph, candidates, options, false);
  const hasPassed = uninitialized<u8>(candidates.count);
  for (let i = 0; i < candidates.count; i++) {
    const partners = candidates.hasDrawnSource[i] ? sources : targets;
    const id = partners.isSource ? candidates.src[i] : candidates.dst[i];
    partners.turnTo(i);
    hasPassed[i] = u8(partners.allows(id) && !(isRemoved.exists && isRemoved[id]));
  }
  return hasPassed;
}

/** Returns a negative for which no node is allowed, or NONE. */
export function drawNegatives(graph: Graph, links: Links, options: NegativeOptions, seed: f64): i32 {
  const random = Random.seeded(seed);
  const sources = Partners.create(graph, links, options, true);
  const targets = Partners.create(graph, links, options, false);
  const waiting = list<i32>();
  for (let pair = links.count; pair < links.numPairs; pair++) {
    const isSource = drawsSource(options.corrupt, random);
    links.hasDrawnSource[pair - links.count] = u8(isSource);
    if (!(isSource ? sources : targets).fill(random, pair, false)) waiting.push(pair);
  }

  // Those that a few tries did not settle go by the end that they keep, so that its allowed nodes are listed once.
  const byKept = Ranking.create();
  byKept.reset(waiting.length);
  for (let i = 0; i < waiting.length; i++) {
    const pair = waiting.data[i];
    byKept.offer(links.src[pair] === NONE ? links.dst[pair] : links.src[pair], pair);
  }
  byKept.sort();
  for (let i = 0; i < byKept.length; i++) {
    const pair = <i32>byKept.tieAt(i);
    if (!(links.src[pair] === NONE ? sources : targets).fill(random, pair, true)) return pair - links.count;
  }
  return NONE;
}

/** Draws one end of negatives. */
@unmanaged
class Partners {
  graph: Graph;
  links: Links;
  options: NegativeOptions;
  isSource: bool;
  type: i32;
  weights: NodeWeights;
  present: PresentNodes;
  found: FoundEdges;

  // Of the link at hand, in global ids.
  kept: i32;
  time: f64;

  /** The allowed nodes of the latest link that needed them, by id within the type. */
  allowed: List<i32>;
  cumulative: CumulativeWeights;
  isListed: bool;

  static create(graph: Graph, links: Links, options: NegativeOptions, isSource: bool): Partners {
    const partners = record<Partners>();
    const relation = graph.relations[links.relation];
    partners.graph = graph;
    partners.links = links;
    partners.options = options;
    partners.isSource = isSource;
    partners.type = isSource ? relation.sourceType : relation.targetType;
    partners.weights = isSource ? options.sourceWeights : options.targetWeights;
    partners.present = PresentNodes.create(graph, partners.type);
    partners.found = FoundEdges.create();
    partners.allowed = list<i32>();
    partners.cumulative = CumulativeWeights.create();
    return partners;
  }

  /** Writes a negative's ends, and returns whether it found one to draw. If not, that end is NONE. */
  fill(random: Random, pair: i32, mayList: bool): bool {
    const links = this.links;
    const link = links.linkOf(pair);
    this.turnTo(link);
    const drawn = this.draw(random, mayList);
    links.src[pair] = this.isSource ? drawn : links.src[link];
    links.dst[pair] = this.isSource ? links.dst[link] : drawn;
    return drawn !== NONE;
  }

  /** An id within the type, or NONE. */
  private draw(random: Random, mayList: bool): i32 {
    const weights = this.weights;
    if (weights.exists && weights.total === 0) return NONE;
    if (!this.isListed) {
      for (let tries = mayList ? this.present.length / NODES_PER_TRY : FIRST_TRIES; tries > 0; tries--) {
        const id = weights.exists ? weights.draw(random) : this.present.draw(random);
        if (id === NONE || this.allows(id)) return id;
      }
      if (!mayList) return NONE;
      this.listAllowed();
    }
    const allowed = this.allowed;
    if (allowed.length === 0) return NONE;
    return allowed.data[weights.exists ? this.cumulative.draw(random) : random.below(allowed.length)];
  }

  allows(id: i32): bool {
    return this.isCandidate(id) && !this.isNeighbor(this.graph.types[this.type].start + id);
  }

  turnTo(link: i32): void {
    const links = this.links;
    const kept = this.isSource ? links.targetOf(this.graph, link) : links.sourceOf(this.graph, link);
    const time = links.times.exists ? links.times[link] : this.options.until;
    this.isListed = this.isListed && kept === this.kept && time === this.time;
    this.kept = kept;
    this.time = time;
  }

  /** Whether nothing but an edge can rule the node out. */
  private isCandidate(id: i32): bool {
    const graph = this.graph;
    const options = this.options;
    const node = graph.types[this.type].start + id;
    if (graph.isRemoved(node) || (options.edges.exists && node === this.kept)) return false;
    const source = this.isSource ? id : this.kept - graph.sourcesOf(this.links.relation).start;
    const target = this.isSource ? this.kept - graph.targetsOf(this.links.relation).start : id;
    if (options.given.has(source, target, this.time) || options.avoided.has(source, target)) return false;
    if (!options.times.exists) return true;
    const clock = options.times.types[this.type];
    return !(clock.at(id) > clock.earliestAt(this.time));
  }

  private isNeighbor(node: i32): bool {
    const edges = this.options.edges;
    const source = this.isSource ? node : this.kept;
    const target = this.isSource ? this.kept : node;
    if (!edges.exists || !areJoined(this.graph, edges, source, target)) return false;
    if (!this.links.times.exists || this.areLinkedNow(source, target)) return true;
    // With times on nodes, the two directions of an undirected edge differ.
    return this.graph.relations[edges.relation].mirror === edges.relation && this.areLinkedNow(target, source);
  }

  /** Whether an edge joins them at the link's very time, or with no time. It reads the fewer of those edges or of theirs. */
  private areLinkedNow(source: i32, target: i32): bool {
    const graph = this.graph;
    const edges = this.options.edges;
    const order = this.options.order;
    const clock = this.options.times.relations[edges.relation];
    const earliest = clock.earliestAt(this.time, this.links.hasSingleTimes);
    const latest = clock.latestAt(this.time, this.links.hasSingleTimes);
    const begin = graph.runBegin(target, edges.relation);
    const end = graph.runEnd(target, edges.relation);
    const firstTimed = order.firstTimed(begin, end);
    const first = order.firstLate(firstTimed, end, earliest, true);
    const last = order.firstLate(first, end, latest, false);
    if (firstTimed - begin + last - first <= costOfFinding(graph, edges, source, target))
      return order.hasSource(graph, begin, firstTimed, source) || order.hasSource(graph, first, last, source);

    findBetween(graph, edges, source, target, this.found);
    for (let k = 0; k < this.found.length; k++) {
      const time = this.options.times.ofEdge(graph, edges.relation, this.found.positions.data[k]);
      if (!(time < earliest || time > latest)) return true;
    }
    return false;
  }

  private listAllowed(): void {
    const graph = this.graph;
    const edges = this.options.edges;
    const nodes = graph.types[this.type];
    const allowed = this.allowed;
    const neighbors = this.isSource || !edges.exists ? graph.sources : edges.targets;
    let begin = 0;
    let end = 0;
    if (edges.exists) {
      begin = this.isSource ? graph.runBegin(this.kept, edges.relation) : edges.begin(this.kept);
      end = this.isSource ? graph.runEnd(this.kept, edges.relation) : edges.end(this.kept);
    }
    allowed.length = 0;
    for (let at = begin; at < end; at++) graph.marks.add(neighbors[at]);
    for (let i = 0; i < this.present.length; i++) {
      const id = this.present.at(i);
      const isLinked =
        graph.marks.at(nodes.start + id) && (!this.links.times.exists || this.isNeighbor(nodes.start + id));
      if (isLinked || !this.isCandidate(id)) continue;
      if (!this.weights.exists || this.weights.at(id) > 0) allowed.push(id);
    }
    for (let at = begin; at < end; at++) graph.marks.clearAround(neighbors[at]);
    this.isListed = true;

    if (!this.weights.exists) return;
    const weights = this.cumulative.reset(allowed.length);
    for (let i = 0; i < allowed.length; i++) weights[i] = this.weights.at(allowed.data[i]);
    this.cumulative.accumulate();
  }
}
