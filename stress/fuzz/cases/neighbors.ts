import assert from "node:assert/strict";
import type { Ids, NeighborSample } from "hopkit";
import type { GraphCase } from "../case.js";
import { type Dice, times } from "../dice.js";
import { drawUntil, type Numbers, offsetsOf } from "../inputs/arrays.js";
import {
  drawExclude,
  drawKeyed,
  drawNodes,
  drawTimeAttributes,
  drawWeightsName,
  MOST_SAMPLED,
  type Specimen,
} from "../inputs/specimen.js";
import { withoutExcluded } from "../oracle/eligibility.js";
import { type Edge, type Keyed, listFor, type Model, type Relation, weigher } from "../oracle/model.js";
import { readEdges, readHopCounts, readRows, type SampledEdge } from "../oracle/subgraph.js";
import {
  compare,
  edgeTime,
  hasForgottenDate,
  hasWrongUnit,
  ifSettled,
  type Moment,
  mayRefuseTime,
  secondsOf,
  type TimeAttributes,
} from "../oracle/time.js";

/** What one root of a sample may see. */
export interface View {
  until: Moment;
  /** The positions of edges that are hidden from it alone. */
  hidden?(): Set<number>;
}

interface Time extends TimeAttributes {
  until?: number | Date | Keyed<Numbers>;
  strict?: boolean | undefined;
  window?: number | undefined;
  shared?: boolean | undefined;
}

export interface NeighborOptions {
  fanouts: Keyed<readonly number[]>;
  method?: "uniform" | "labor" | "last" | undefined;
  replace?: boolean | undefined;
  weights?: string | undefined;
  disjoint?: boolean | undefined;
  frontier?: "new" | "all" | undefined;
  time?: Time | undefined;
  exclude?: Keyed<Ids> | undefined;
  seed?: number | undefined;
}

export function drawNeighborCall(
  dice: Dice,
  graph: Specimen,
  rootTypes = graph.model.types,
): [Keyed<Ids>, NeighborOptions] {
  const { model } = graph;
  const timed = dice.maybe(() => drawTimeAttributes(dice, model), 0.5);
  const method = dice.pick([undefined, "uniform", "labor", timed ? "last" : "labor"] as const);
  const replace = method === "labor" || method === "last" ? undefined : dice.chance();
  const disjoint = dice.maybe(() => dice.chance());
  const numHops = dice.pick([1, 0, 2, 2, 3, 5]);
  const mostFanout = replace
    ? dice.pick([3, Math.min(300, Math.ceil((10 * MOST_SAMPLED) / (model.numEdges + 1)))])
    : 300;
  const fanouts = (): number[] => times(numHops, () => (dice.chance(0.2) ? -1 : dice.size(mostFanout)));

  const perRoot = disjoint || timed ? model.numEdges * (replace ? mostFanout : 1) : graph.mostInEdges;
  const roots = drawKeyed(dice, model, rootTypes, (type) => drawNodes(dice, type, MOST_SAMPLED / Math.max(1, perRoot)));
  const bulk = dice.bulk();
  const window = dice.maybe(() => dice.pick([2, 0, 4.5, 1e300]), 0.4);
  const drawEnd = (from: Dice): number => (window === undefined ? drawUntil(from) : from.between(-5, 5));
  const lists = model.types.map((type) => [type.name, listFor(model, roots, type).map(() => drawEnd(bulk))] as const);
  const byRoot = model.heterogeneous ? Object.fromEntries(lists) : lists[0][1];
  const until = dice.pick([drawEnd(dice), byRoot, byRoot, new Date(2000)]);
  const limits = { until, window, strict: dice.chance(), shared: until !== byRoot && !disjoint && dice.chance() };
  const options = {
    fanouts: dice.chance() ? drawKeyed(dice.bulk(), model, model.relations, fanouts) : fanouts(),
    ...{ method, replace, disjoint },
    weights: method === "last" ? undefined : drawWeightsName(dice, model),
    frontier: dice.pick([undefined, "new", "all"] as const),
    time: timed && { ...timed, ...limits },
    exclude: drawExclude(dice, model),
  };
  return [roots, options];
}

function isInTime(time: Moment, until: Moment, { strict, window = Number.POSITIVE_INFINITY }: Time): boolean {
  const isOld = Number.isFinite(window) && compare(time, { value: until.value - window }) <= 0;
  return !(isOld || compare(time, until) >= (strict ? 0 : 1));
}

/** The one `until`, or that of each root. */
export function cutoffsOf(model: Model, time: Pick<Time, "until"> | undefined): number[] {
  const until = secondsOf(time?.until) ?? Number.POSITIVE_INFINITY;
  return typeof until === "number" ? [until] : model.types.flatMap((type) => listFor(model, until, type));
}

