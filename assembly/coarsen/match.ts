// Greedy matching in random order, the coarsening step of Dhillon, Guan and Kulis, "Weighted Graph Cuts without
// Eigenvectors" (2007), known as graclus.

import { Bitset } from "../core/bitset";
import { Random } from "../core/random";
import { fillAscending } from "../core/staging";
import { List, list } from "../engine/list";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { Graph } from "../graph/graph";
import { Runs } from "../graph/runs";
import { Weights } from "../graph/weights";
import { permuteRange } from "../shuffle/permutation";
import { Symmetry } from "./symmetry";

/** Nodes whose columns fit the L1 cache together. */
const BLOCK: i32 = 128;
const FEWEST_TO_PROBE: i32 = 24;
const PROBES: i32 = 4;

interface Chooser {
  /** Brings whatever `choose` reads for these columns, besides their sources, into the cache. */
  prefetch(columns: Runs): void;
  /** One of the node's neighbours, sources[begin] to sources[end - 1], that is not taken, or else itself. */
  choose(sources: Ids, node: i32, begin: i32, end: i32, taken: Bitset): i32;
}

/** Gives each node the smaller id of its pair, or its own. `weights` may be absent. */
export function matchNeighbors(
  graph: Graph,
  symmetry: Symmetry,
  weights: Weights,
  normalizedCut: bool,
  random: Random,
): Ids {
  if (normalizedCut) return match<BestCut>(graph, random, BestCut.create(graph, weights));
  if (weights.exists) return match<Heaviest>(graph, random, changetype<Heaviest>(weights));
  return match<AnyFree>(graph, random, AnyFree.create(random, graph.marks, symmetry.hasParallelEdges));
}

function match<C extends Chooser>(graph: Graph, random: Random, chooser: C): Ids {
  const numNodes = graph.numNodes;
  const order = uninitialized<i32>(numNodes);
  const taken = changetype<Bitset>(zeros<i32>(numNodes / 32 + 1));
  permuteRange(random, order, 0, numNodes);
  // Listed first, so that their scattered writes hold up no reads.
  const pairs = uninitialized<i32>(numNodes + 2);
  let numPaired = 0;

  const columns = Runs.create();
  const partners = uninitialized<i32>(BLOCK);
  for (let first = 0; first < numNodes; first += BLOCK) {
    const nodes = order.from(first);
    columns.fetchColumns(graph, nodes, keepFree(nodes, min(BLOCK, numNodes - first), taken));
    choosePartners<C>(chooser, graph.sources, nodes, columns, taken, partners);
    for (let i = 0, count = columns.length; i < count; i++) {
      const node = nodes[columns[i].row];
      const partner = partners[i];
      pairs[numPaired] = max(node, partner);
      pairs[numPaired + 1] = min(node, partner);
      numPaired += 2 * i32(node !== partner);
    }
  }
  const leaders = order;
  fillAscending(leaders, numNodes, 0);
  for (let i = 0; i < numPaired; i += 2) leaders[pairs[i]] = pairs[i + 1];
  return leaders;
}

function choosePartners<C extends Chooser>(
  chooser: C,
  sources: Ids,
  nodes: Ids,
  columns: Runs,
  taken: Bitset,
  partners: Ids,
): void {
  chooser.prefetch(columns);
  for (let i = 0, count = columns.length; i < count; i++) {
    const column = columns[i];
    const node = nodes[column.row];
    partners[i] = node;
    if (taken.at(node)) continue;
    // Taking the node first rules out its self-loops.
    taken.add(node);
    const partner = chooser.choose(sources, node, column.begin, column.end, taken);
    taken.add(partner);
    partners[i] = partner;
  }
}

/** Moves the nodes that are not taken to the front, and returns how many there are. */
function keepFree(nodes: Ids, size: i32, taken: Bitset): i32 {
  let count = 0;
  for (let i = 0; i < size; i++) {
    const node = nodes[i];
    const isFree = taken.at(node) ^ 1;
    nodes[count] = node;
    count += isFree;
  }
  return count;
}

@unmanaged
class AnyFree {
  random: Random;
  free: List<i32>;
  marks: Bitset;
  hasParallelEdges: bool;

  static create(random: Random, marks: Bitset, hasParallelEdges: bool): AnyFree {
    const chooser = record<AnyFree>();
    chooser.random = random;
    chooser.marks = marks;
    chooser.free = list<i32>();
    chooser.hasParallelEdges = hasParallelEdges;
    return chooser;
  }

