// The exact chance that a walk along a metapath ends at each node, over a power of the node's in-degree. For user, item,
// user, item, that is RP3β: Paudel, Christoffel, Newell and Bernstein, "Updatable, Accurate, Diverse, and Scalable
// Recommendations for Interactive Applications" (2016). Several roots are pushed through each relation together, one to a lane.
import { RadixOrder } from "../core/radix-order";
import { Ranking } from "../core/ranking";
import { List, list, Table } from "../engine/list";
import { Ids, record, Slice, uninitialized, zeros } from "../engine/slice";
import { Graph } from "../graph/graph";
import { clearEntries, enterRows, relabel } from "../graph/node-table";
import { OutEdges } from "../graph/out-edges";
import { Weights } from "../graph/weights";

/** The lanes of a cache line. Fewer roots than this take one vector each. */
const WIDE: i32 = 8;

@unmanaged
class RecommendStep {
  edges: OutEdges;
  /** Absent if the relation is uniform. */
  weights: Weights;
}

@unmanaged
class RecommendPlan {
  steps: Table<RecommendStep>;
  numSteps: i32;
  count: i32;
  popularity: f64;
  keepsKnown: bool;
}

@unmanaged
class Recommended {
  /** Root after root, by id within the type. */
  nodes: List<i32>;
  scores: List<f64>;
  /** By root. */
  counts: Ids;
}

/** The nodes that some walk may be at, and each lane's chance of that. */
@unmanaged
class Spread {
  nodes: List<i32>;
  /** At [row * width + lane]. */
  chances: List<f64>;
  width: i32;
  /** It has every node of the type, in order, so that an edge finds its row with no lookup. */
  isDense: bool;

  static create(width: i32): Spread {
    const spread = record<Spread>();
    spread.nodes = list<i32>();
    spread.chances = list<f64>();
    spread.width = width;
    return spread;
  }

  /** Nodes go in order of id, so that a root's sums do not depend on the roots beside it. */
  take(graph: Graph, step: RecommendStep): Spread {
    const next = Spread.create(this.width);
    const order = RadixOrder.create(this.nodes.length);
    const rows = list<i32>();
    order.sortBy(this.nodes.data);
    const targets = graph.targetsOf(step.edges.relation);
    let numEdges: f64 = 0;
    for (let i = 0; i < order.count; i++)
      numEdges += step.edges.end(order.sortedKeys[i]) - step.edges.begin(order.sortedKeys[i]);
    if (numEdges > targets.end - targets.start) next.takeAll(targets.start, targets.end);
    for (let i = 0; i < order.count; i++)
      next.receive(graph, step, order.sortedKeys[i], this.chances.data.from(order.items[i] * this.width), rows);
    clearEntries(graph.nodeTable, next.nodes);
    return next;
  }

  private takeAll(first: i32, last: i32): void {
    this.isDense = true;
    for (let node = first; node < last; node++) this.nodes.push(node);
    // Rows then begin at cache lines.
    const chances = this.chances;
    chances.data = changetype<Slice<f64>>(chances.reserve(<f64>(last - first) * this.width + 8).address(7) & ~63);
  }

  private receive(graph: Graph, step: RecommendStep, source: i32, chances: Slice<f64>, spare: List<i32>): void {
    const edges = step.edges;
    const weights = step.weights;
    const width = this.width;
    const begin = edges.begin(source);
    const degree = edges.end(source) - begin;
    let rows = edges.targets.from(begin);
    if (!this.isDense) {
      spare.reserve(degree).copyFrom(rows, degree);
      rows = spare.data;
      relabel(graph.nodeTable, this.nodes, rows, degree);
    }
    // In two steps, since the product may be too large for a length.
    this.chances.reserve(<f64>this.nodes.length * width - this.chances.length);
    const sums = this.chances.extendTo(this.nodes.length * width).from(this.isDense ? -this.nodes.data[0] * width : 0);
    if (!weights.exists && width === WIDE) {
      addEvenly(sums, rows, degree, chances);
      return;
    }
    // The attribute's one scale could round all of a node's weights together, so it is used only where their sum overflows.
    let scale: f64 = 1;
    let total = weights.exists ? sumWeights(step, begin, degree, 1) : <f64>degree;
    if (total === Infinity) {
      scale = weights.scale;
      total = sumWeights(step, begin, degree, scale);
    }
    for (let i = 0; total > 0 && i < degree; i++) {
      const share = f64x2.splat((weights.exists ? scale * weights.values.at(edges.positionOf(begin + i)) : 1) / total);
      for (let lane = 0; lane < width; lane += 2)
        add(sums.address(rows[i] * width + lane), f64x2.mul(v128.load(chances.address(lane)), share));
    }
  }
}