/** Checks one node's picks in one relation, each written "source node,edge id". */
function assertPicks(
  picks: string[],
  { model, relation, node }: { model: Model; relation: Relation; node: number },
  { fanout, until, hidden }: View & { fanout: number },
  { method, replace, weights, time }: NeighborOptions,
): void {
  const weightOf = weigher(model, relation, weights);
  const timeOf = (edge: Edge): Moment => edgeTime(relation, time?.attribute, edge);
  const when = (edge: Edge): number => timeOf(edge).value;
  const isEligible = (edge: Edge): boolean =>
    weightOf(edge) > 0 && !hidden?.().has(edge.at) && (!time || isInTime(timeOf(edge), until, time));
  let eligible = fanout === 0 ? [] : relation.into[node].filter(isEligible);
  assert(
    !(time && eligible.some((edge) => hasForgottenDate(relation, edge, time))),
    "a forgotten date should be refused",
  );
  const repeats = replace && fanout >= 0;
  const available = repeats && eligible.length > 0 ? fanout : eligible.length;
  assert.equal(picks.length, fanout < 0 ? available : Math.min(fanout + 0, available));
  if (method === "last" && picks.length > 0) {
    const isTimed = (edge: Edge): number => Number(!Number.isNaN(when(edge)));
    const latestFirst = (a: Edge, b: Edge): number => isTimed(b) - isTimed(a) || when(b) - when(a) || b.id - a.id;
    const cut = eligible.sort(latestFirst)[picks.length - 1];
    eligible = eligible.filter((edge) => latestFirst(edge, cut) <= 0);
  }
  const left = new Map<string, number>();
  for (const { src, id } of eligible) left.set(`${src},${id}`, (left.get(`${src},${id}`) ?? 0) + 1);
  for (const pick of picks) {
    assert(left.get(pick), "a pick should be an eligible edge that is not yet taken");
    if (!repeats) left.set(pick, (left.get(pick) as number) - 1);
  }
}

export const sampleNeighbors: GraphCase<[Specimen, Keyed<Ids>, NeighborOptions], NeighborSample> = {
  name: "sampleNeighbors",
  generate(dice, graph) {
    const [roots, options] = drawNeighborCall(dice, graph);
    return [graph, roots, { ...options, seed: dice.seed() }];
  },
  mayBeRefused: ([{ model }, , { time }]) => mayRefuseTime(model, time, cutoffsOf(model, time)),
  verify: (sample, [{ model }, roots, options]) => assertNeighborSample(model, sample, roots, options),
};

/** `links` has what they hide from all roots and, if they have their own times, each root's view. */
export function assertNeighborSample(
  whole: Model,
  sample: NeighborSample,
  roots: Keyed<Ids>,
  options: NeighborOptions,
  links: { hidden?: Set<number>; views?: View[] } = {},
): void {
  const model = withoutExcluded(whole, options.exclude, links.hidden);
  const { numHops, counts } = readHopCounts(model, options.fanouts, model.relations);
  const rowsOf = readRows(model, sample, roots, numHops);
  assert.equal(sample.rootOf !== undefined, Boolean(options.disjoint || (options.time && !options.time.shared)));
  const rootNumbers = model.types.map(rowsOf).flatMap(({ rootOf, hopStarts }) => rootOf.slice(0, hopStarts[1]));
  if (sample.rootOf) assert.deepEqual(rootNumbers, [...rootNumbers.keys()]);
  const cutoffs = cutoffsOf(model, options.time);
  assert(!(options.time && hasWrongUnit(model, options.time, cutoffs)), "milliseconds should be refused");
  const viewOf = (root: number): View => links.views?.[root] ?? { until: { value: cutoffs[root] ?? cutoffs[0] } };

  const reached = new Map(model.types.map((type) => [type, new Set<number>()]));
  for (const [index, relation] of model.relations.entries()) {
    const [sources, targets] = [rowsOf(relation.source), rowsOf(relation.target)];
    const edges: SampledEdge[] = readEdges(model, sample, relation);
    const edgeStarts = offsetsOf(listFor(model, sample.edgesPerHop, relation));
    assert.deepEqual([edgeStarts.length, edgeStarts.at(-1)], [numHops + 1, edges.length]);
    for (let hop = 0; hop < numHops; hop++) {
      const first = options.frontier === "all" ? 0 : targets.hopStarts[hop];
      const picksOf = times(targets.hopStarts[hop + 1] - first, (): string[] => []);
      for (const [sourceRow, targetRow, id] of edges.slice(edgeStarts[hop], edgeStarts[hop + 1])) {
        assert(picksOf[targetRow - first], "a hop should expand only its frontier");
        assert.equal(sourceRow, sources.rowOf(sources.nodes[sourceRow], targets.rootOf[targetRow]));
        assert(sourceRow < sources.hopStarts[hop + 2], "a source should join by the hop that picks it");
        if (sourceRow >= sources.hopStarts[hop + 1]) reached.get(relation.source)?.add(sourceRow);
        picksOf[targetRow - first].push(`${sources.nodes[sourceRow]},${id}`);
      }
      for (const [i, picks] of picksOf.entries()) {
        const limits = { fanout: counts[index][hop], ...viewOf(targets.rootOf[first + i]) };
        ifSettled(() => assertPicks(picks, { model, relation, node: targets.nodes[first + i] }, limits, options));
      }
    }
  }
  for (const [type, rows] of reached) {
    const { nodes, hopStarts } = rowsOf(type);
    assert.equal(rows.size, nodes.length - hopStarts[1], "every node but a root should be the source of a pick");
  }
}