  @inline prefetch(_columns: Runs): void {}

  @inline choose(sources: Ids, node: i32, begin: i32, end: i32, taken: Bitset): i32 {
    // Most nodes have mostly free neighbours, and a probe that finds one is as uniform as a scan.
    if (end - begin > FEWEST_TO_PROBE && !this.hasParallelEdges) {
      for (let probe = 0; probe < PROBES; probe++) {
        const neighbor = sources[begin + this.random.below(end - begin)];
        if (!taken.at(neighbor)) return neighbor;
      }
    }
    const free = this.free.reserve(end - begin);
    let count = 0;
    for (let at = sources.address(begin), last = sources.address(end); at !== last; at += sizeof<i32>()) {
      const source = load<i32>(at);
      // Read before the write, whose address a later read would wait for.
      const isFree = taken.at(source) ^ 1;
      free[count] = source;
      count += isFree;
    }
    if (this.hasParallelEdges) count = keepDistinct(this.marks, free, count);
    return select<i32>(free[this.random.below(count)], node, count);
  }
}

function keepDistinct(marks: Bitset, nodes: Ids, count: i32): i32 {
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const node = nodes[i];
    const isNew = marks.at(node) ^ 1;
    marks.add(node);
    nodes[kept] = node;
    kept += isNew;
  }
  for (let i = 0; i < kept; i++) marks.clearAround(nodes[i]);
  return kept;
}

/** Laid over the `Weights`. */
@unmanaged
class Heaviest {
  @inline prefetch(columns: Runs): void {
    columns.prefetchValues(changetype<Weights>(this).values, 0, columns.length);
  }

  @inline choose(sources: Ids, node: i32, begin: i32, end: i32, taken: Bitset): i32 {
    const values = changetype<Weights>(this).values;
    return values.isFloat64
      ? heaviest<i64>(sources, changetype<Slice<i64>>(values.address), i64.MAX_VALUE, node, begin, end, taken)
      : heaviest<i32>(sources, changetype<Slice<i32>>(values.address), i32.MAX_VALUE, node, begin, end, taken);
  }
}

/** Weights are compared as integers, which needs no branch. Clearing the sign bit makes -0 a zero like any other. */
function heaviest<Bits extends number>(
  sources: Ids,
  weights: Slice<Bits>,
  magnitude: i64,
  node: i32,
  begin: i32,
  end: i32,
  taken: Bitset,
): i32 {
  let best = node;
  let bestWeight: i64 = 0;
  for (let at = begin; at < end; at++) {
    const source = sources[at];
    const weight = (<i64>weights[at] & magnitude) | -(<i64>taken.at(source));
    best = select<i32>(source, best, weight >= bestWeight);
    bestWeight = max<i64>(weight, bestWeight);
  }
  return best;
}

/** Maximizes w(1/deg u + 1/deg v), where a degree is the weight of a node's edges to others. */
@unmanaged
class BestCut {
  weights: Weights;
  inverseDegrees: Slice<f64>;

  static create(graph: Graph, weights: Weights): BestCut {
    const chooser = record<BestCut>();
    chooser.weights = weights;
    chooser.inverseDegrees = uninitialized<f64>(graph.numNodes);
    for (let node = 0; node < graph.numNodes; node++) {
      let degree: f64 = 0;
      for (let at = graph.begins[node]; at < graph.ends[node]; at++) {
        if (graph.sources[at] !== node) degree += weights.exists ? weights.at(at) : 1;
      }
      // Bounded, so that a zero weight times it is zero.
      chooser.inverseDegrees[node] = min(1 / degree, f64.MAX_VALUE / 2);
    }
    return chooser;
  }

  @inline prefetch(_columns: Runs): void {}

  choose(sources: Ids, node: i32, begin: i32, end: i32, taken: Bitset): i32 {
    const inverseDegrees = this.inverseDegrees;
    let best = node;
    let bestScore: f64 = 0;
    for (let at = begin; at < end; at++) {
      const source = sources[at];
      if (taken.at(source)) continue;
      const score = (this.weights.exists ? this.weights.at(at) : 1) * (inverseDegrees[node] + inverseDegrees[source]);
      if (score < bestScore) continue;
      best = source;
      bestScore = score;
    }
    return best;
  }
}