function sumWeights(step: RecommendStep, begin: i32, count: i32, scale: f64): f64 {
  let total: f64 = 0;
  for (let i = 0; i < count; i++) total += scale * step.weights.values.at(step.edges.positionOf(begin + i));
  return total;
}

function add(address: usize, values: v128): void {
  v128.store(address, f64x2.add(v128.load(address), values));
}

/** The hottest loop, with a source's shares in registers. It overwrites `chances`. */
function addEvenly(sums: Slice<f64>, rows: Ids, degree: i32, chances: Slice<f64>): void {
  // They pass through memory, or V8 would work them out anew for each edge.
  for (let lane = 0; lane < WIDE; lane++) chances[lane] *= 1 / <f64>degree;
  const first = v128.load(chances.address(0));
  const second = v128.load(chances.address(2));
  const third = v128.load(chances.address(4));
  const fourth = v128.load(chances.address(6));
  for (let i = 0; i < degree; i++) {
    const line = sums.address(rows[i] * WIDE);
    add(line, first);
    add(line + 16, second);
    add(line + 32, third);
    add(line + 48, fourth);
  }
}

/** For at most `WIDE` roots, by id within their type. */
export function recommend(graph: Graph, plan: RecommendPlan, roots: Ids, numRoots: i32): Recommended {
  const known = plan.steps[0].edges;
  const last = plan.steps[plan.numSteps - 1].edges.relation;
  const firstRoot = graph.sourcesOf(known.relation).start;
  const width = numRoots > 2 ? WIDE : 2;
  let spread = Spread.create(width);
  spread.chances.extendTo(numRoots * width);
  for (let lane = 0; lane < numRoots; lane++) {
    spread.nodes.push(firstRoot + roots[lane]);
    spread.chances.data[lane * width + lane] = 1;
  }
  for (let step = 0; step < plan.numSteps; step++) spread = spread.take(graph, plan.steps[step]);

  const nodes = spread.nodes;
  const divisors = uninitialized<f64>(nodes.length);
  for (let row = 0; row < nodes.length; row++)
    divisors[row] = power(inDegree(graph, nodes.data[row], last), plan.popularity);
  const result = record<Recommended>();
  result.nodes = list<i32>();
  result.scores = list<f64>();
  result.counts = zeros<i32>(numRoots);
  const best = Ranking.create();
  enterRows(graph.nodeTable, nodes);
  for (let lane = 0; lane < numRoots; lane++) {
    const chances = spread.chances.data.from(lane);
    const root = firstRoot + roots[lane];
    leaveOut(graph, chances, width, root);
    for (let slot = known.begin(root); !plan.keepsKnown && slot < known.end(root); slot++)
      leaveOut(graph, chances, width, known.targets[slot]);
    best.reset(min(plan.count, nodes.length));
    for (let row = 0; row < nodes.length; row++)
      if (chances[row * width] > 0) best.offer(-chances[row * width] / divisors[row], nodes.data[row]);
    best.sort();
    for (let rank = 0; rank < best.length; rank++) {
      result.nodes.push(<i32>best.tieAt(rank) - graph.targetsOf(last).start);
      result.scores.push(-best.keyAt(rank));
    }
    result.counts[lane] = best.length;
  }
  clearEntries(graph.nodeTable, nodes);
  return result;
}

function inDegree(graph: Graph, node: i32, relation: i32): i32 {
  if (graph.fillsColumns(relation)) return graph.ends[node] - graph.begins[node];
  return graph.runEnd(node, relation) - graph.runBegin(node, relation);
}

function leaveOut(graph: Graph, chances: Slice<f64>, width: i32, node: i32): void {
  if (graph.nodeTable[node] !== 0) chances[(graph.nodeTable[node] - 1) * width] = 0;
}

/** By squares and square roots, since the library's power would put 5 KB of tables in every module. */
function power(base: f64, exponent: f64): f64 {
  let result: f64 = 1;
  let factor = base;
  for (let whole = floor(abs(exponent)); whole > 0; whole = floor(whole / 2), factor *= factor)
    if (whole > 2 * floor(whole / 2)) result *= factor;
  factor = sqrt(base);
  for (let rest = abs(exponent - trunc(exponent)); rest > 0 && factor > 1; factor = sqrt(factor)) {
    if (rest >= 0.5) result *= factor;
    rest = 2 * rest - floor(2 * rest);
  }
  return exponent < 0 ? 1 / result : result;
}
